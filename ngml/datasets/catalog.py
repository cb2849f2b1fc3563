"""The course's files: each one's name, exercise and variables."""

from dataclasses import dataclass, field
from difflib import get_close_matches

from ngml.errors import InputError

# A letter stands for a size that may be anything, but the same throughout one file.
Shape = tuple[int | str, ...]


@dataclass(frozen=True)
class CourseFile:
    """One file. `labels` are the values that its y may take; without them y is a real number."""

    name: str
    exercise: int
    shapes: dict[str, Shape] = field(default_factory=dict)
    labels: range = range(0)

    def holds_labels(self, variable: str) -> bool:
        """Say whether `variable` is a vector of class labels."""
        return bool(self.labels) and variable.startswith("y")


def _examples(n: int, *parts: str) -> dict[str, Shape]:
    """X and y of n features for each part: "" (training), "val" or "test"."""
    shapes: dict[str, Shape] = {}
    for part in parts:
        shapes |= {f"X{part}": (f"m{part}", n), f"y{part}": (f"m{part}",)}
    return shapes


_BINARY, _DIGITS = range(2), range(1, 11)
_WEIGHTS: dict[str, Shape] = {"Theta1": (25, 401), "Theta2": (10, 26)}
_PICTURE: dict[str, Shape] = {"A": ("height", "width", 3)}
_SIZES: dict[str, Shape] = {"num_users": (), "num_movies": (), "num_features": ()}

FILES = {
    file.name: file
    for file in (
        CourseFile("ex1data1.txt", 1, _examples(1, "")),
        CourseFile("ex1data2.txt", 1, _examples(2, "")),
        CourseFile("ex2data1.txt", 2, _examples(2, ""), _BINARY),
        CourseFile("ex2data2.txt", 2, _examples(2, ""), _BINARY),
        CourseFile("ex3data1.mat", 3, _examples(400, ""), _DIGITS),
        CourseFile("ex3weights.mat", 3, _WEIGHTS),
        CourseFile("ex4data1.mat", 4, _examples(400, ""), _DIGITS),
        CourseFile("ex4weights.mat", 4, _WEIGHTS),
        CourseFile("ex5data1.mat", 5, _examples(1, "", "val", "test")),
        CourseFile("ex6data1.mat", 6, _examples(2, ""), _BINARY),
        CourseFile("ex6data2.mat", 6, _examples(2, ""), _BINARY),
        CourseFile("ex6data3.mat", 6, _examples(2, "", "val"), _BINARY),
        CourseFile("spamTrain.mat", 6, _examples(1899, ""), _BINARY),
        CourseFile("spamTest.mat", 6, _examples(1899, "test"), _BINARY),
        CourseFile("vocab.txt", 6),
        CourseFile("emailSample1.txt", 6),
        CourseFile("emailSample2.txt", 6),
        CourseFile("spamSample1.txt", 6),
        CourseFile("spamSample2.txt", 6),
        CourseFile("ex7data1.mat", 7, {"X": ("m", 2)}),
        CourseFile("ex7data2.mat", 7, {"X": ("m", 2)}),
        CourseFile("ex7faces.mat", 7, {"X": ("m", 1024)}),
        CourseFile("bird_small.mat", 7, _PICTURE),
        CourseFile("bird_small.png", 7, _PICTURE),
        CourseFile("ex8data1.mat", 8, {"X": ("m", 2), **_examples(2, "val")}, _BINARY),
        CourseFile("ex8data2.mat", 8, {"X": ("m", 11), **_examples(11, "val")}, _BINARY),
        CourseFile("ex8_movies.mat", 8, {"Y": ("movies", "users"), "R": ("movies", "users")}),
        CourseFile(
            "ex8_movieParams.mat", 8, {"X": ("movies", "n"), "Theta": ("users", "n"), **_SIZES}
        ),
        CourseFile("movie_ids.txt", 8),
    )
}

# The numbered lists, and the variable that holds the items of each.
LISTS = {"vocab.txt": "words", "movie_ids.txt": "titles"}

# ex4's files are the same bytes as ex3's, so either serves for both.
_TWINS = (("ex3data1.mat", "ex4data1.mat"), ("ex3weights.mat", "ex4weights.mat"))

# Reversed, so that bird_small alone means the .mat file.
_BY_STEM = {name.split(".")[0].lower(): file for name, file in reversed(FILES.items())}
_BY_NAME = {name.lower(): file for name, file in FILES.items()}


def lookup(name: str) -> CourseFile:
    """Return the file of this name, given with or without its extension."""
    key = str(name).lower()
    if file := _BY_NAME.get(key) or _BY_STEM.get(key):
        return file
    near = [_BY_NAME[match].name for match in get_close_matches(key, _BY_NAME, cutoff=0.5)]
    advice = f"Did you mean {' or '.join(near)}?" if near else f"It has {', '.join(FILES)}."
    raise InputError(f"the course has no data file {str(name)!r}. {advice}")


def same_files(name: str) -> tuple[str, ...]:
    """Return every name that this file goes by, the earlier exercise's first."""
    return next((twins for twins in _TWINS if name in twins), (name,))
