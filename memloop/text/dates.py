"""Read and write dates. Times are UTC, and are kept as ISO 8601 text, which sorts as it reads."""

import re
import time
from datetime import datetime, timedelta, timezone

from memloop.base import MemloopError

DAY = r"\d{4}-\d\d-\d\d"
MOMENT = DAY + r"(?:[T ]\d\d:\d\d(?::\d\d)?(?:\.\d+)?(?: ?(?:Z|UTC|[+-]\d\d:?\d\d))?)?"
_FORMAT = "%Y-%m-%dT%H:%M:%SZ"


_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH = (
    r"(?P<name>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_YEAR = r"(?P<year>20\d\d)"
_DAY_OF_MONTH = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_SPELLINGS = [
    rf"{_YEAR}[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)",
    rf"{_MONTH} {_DAY_OF_MONTH}(?: ?[-–] ?\d\d?)?,? {_YEAR}",
    rf"{_DAY_OF_MONTH}[ -](?:of )?{_MONTH}[,-]? ?{_YEAR}",
    rf"(?P<day>\d\d?)[.-](?P<month>\d\d?)[.-]{_YEAR}",
    rf"(?P<month>0?\d|1[0-2])/(?P<day>\d\d?)/{_YEAR}",
    rf"(?P<day>\d\d?)/(?P<month>\d\d?)/{_YEAR}",
    rf"{_MONTH},? {_YEAR}",
    rf"{_YEAR}-(?P<month>\d\d)",
]


def now() -> str:
    return time.strftime(_FORMAT, time.gmtime())


def moment(seconds: float) -> str:
    """Write a file's time in the normal form."""
    return time.strftime(_FORMAT, time.gmtime(seconds))


def seconds(time: str) -> int:
    """Convert a normal date or time to seconds since 1970."""
    return int(datetime.fromisoformat(time.rstrip("Z")).replace(tzinfo=timezone.utc).timestamp())


def today() -> str:
    return now()[:10]


def days_from_now(days: int) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(time.time() + days * 86400))


def normal(text: str) -> str:
    """Keep a date as it is, convert a time to UTC, and make anything else the empty string."""
    if _is_normal(text):  # most are, and this spares a hook the patterns below
        return text
    if not re.fullmatch(MOMENT, text):
        return ""
    plain = re.sub(r"\.\d+| ?(?:Z|UTC)$| (?=[+-])", "", text)
    try:
        moment = datetime.fromisoformat(re.sub(r"(?<=:\d\d)([+-]\d\d)(\d\d)$", r"\1:\2", plain))
        moment = (moment - (moment.utcoffset() or timedelta())).replace(tzinfo=timezone.utc)
    except (ValueError, OverflowError):
        return ""
    return text if len(text) == 10 else moment.strftime(_FORMAT)


def undated(text: str) -> str:
    """Return an entry's text without the date that a section's format filled in."""
    return re.sub(rf"^{DAY} \| | \| [a-z]+: {DAY}$", "", text)


def _is_normal(text: str) -> bool:
    try:
        spelled = datetime.fromisoformat(text.removesuffix("Z")).isoformat()
    except ValueError:
        return False
    return text in (spelled[:10], spelled[:19] + "Z")


def parse(text: str, option: str, *, ahead: bool = False) -> str:
    """Read a date as a user gives it: ISO 8601, or a span such as `30d` or `2w` from today."""
    if span := re.fullmatch(r"(\d{1,4})([dw])", text.strip()):
        days = int(span[1]) * (7 if span[2] == "w" else 1)
        return days_from_now(days if ahead else -days)
    if moment := normal(text.strip()):
        return moment
    raise MemloopError(
        f"{option} {text[:40]!r} is not a date; write YYYY-MM-DD, or a span such as 30d"
    )


def find_in_text(text: str) -> tuple[str, int]:
    """Find a day, or the first of a month, and where it starts; empty if there is none."""
    if "20" not in text:
        return "", 0
    for spelling in _SPELLINGS:
        if found := re.search(rf"(?i)(?<![A-Za-z\d./]){spelling}(?!\d)", text):
            parts = found.groupdict()
            name = parts.get("name")
            month = _MONTHS.index(name[:3].lower()) + 1 if name else int(parts["month"])
            if day := normal(f"{parts['year']}-{month:02}-{int(parts.get('day') or 1):02}"):
                return day, found.start()
    return "", 0
