"""Decision records, such as `docs/adr/0007-use-postgres.md`: one file is one decision."""

from __future__ import annotations

import re
from pathlib import Path

from memloop.format.page import Page
from memloop.importers.result import ImportResult
from memloop.model.entry import Entry
from memloop.model.events import Action, Event
from memloop.model.schema import Schema
from memloop.model.sections import Role, section_key
from memloop.records import replace
from memloop.text import dates, plain

_NAME = re.compile(r"(?i)(?:adr[-_]?)?(\d{1,5})[-_. ](?!\d\d-\d\d)")
_FIELD = r"(?im)^[-*|> ]*\**{}\**[ ]?[:|]\**[ \t]*(\S.*)"
_NUMBER = r"(?i)(?:adr[-_ ]?|\[|\b(?=\d))(\d{1,5})\b(?![-/.]\d)"
_REPLACED = r"(?i)\b(?:super[sc]eded|replaced|obsoleted)\b(?P<by>.*)"
_REPLACES = r"(?i)\b(?:super[sc]edes|replaces)\b(?P<what>.*)"
_WITHDRAWN = r"(?i)\W*(?:rejected|declined|withdrawn|deprecated|obsolete|abandoned)\b"
_UNDECIDED = r"(?i)\W*(proposed|draft|pending)\b"


class Records:
    def __init__(self, found: ImportResult, schema: Schema) -> None:
        self._found = found
        self._schema = schema
        self._ids: dict[tuple[Path, int], str] = {}  # by folder and number
        self._statuses: dict[str, tuple[Path, str]] = {}  # by id

    def read(self, path: Path, page: Page) -> Entry | None:
        """Read a decision record as an entry; None if the file is no such record."""
        numbered = _NAME.match(path.name)
        parts = _parts(page) if numbered else {}
        status = _field(page, parts, "status") if numbered else ""
        if not (numbered and status):
            return None
        id = self._found.id_for(f"decision record {path.parent.name}/{path.name}")
        self._ids.setdefault((path.parent, int(numbered[1])), id)
        self._statuses[id] = (path.parent, status)
        day, _ = dates.find_in_text(_field(page, parts, "date")[:200] or status[:200])
        title = next((part.heading for part in page.parts if part.heading), path.stem)
        if undecided := re.match(_UNDECIDED, status):
            title += f" ({undecided[1].lower()}, not decided)"
        # The decision goes first, since a brief may have room for no more.
        names = sorted(parts, key=_is_the_decision, reverse=True)
        body = [f"{name}: {parts[name]}" if name else parts[name] for name in names]
        return Entry(
            id=id,
            section=self._schema.name_for(Role.DECISIONS),
            text="\n".join([f"{day} | {title}" if day else title, "\n\n".join(filter(None, body))]),
            date=day,
            tags=("adr",),
        )

    def retire_outdated(self) -> None:
        statuses = {id: found for id, found in self._statuses.items() if id in self._found.entries}
        successors: dict[str, str] = {}
        for id, (folder, status) in statuses.items():
            if replaced := re.search(_REPLACED, status):
                successors[id] = self._named_in(folder, replaced["by"]) or successors.get(id, "")
            if replaces := re.search(_REPLACES, status):
                successors[self._named_in(folder, replaces["what"])] = id
        for id, (_, status) in statuses.items():
            if id in successors:
                self._supersede(id, successors[id])
            elif re.match(_WITHDRAWN, status):
                self._found.retire(id, Event(Action.RETRACTED, detail=plain.inline(status, 200)))

    def _supersede(self, id: str, successor: str) -> None:
        new = self._found.entries.get(successor) if successor != id else None
        self._found.retire(id, Event(Action.SUPERSEDED, detail=f"by {new.id}" if new else ""))
        if new:
            self._found.put(replace(new, supersedes=(*new.supersedes, id)))

    def _named_in(self, folder: Path, text: str) -> str:
        ids = (self._ids.get((folder, int(number))) for number in re.findall(_NUMBER, text))
        return next(filter(None, ids), "")


def _parts(page: Page) -> dict[str, str]:
    """Map each heading to the text under it. What is under the title has no name."""
    parts: dict[str, str] = {}
    ends = [*(part.start for part in page.parts[1:]), len(page.source)]
    for part, end in zip(page.parts, ends):
        body = page.source[part.start : end]
        body = body.partition("\n")[2].lstrip("=-") if part.heading else body
        name = part.heading if part.level > 1 else ""
        parts[name] = f"{parts.get(name, '')}\n{body}".strip()
    return parts


def _field(page: Page, parts: dict[str, str], name: str) -> str:
    """Take a field out of the front matter, a heading or a labelled line."""
    for heading in list(parts):
        if section_key(heading) == name:
            return parts.pop(heading)
    if line := re.search(_FIELD.format(name), parts.get("", "")):
        parts[""] = parts[""].replace(line[0], "").strip()
        return line[1]
    line = re.search(_FIELD.format(name), page.source[page.body_start :][:2000])
    return page.front.get(name) or (line[1] if line else "")


def _is_the_decision(heading: str) -> bool:
    key = section_key(heading)
    return key == "decision" or key.startswith("decision outcome")
