"""Week 11: read the text in a picture, stage by stage; then ceiling analysis and synthesis."""

from functools import partial
from typing import Any

import numpy as np

from ngml.algorithms.curves import learning_curve
from ngml.exercises.record import Report
from ngml.plots.canvas import BLUE, GREEN, RED

TITLE = "Photo OCR"
SIZES, COPIES = (50, 100, 200, 500), 9


def run(report: Report, rng: np.random.Generator) -> None:
    from ngml.vision.text.pipeline import load_pipeline
    from ngml.vision.text.scene import draw_scene
    from ngml.vision.text.scoring import pipeline_ceiling

    scene, labels = draw_scene(rng)
    grey, pipeline = (scene @ [0.3, 0.59, 0.11]).astype(np.uint8), load_pipeline()
    lines, words = pipeline.detect(grey), pipeline.read(grey)
    report.section(
        "Finding the text",
        "A network judges windows of many sizes, wherever a stable region suggests a character. "
        "The expansion operator joins the accepted ones into lines, which are filtered by shape.",
    )
    windows = partial(_boxes, scene, [box for line in lines for box in line.letters], "magenta")
    report.plot("windows", "Windows with text", windows, "Dark and light text are sought apart.")
    found = partial(_boxes, scene, [line.box for line in lines], "magenta")
    report.plot("lines", "After expansion", found, "A false line reads as nothing later.")

    report.section(
        "Cutting and reading",
        "A second window slides along each line, and marks where words are and where characters "
        "may part. A third network reads every piece between nearby cuts. The best way through "
        "wins, and a known word gets a small bonus, which cannot overrule a confident reading.",
    )
    if words:
        _one_word(report, pipeline, grey, max(words, key=lambda word: len(word.text)).box)
    read = partial(_boxes, scene, [w.box for w in words], "magenta", texts=[w.text for w in words])
    report.plot("words", "The words", read, "The name and the number are in no word list.")
    report.table("What was read", ("Word", "Score"), [(w.text, f"{w.score:.2f}") for w in words])

    report.section(
        "Ceiling analysis",
        "Give the pipeline the true output of one more stage each time. The gain shows where work "
        "would pay. Here the scene is spoilt on purpose, by shrinking it to a third and "
        "adding noise; the manual has the analysis on real photos.",
    )
    poor = [(_spoilt(grey, rng), labels) for _ in range(3)]
    ceiling = pipeline_ceiling(pipeline, poor)
    table = ceiling.table()
    report.table("Word F1", table.columns, table.rows)
    report.plot("ceiling", "What each stage could gain", ceiling.plot, "", ("Word F1",))
    _synthesis(report, rng)


def _spoilt(grey: Any, rng: np.random.Generator) -> Any:
    from ngml.vision.pyramid import resized

    height, width = grey.shape
    small = resized(grey, width / 3, height / 3)
    return (
        resized(small + rng.normal(0, 18, small.shape), width, height).clip(0, 255).astype(np.uint8)
    )


def _boxes(scene: Any, boxes: Any, colour: str, ax: Any, texts: Any = ()) -> None:
    ax.imshow(scene)
    ax.set_axis_off()
    for left, top, right, bottom in boxes:
        ax.plot([left, right, right, left, left], [top, top, bottom, bottom, top], colour, lw=1)
    for box, text in zip(boxes, texts, strict=False):
        paper = {"facecolor": "white", "linewidth": 0, "pad": 1}
        ax.text(box[0], box[1] - 8, text, size=7, bbox=paper, parse_math=False)


def _one_word(report: Report, pipeline: Any, grey: Any, box: Any) -> None:
    from ngml.vision.text.detection import Line
    from ngml.vision.text.strips import HEIGHT, SIDE, STEP, cut_strip

    strip = cut_strip(grey, box, side=SIDE / 2)[0]
    both = pipeline.segment(grey, Line(box))
    word = max(both, key=lambda each: pipeline.correct(pipeline.recognise(each)).score)

    def cuts(ax: Any) -> None:
        ax.imshow(strip, cmap="gray", extent=(0, strip.shape[1], -0.45, -0.05), aspect="auto")
        ax.vlines(word.cuts * STEP, -0.45, word.chances, RED, linewidth=1)
        ax.plot(word.cuts * STEP, word.chances, "o", color=RED)
        ax.set(ylim=(-0.45, 1.1), xticks=[], yticks=[0, 0.5, 1])

    def characters(ax: Any) -> None:
        ax.imshow(strip, cmap="gray")
        for start, choices in enumerate(pipeline.recognise(word).choices):
            best = sorted(choices, key=lambda choice: -choice.score)[:3]
            for rank, choice in enumerate(best if word.chances[start] > 0.5 else []):
                x = (word.cuts[start] + word.cuts[choice.end]) * STEP / 2
                text = f"{choice.character}\n{choice.score:.1f}"
                colour = "0.5" if rank else BLUE
                ax.text(x, HEIGHT * (1.2 + 0.7 * rank), text, ha="center", va="top", color=colour)
        ax.set(ylim=(3.2 * HEIGHT, 0))
        ax.set_axis_off()

    report.plot("cuts", "Possible cuts", cuts, "Faint ones are kept too.", ("", "Probability"))
    caption = "The best readings from each likely cut, with their scores: about 0 is sure."
    report.plot("characters", "Possible characters", characters, caption)


def _synthesis(report: Report, rng: np.random.Generator) -> None:
    from ngml.lectures.network import predict_network, train_network
    from ngml.plots.images import displayData
    from ngml.vision.distortions import enlarge

    data, sizes = report.load("ex3data1"), (400, 25, 10)
    order = rng.permutation(len(data.y))
    sets = [each[rows] for rows in (order[:1000], order[1000:]) for each in (data.X, data.y)]

    def wrong(copies: int) -> Any:
        def train(X: Any, y: Any) -> Any:
            return train_network(sizes, *enlarge(X, y, 20, copies, rng=rng), 0.3, 100, rng)

        def error(params: Any, X: Any, y: Any) -> float:
            return 100 * float(np.mean(predict_network(params, sizes, X) != y))

        return learning_curve(train, error, sets[0], sets[1], sets[2], sets[3], SIZES)[1]

    report.section(
        "Artificial data",
        "The pipeline learnt mostly from text that was drawn from fonts and distorted. The same "
        f"distortions enlarge any set of pictures: here each digit gains {COPIES} warped copies.",
    )
    plain, enlarged = wrong(0), wrong(COPIES)

    def curves(ax: Any) -> None:
        ax.plot(SIZES, plain, "o-", color=BLUE, label="As they are")
        ax.plot(SIZES, enlarged, "s--", color=GREEN, label="Enlarged")
        ax.set_ylim(bottom=0)

    copies = partial(displayData, enlarge(sets[0][:10], sets[1][:10], 20, COPIES, rng=rng)[0])
    report.plot("distortions", "Ten digits and their copies", copies, "The top row is real.")
    labels = ("Real training digits", "Wrong, of 4,000 others (%)")
    report.plot("synthesis", "What the copies gain", curves, "ex4's network.", labels)
    rows = [(m, f"{a:.1f}", f"{b:.1f}") for m, a, b in zip(SIZES, plain, enlarged, strict=True)]
    report.table("Digits read wrongly (%)", ("Real digits", "As they are", "Enlarged"), rows)
