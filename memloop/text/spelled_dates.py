"""Find a date as people write one, such as 2026-03-01, 1 March 2026, 1.3.2026 or March 2026."""

from __future__ import annotations

import re

from memloop.text import dates

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH = (
    r"(?P<name>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_YEAR = r"(?P<year>20\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_SPELLINGS = [
    rf"{_YEAR}[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)",
    rf"{_MONTH} {_DAY}(?: ?[-–] ?\d\d?)?,? {_YEAR}",
    rf"{_DAY}[ -](?:of )?{_MONTH}[,-]? ?{_YEAR}",
    rf"(?P<day>\d\d?)[.-](?P<month>\d\d?)[.-]{_YEAR}",
    rf"(?P<month>0?\d|1[0-2])/(?P<day>\d\d?)/{_YEAR}",
    rf"(?P<day>\d\d?)/(?P<month>\d\d?)/{_YEAR}",
    rf"{_MONTH},? {_YEAR}",
    rf"{_YEAR}-(?P<month>\d\d)",
]


def find(text: str) -> tuple[str, int]:
    """The day, or the first of the month, and where it starts; empty if there is none."""
    if "20" not in text:
        return "", 0
    for spelling in _SPELLINGS:
        if found := re.search(rf"(?i)(?<![A-Za-z\d./]){spelling}(?!\d)", text):
            parts = found.groupdict()
            name = parts.get("name")
            month = _MONTHS.index(name[:3].lower()) + 1 if name else int(parts["month"])
            if day := dates.normal(f"{parts['year']}-{month:02}-{int(parts.get('day') or 1):02}"):
                return day, found.start()
    return "", 0
