"""Share a number of characters fairly between sections, in whole entries."""

from __future__ import annotations

from memloop.text import plain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from memloop.format.entry import Entry

_LONG = 600  # an entry is cut to this until every section has had its turn
_TRIES = 8  # entries passed over for their size before a section is given up


class Lane:
    """One section's claim on the budget. Its entries come best first, and are read only as needed."""

    def __init__(self, title: str, entries: Iterable[Entry], weight: float = 1, *, as_written: bool = False) -> None:
        self.title, self.weight, self.as_written = title, weight, as_written
        self.heading = f"\n## {plain.inline(title, 80)}\n"
        self.waiting = iter(entries)
        self.lines: dict[Entry, str] = {}
        self.shortened: dict[Entry, str] = {}  # entry -> its whole line
        self.used = self.misses = 0

    @property
    def text(self) -> str:
        order = sorted(self.lines, key=lambda entry: entry.rank, reverse=not self.as_written)
        return self.heading + "".join(self.lines[entry] for entry in order) if order else ""


class Budget:
    def __init__(self, room: int, line: Callable[[Entry], str], size: Callable[[str], int] = plain.units) -> None:
        self.room, self._line, self._size = room, line, size
        self._long = min(_LONG, max(room // 4, 120))

    def fill(self, lane: Lane, most: int) -> None:
        """Give one section a head start."""
        while lane.misses < _TRIES and lane.used < most:
            self._offer(lane)

    def share(self, lanes: list[Lane]) -> None:
        """The section that has had least goes next. What is left makes shortened entries whole."""
        while open_lanes := [lane for lane in lanes if lane.misses < _TRIES]:
            self._offer(min(open_lanes, key=lambda lane: lane.used / lane.weight))
        for lane in lanes:
            for entry, whole in list(lane.shortened.items()):
                if self._put(lane, entry, whole, self._size(whole) - self._size(lane.lines[entry])):
                    del lane.shortened[entry]

    def _offer(self, lane: Lane) -> None:
        entry = next(lane.waiting, None) if self.room > 15 else None
        if entry is None:
            lane.misses = _TRIES
        elif entry not in lane.lines:
            line = whole = self._line(entry)
            if len(whole) > self._long:
                line = f"{plain.shorten(whole, self._long - 40)} (`memloop show {entry.id}`)\n"
            if not self._put(lane, entry, line, self._size(line if lane.lines else lane.heading + line)):
                lane.misses += 1
            elif line != whole:
                lane.shortened[entry] = whole

    def _put(self, lane: Lane, entry: Entry, line: str, cost: int) -> bool:
        if fits := cost <= self.room:
            lane.lines[entry] = line
            lane.used += cost
            self.room -= cost
        return fits
