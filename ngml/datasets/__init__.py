"""The course's data: `load("ex3data1").X`. Files are found, or downloaded, on first use."""

from ngml.datasets.dataset import Dataset, load
from ngml.datasets.exporting import export
from ngml.datasets.locate import DataNotFoundError, path
from ngml.datasets.settings import configure
from ngml.datasets.texts import getVocabList, loadMovieList, processEmail, readFile

__all__ = [
    "DataNotFoundError",
    "Dataset",
    "configure",
    "export",
    "getVocabList",
    "load",
    "loadMovieList",
    "path",
    "processEmail",
    "readFile",
]
