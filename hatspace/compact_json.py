"""Strict, compact JSON. pydantic's core is quick at it, and unlike orjson it runs in a browser."""

from typing import Any

from pydantic_core import from_json, to_json


def dumps(value: Any) -> bytes:
    """
    >>> dumps({"θ": (1.5, float("nan"))}).decode()
    '{"θ":[1.5,null]}'
    """
    return to_json(value, inf_nan_mode="null")


def loads(text: bytes | str) -> Any:
    """Raises ValueError if it is not JSON."""
    return from_json(text, allow_inf_nan=False)
