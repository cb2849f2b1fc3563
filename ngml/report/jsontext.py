"""Results as strict JSON."""

import json
import math
from pathlib import PurePath
from typing import Any

import numpy as np


def to_json(value: Any) -> str:
    """Write `value`, which may hold arrays and paths. JSON has no NaN or Inf: they become null."""
    return json.dumps(_plain(value), indent=2, allow_nan=False)


def _plain(value: Any) -> Any:
    match value:
        case np.ndarray() | np.generic():
            return _plain(value.tolist())
        case dict():
            return {key: _plain(item) for key, item in value.items()}
        case list() | tuple():
            return [_plain(item) for item in value]
        case float() if not math.isfinite(value):
            return None
        case PurePath():
            return str(value)
    return value
