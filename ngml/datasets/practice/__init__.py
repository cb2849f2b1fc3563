"""Practice data: seeded stand-ins with the shapes and variables of the course's files."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from ngml.datasets.catalog import LISTS, same_files
from ngml.datasets.practice import emails, handwriting, movies, pictures, points

Variables = Mapping[str, Any]

# The files that depend on nothing but a seeded generator.
_MAKERS: dict[str, Callable[[np.random.Generator], Variables]] = {
    "ex1data1.txt": points.profits,
    "ex1data2.txt": points.house_prices,
    "ex2data1.txt": points.admissions,
    "ex2data2.txt": points.microchips,
    "ex3data1.mat": handwriting.glyphs,
    "ex5data1.mat": points.water_flow,
    "ex6data1.mat": points.gap_with_outlier,
    "ex6data2.mat": points.winding_bands,
    "ex6data3.mat": points.overlapping_halves,
    "ex7data1.mat": points.correlated_pair,
    "ex7data2.mat": points.three_clusters,
    "ex7faces.mat": pictures.faces,
    "bird_small.mat": pictures.bird,
    "bird_small.png": pictures.bird,
    "ex8data1.mat": partial(points.servers, m=307, m_val=307, n=2),
    "ex8data2.mat": partial(points.servers, m=1000, m_val=100, n=11),
    "ex8_movies.mat": movies.ratings,
    "ex8_movieParams.mat": movies.parameters,
}
_ITEMS = {"vocab.txt": (emails.vocabulary, "\t"), "movie_ids.txt": (movies.titles, " ")}


def make(name: str, load: Callable[[str], Variables]) -> Variables:
    """Return practice data for a file, which agrees with the other files that `load` gives."""
    name = same_files(name)[0]
    rng = np.random.default_rng(0)
    if name in _MAKERS:
        return _MAKERS[name](rng)
    if name in _ITEMS:
        maker, separator = _ITEMS[name]
        items = maker()
        text = "".join(f"{number}{separator}{item}\n" for number, item in enumerate(items, 1))
        return {"text": text, LISTS[name]: items}
    if name in emails.SAMPLES:
        return {"text": emails.SAMPLES[name]}
    if name == "ex3weights.mat":
        return handwriting.weights(rng, **load("ex3data1"))
    X, y = emails.corpus(rng, load("vocab")["words"])
    if name == "spamTrain.mat":
        return {"X": X[:4000], "y": y[:4000]}
    return {"Xtest": X[4000:], "ytest": y[4000:]}
