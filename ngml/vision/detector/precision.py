"""How well boxes were found."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ngml.vision.boxes import overlaps

Entries = Sequence[dict[str, Any]]


def average_precision(found: Sequence[Entries], labels: Sequence[Entries]) -> float:
    """Return the area under precision against recall, over photos, as in PASCAL VOC 2010.

    A box is right if its IoU with a label is at least ½, and no better box has that label.
    """
    outcomes = []
    for items, truth in zip(found, labels, strict=True):
        taken = set()
        for item in sorted(items, key=lambda item: -item["score"]):
            shares = overlaps(item["box"], [label["box"] for label in truth])[0]
            right = shares.max(initial=0) >= 0.5 and shares.argmax() not in taken
            if right:
                taken.add(shares.argmax())
            outcomes.append((item["score"], right))
    hits = np.array([right for _, right in sorted(outcomes, key=lambda pair: -pair[0])], bool)
    precision = hits.cumsum() / np.arange(1, len(hits) + 1)
    best_later = np.maximum.accumulate(precision[::-1])[::-1]
    return float(best_later[hits].sum() / max(1, sum(map(len, labels))))
