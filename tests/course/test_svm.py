"""The two SMOs take different paths, but must end with the same predictions."""

import numpy as np
import pytest

from ngml.datasets import load
from ngml.ex6 import gaussianKernel, linearKernel, svmPredict, svmTrain
from ngml.parity import Handle


@pytest.mark.parametrize(
    ("name", "kernel", "handle"),
    [
        ("ex6data1", linearKernel, "@linearKernel"),
        ("ex6data2", lambda a, b: gaussianKernel(a, b, 0.1), "@(a, b) gaussianKernel(a, b, 0.1)"),
        ("ex6data3", lambda a, b: gaussianKernel(a, b, 0.1), "@(a, b) gaussianKernel(a, b, 0.1)"),
    ],
)
def test_each_side_trains_and_predicts_alike(reference, name, kernel, handle):
    data, octave = load(name, practice=True), reference.folder(6)
    theirs = octave.call("svmTrain", data.X, data.y, 1, Handle(handle), seed=0)
    ours = svmTrain(data.X, data.y, 1, kernel)
    assert all(field in vars(ours) for field in theirs)
    agreement = np.mean(svmPredict(ours, data.X) == octave.call("svmPredict", theirs, data.X)[:, 0])
    assert agreement >= 0.99  # the reference stops short, so a point on the boundary may flip
