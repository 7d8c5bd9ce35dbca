"""Check a JSON value from outside. Each check raises `ValueError` to say what is wrong."""

from __future__ import annotations

from memloop.records import TYPE_CHECKING
from memloop.text import dates, plain

if TYPE_CHECKING:
    from typing import Any


def mapping(value: object) -> dict[str, Any]:
    if value is not None and not isinstance(value, dict):
        raise ValueError(f"expected an object, not {type(value).__name__}")
    return value or {}


def items(value: object) -> list[Any]:
    if value is not None and not isinstance(value, list):
        raise ValueError(f"expected a list, not {type(value).__name__}")
    return value or []


def text(value: object) -> str:
    if isinstance(value, (dict, list)):
        raise ValueError(f"expected text, not {type(value).__name__}")
    return "" if value is None else plain.encodable(str(value))


def texts(value: object) -> tuple[str, ...]:
    listed = [value] if isinstance(value, str) else items(value)
    return tuple(filter(None, map(text, listed)))


def moment(value: object) -> str:
    typed = text(value)
    normal = dates.normal(typed) if typed else ""
    if typed and not normal:
        raise ValueError(f"{typed[:40]!r} is not an ISO 8601 date")
    return normal


def fraction(value: object) -> float | None:
    if value is None:
        return None
    number = float(text(value))
    if not 0 <= number <= 1:
        raise ValueError("a confidence must be from 0 to 1")
    return round(number, 3)
