"""Writing data in the course's own formats."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np


def write(target: Path, variables: Mapping[str, Any]) -> None:
    """Write `variables` in the format of the course file that `target` is named after."""
    if target.suffix == ".mat":
        from scipy.io import savemat

        # Doubles, and vectors as columns: Octave's integer arithmetic would round and saturate.
        doubles = {name: np.asarray(value, dtype=float) for name, value in variables.items()}
        sparse = any(array.size > 2 * np.count_nonzero(array) for array in doubles.values())
        savemat(target, doubles, oned_as="column", do_compression=sparse)
    elif target.suffix == ".png":
        from PIL import Image

        Image.fromarray(variables["A"].astype(np.uint8)).save(target)
    elif "text" in variables:
        target.write_bytes(variables["text"].encode("latin-1"))
    else:
        rows = np.column_stack([variables["X"], variables["y"]])
        lines = (",".join(np.format_float_positional(x, trim="-") for x in row) for row in rows)
        target.write_text("\n".join(lines) + "\n", encoding="ascii")
