"""The tie between an entry and the code that it depends on."""

from __future__ import annotations

from memloop.base import Record, Word

LINES_WITH = "~"  # before a symbol: the lines that use the word, rather than its definition
MENTIONED = "mentioned"  # the fingerprint of a path that a hand-typed entry merely names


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

    def is_named_in(self, text: str) -> bool:
        names = (self.path.rpartition("/")[2], self.symbol.lstrip(LINES_WITH).rpartition(".")[2])
        return any(name and name in text for name in names)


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
    def explanation(self) -> str:
        """A change to a whole file says less than one to the part that the entry is about."""
        said = f"{self.anchor.target} {self.freshness}"
        if self.is_renamed:
            said += f" (now {self.path})"
        if self.freshness is Freshness.CHANGED and not self.anchor.symbol:
            said += ", perhaps elsewhere in the file"
        return said

    @property
    def is_renamed(self) -> bool:
        return self.path != self.anchor.path
