"""Turn the filters of `list` and `recall` into a condition on the index."""

from __future__ import annotations

from memloop.errors import unknown
from memloop.format import names
from memloop.format.entry import STATUSES
from memloop.format.schema import section_key
from memloop.index.reader import CURRENT
from memloop.text import dates, words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from memloop.store.store import Store


class Filter:
    def __init__(
        self,
        store: Store,
        section: str = "",
        status: str = "",
        tags: str | Sequence[str] = (),
        scope: str = "",
        author: str = "",
        since: str = "",
        before: str = "",
    ) -> None:
        self._conditions: list[str] = []
        self.values: list[object] = []
        if section:
            spellings = _spellings(store, section)
            self.add(f"section IN ({', '.join('?' * len(spellings))})", *spellings)
        if status not in ("", "all"):
            self._status(status.lower())
        for tag in [tags] if isinstance(tags, str) else tags:
            self.add("n IN (SELECT n FROM terms WHERE kind = 'tag' AND term = ?)", tag.casefold().lstrip("#"))
        if scope := scope.strip("/"):
            self.add("substr(scope || '/', 1, ?) = ?", len(scope) + 1, scope + "/")
        if author:
            store.index.db.create_function("fold", 1, words.fold)
            self.add("instr(fold(author), ?)", words.fold(author))
        if since:
            self.add("stamp >= ?", dates.parse(since, "--since"))
        if before:
            self.add("stamp <> '' AND stamp < ?", dates.parse(before, "--before"))

    @property
    def where(self) -> str:
        return " AND ".join(self._conditions) or "1"

    def add(self, condition: str, *values: object) -> None:
        self._conditions.append(condition)
        self.values += [v.encode("utf-8", "replace").decode() if isinstance(v, str) else v for v in values]

    def _status(self, status: str) -> None:
        if status == "current":
            self.add(CURRENT)
        elif status in STATUSES:
            self.add("status = ?", status)
        else:
            raise unknown("status", status, [*STATUSES, "current", "all"])


def _spellings(store: Store, section: str) -> list[str]:
    own = [names.STATE_SECTION, names.LOG_SECTION, names.CHANGES_SECTION, names.PINNED_SECTION]
    known = [*(s.name for s in store.schema.sections), *own]
    if section_key(section) not in map(section_key, known):
        known += store.index.tally("section")
    found = [name for name in known if section_key(name) == section_key(section)]
    if not found:
        raise unknown("section", section, known[:40])
    return found
