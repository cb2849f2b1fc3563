"""Practice data has the course's form, survives export, and makes each exercise's point."""

import numpy as np
import pytest

from ngml import ex1, ex2, ex3, ex5, ex6, ex8
from ngml.datasets import export, load, processEmail
from ngml.datasets.catalog import FILES


def practice(name):
    data = load(name, practice=True)
    assert data.origin == "practice"
    return data


def with_ones(X):
    return np.column_stack([np.ones(len(X)), X])


def form(data):
    return {
        name: (type(value), np.shape(value), getattr(value, "dtype", None))
        for name, value in data.items()
    }


def test_the_form_is_that_of_the_course(course, monkeypatch):
    due = {name: form(load(name)) for name in FILES}
    monkeypatch.setenv("NGML_DATA", "")
    assert {name: form(practice(name)) for name in FILES} == due


def test_exported_files_hold_the_same_data_and_keep_their_origin(tmp_path, monkeypatch):
    out = tmp_path / "out"
    out.mkdir()
    (out / "ex1data1.txt").write_text("1,2\n")
    origins = dict.fromkeys(FILES, "practice") | {"ex1data1.txt": "course"}
    assert export(out) == export(out) == origins
    assert (out / "ex1data1.txt").read_text() == "1,2\n"
    for name in set(FILES) - {"ex1data1.txt"}:
        monkeypatch.setenv("NGML_DATA", "")
        made = practice(name)
        monkeypatch.setenv("NGML_DATA", str(out))
        np.testing.assert_equal(dict(practice(name)), dict(made), err_msg=name)
    (out / "ex2data1.txt").write_text("1,2,0\n")
    assert load("ex2data1").origin == "course"


def test_export_copies_the_course_files(course, tmp_path):
    assert set(export(tmp_path / "out").values()) == {"course"}
    for name in FILES:
        if name.startswith(("ex1", "ex2")):
            tables = [np.loadtxt(p / name, delimiter=",") for p in (course, tmp_path / "out")]
            np.testing.assert_array_equal(*tables)
        else:
            assert (tmp_path / "out" / name).read_bytes() == (course / name).read_bytes()


def test_a_learning_rate_of_1_is_best_and_1_5_diverges():
    data = practice("ex1data2")
    X = with_ones(ex1.featureNormalize(data.X)[0])
    costs = [ex1.gradientDescent(X, data.y, np.zeros(3), a, 50)[1][-1] for a in (0.1, 0.3, 1)]
    assert np.argmin(costs) == 2
    with pytest.warns(Warning, match="alpha"):
        ex1.gradientDescent(X, data.y, np.zeros(3), 1.5, 50)


def test_the_microchips_are_overfitted_fitted_and_underfitted():
    data = practice("ex2data2")
    X, accuracies = ex2.mapFeature(*data.X.T), []
    for lambda_ in (0, 1, 100):
        theta = ex3.fmincg(ex2.costFunctionReg, np.zeros(28), {"MaxIter": 400}, X, data.y, lambda_)
        accuracies.append(np.mean(ex2.predict(theta[0], X) == data.y))
    assert accuracies[0] > accuracies[1] > 0.8 > accuracies[2]


def test_the_weights_read_the_digits():
    data = practice("ex3data1")
    assert np.mean(ex3.predict(*practice("ex3weights").values(), data.X) == data.y) > 0.95


def test_the_polynomial_needs_some_regularisation():
    data = practice("ex5data1")
    X, mu, sigma = ex5.featureNormalize(ex5.polyFeatures(data.X, 8))
    Xval = (ex5.polyFeatures(data.Xval, 8) - mu) / sigma
    _, _, errors = ex5.validationCurve(with_ones(X), data.y, with_ones(Xval), data.yval)
    assert errors.min() < 0.7 * min(errors[0], errors[-1])


@pytest.mark.parametrize(("C", "mistakes"), [(1, 1), (100, 0)])
def test_only_a_large_c_fits_the_outlier(C, mistakes):
    X, y = practice("ex6data1").values()
    assert np.sum(ex6.svmPredict(ex6.svmTrain(X, y, C, ex6.linearKernel), X) != y) == mistakes


def test_a_spam_filter_classifies_the_samples():
    words, train, test = practice("vocab").words, practice("spamTrain"), practice("spamTest")
    assert len(set(words)) == 1899
    assert processEmail(words[-1], vocab=words).tolist() == [1899]
    model = ex6.svmTrain(train.X[:1000], train.y[:1000], 0.1, ex6.linearKernel)
    assert np.mean(ex6.svmPredict(model, test.Xtest) == test.ytest) > 0.95
    texts = [practice(f"{kind}Sample{n}").text for kind in ("email", "spam") for n in (1, 2)]
    X = [ex6.emailFeatures(processEmail(text, vocab=words)) for text in texts]
    assert ex6.svmPredict(model, np.array(X)).tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize("name", ["ex8data1", "ex8data2"])
def test_the_planted_outliers_are_found(name):
    data = practice(name)
    density = ex8.multivariateGaussian(data.Xval, *ex8.estimateGaussian(data.X))
    flagged = density < ex8.selectThreshold(data.yval, density)[0]
    assert flagged[data.yval == 1].all()
    assert flagged[data.yval == 0].mean() < 0.2


def test_the_movie_parameters_explain_the_ratings():
    (Y, R), params = practice("ex8_movies").values(), practice("ex8_movieParams")
    assert R.any(axis=1).all()
    assert np.std((params.X @ params.Theta.T - Y)[R == 1]) < 0.6 * np.std(Y[R == 1])
