"""A result's values as strict JSON."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping
from typing import Any


def as_json(values: Any) -> str:
    """Tables become lists of rows, and NaN and the infinities become null."""
    return json.dumps(_strict(values), indent=2, allow_nan=False)


def _strict(value: Any) -> Any:
    if hasattr(value, "columns"):
        value = (value.reset_index() if any(value.index.names) else value).to_dict("records")
    elif hasattr(value, "iloc"):
        value = value.to_dict()
    elif hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value if value is None or isinstance(value, str | int | float) else str(value)


def members(result: Any, names: str) -> dict[str, Any]:
    return {name: getattr(result, name) for name in names.split()}
