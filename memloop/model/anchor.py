"""The tie between an entry and the code that it depends on."""

from __future__ import annotations

from memloop.records import Record, Word


class Anchor(Record):
    path: str
    symbol: str = ""
    fingerprint: str = ""  # of the code when it was saved; with none, it need only exist

    @classmethod
    def parse(cls, target: str, fingerprint: str = "") -> Anchor:
        path, _, symbol = target.partition("#")
        return cls(path, symbol, fingerprint)

    @property
    def target(self) -> str:
        """`src/fees.py`, or `src/fees.py#late_fee`."""
        return f"{self.path}#{self.symbol}" if self.symbol else self.path


class Freshness(Word):
    FRESH = "fresh"
    CHANGED = "changed"
    GONE = "gone"


class Verdict(Record):
    """What became of an anchor's code."""

    anchor: Anchor
    path: str  # where the file is now
    freshness: Freshness

    @property
    def is_stale(self) -> bool:
        return self.freshness is not Freshness.FRESH

    @property
    def is_renamed(self) -> bool:
        return self.path != self.anchor.path
