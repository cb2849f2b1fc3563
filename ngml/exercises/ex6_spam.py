"""ex6_spam: a spam filter from a linear SVM."""

from typing import Any

import numpy as np

from ngml.exercises.common import accuracy
from ngml.exercises.record import Report

TITLE = "A spam filter"
SAMPLES = ("emailSample1", "emailSample2", "spamSample1", "spamSample2")


def run(ex: Any, report: Report, rng: np.random.Generator) -> None:
    vocab = report.load("vocab")
    words = vocab.words
    # Left to itself, processEmail looks for the course's vocabulary.
    stand_in = {"vocab": words} if vocab.origin == "practice" else {}
    samples = [ex.processEmail(report.load(name).text, **stand_in) for name in SAMPLES]

    report.section(
        "From an e-mail to a vector",
        "The text is put in lower case and stripped of HTML. Numbers, links, addresses and dollar "
        "signs each become one standard word, and every word is cut to its stem. Feature i is 1 if "
        "word i of a vocabulary of 1,899 common stems occurs.",
    )
    features = np.array([ex.emailFeatures(indices) for indices in samples])
    report.check(
        word_count=len(samples[0]),
        first_indices=samples[0][:5],
        features_set=np.count_nonzero(features[0]),
    )

    report.section(
        "Training",
        "With this many features a linear kernel is enough; C is 0.1. The test set holds e-mails "
        "that the filter has never seen.",
    )
    train, test = report.load("spamTrain"), report.load("spamTest")
    model = ex.svmTrain(train.X, train.y, 0.1, ex.linearKernel)
    report.check(
        training_accuracy=accuracy(ex.svmPredict(model, train.X), train.y),
        test_accuracy=accuracy(ex.svmPredict(model, test.Xtest), test.ytest),
    )

    report.section(
        "What the filter has learnt",
        "A linear model can be read: each word has a weight, and an e-mail is spam (1) if the "
        "weights of its words, with the bias, add up to zero or more.",
    )
    top = np.argsort(-model.w, kind="stable")[:15]
    stems, weights = [words[i] for i in top], model.w[top]
    report.check(top_words=stems[:3], sample_predictions=ex.svmPredict(model, features))
    rows = zip(stems, [f"{w:.3f}" for w in weights], strict=True)
    report.table("The strongest signs of spam", ("Stem", "Weight"), rows)

    def signs(ax: Any) -> None:
        ax.barh(stems[::-1], weights[::-1])

    def scores(ax: Any) -> None:
        score = test.Xtest @ model.w + model.b
        bins = np.histogram_bin_edges(score, 40)
        for label, name in enumerate(("Not spam", "Spam")):
            ax.hist(score[test.ytest == label], bins, histtype="stepfilled", alpha=0.7, label=name)
        ax.axvline(0, color="black", linewidth=1)

    caption = "Stems, not words: “remov” stands for remove, removed and removal."
    report.plot("words", "The 15 largest weights", signs, caption, ("Weight",))
    caption = "Whatever lies to the right of the line is called spam."
    report.plot("scores", "Scores on the test set", scores, caption, ("w·x + b", "E-mails"))
