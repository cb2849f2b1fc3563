"""The recipe for the shipped weights: `ngml train-ocr`."""

import re
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from ngml.errors import InputError
from ngml.vision.labels import read_labels
from ngml.vision.text import training
from ngml.vision.text.pipeline import FORMAT
from ngml.vision.text.synthesis import Font

PACKAGES = (
    "wamerican wbritish fonts-dejavu-core fonts-dejavu-extra fonts-liberation2 fonts-urw-base35 "
    "fonts-freefont-ttf fonts-roboto-unhinted fonts-open-sans fonts-lato fonts-crosextra-carlito "
    "fonts-crosextra-caladea fonts-cabin fonts-comic-neue fonts-adf-gillius fonts-adf-universalis "
    "fonts-linuxlibertine fonts-league-spartan fonts-oxygen fonts-b612 fonts-roadgeek "
    "fonts-quicksand fonts-vollkorn fonts-clear-sans fonts-jura fonts-play"
)
_FAMILIES = re.compile(
    "dejavu|liberation2|urw-base35|freefont|roboto|open-sans|lato|crosextra|cabin|comic-neue|adf|"
    "linux-libertine|league-spartan|oxygen|b612|roadgeek|quicksand|vollkorn|clear-sans|jura|play"
)
_NOT_LETTERS = re.compile(
    "Math|Symbol|D050000L|Hairline|Thin|_K|_I[.]|Icon|Arrow|Signs|Mono.*(It|Ob)"
)
_WORD_LISTS = [Path("/usr/share/dict", name) for name in ("american-english", "british-english")]


def materials() -> tuple[list[Font], list[str]]:
    """Return the fonts, upright ones three times each, and the words, from Debian's packages."""
    files = sorted(Path("/usr/share/fonts").rglob("*.[ot]tf"))
    files = [
        f for f in files if _FAMILIES.search(str(f.parent)) and not _NOT_LETTERS.search(f.name)
    ]
    if len(files) < 50 or not all(file.exists() for file in _WORD_LISTS):
        raise InputError(f"the fonts or word lists are missing. Run: apt-get install {PACKAGES}")
    fonts = [
        font for f in files for font in [Font(f)] * (1 if re.search("It|Obl|I[.]", f.name) else 3)
    ]
    listed = (word for file in _WORD_LISTS for word in file.read_text("utf-8").lower().split())
    return fonts, sorted({word for word in listed if word.isascii() and word.isalpha()})


def build_readers(photos: Path, seed: int) -> dict[str, Any]:
    """Return the arrays of the splitter and the recogniser, and the word list."""
    (fonts, words), rng = materials(), np.random.default_rng([seed, 1])
    lines = chain(
        training.synthetic_lines(fonts, words, 110_000, rng),
        training.real_lines(read_labels(photos, "train"), 40, rng),
    )
    strips = training.Strips(lines, rng)
    splitter = training.train_splitter(strips, 20_000, rng)
    recogniser = training.train_recogniser(strips, 24_000, rng)
    listed = np.frombuffer("\n".join(words).encode(), np.uint8)
    return splitter.arrays("splitter") | recogniser.arrays("recogniser") | {"words": listed}


def build_spotter(photos: Path, seed: int) -> dict[str, Any]:
    """Return the arrays of the classifier of windows."""
    rng = np.random.default_rng([seed, 2])
    lines = training.synthetic_lines(*materials(), 3000, rng)
    windows = [
        *training.labelled_windows(read_labels(photos, "train"), 5, rng),
        *training.synthetic_windows(lines, rng),
    ]
    return training.train_spotter(windows, 6000, rng).arrays("spotter")


def build_weights(photos: Path, seed: int) -> bytes:
    """Train the three networks, and return the file that `load_pipeline` reads."""
    return FORMAT.pack(build_spotter(photos, seed) | build_readers(photos, seed))
