"""Any Markdown file or folder: another tool's notes or rules, or decision records."""

from __future__ import annotations

import os
import re
from pathlib import Path

from memloop.base import replace
from memloop.disk import fs
from memloop.format.page import Page, front_matter_summary
from memloop.format.reading import read_entry
from memloop.importers import result
from memloop.importers.result import ImportResult
from memloop.model import Action, Entry, Event, FileRole, Kind, Role, Schema, context, files
from memloop.model.schema import NO_HEADING, section_key
from memloop.text import dates, plain

SUFFIXES = (".md", ".markdown", ".mdc")
_MAX_FILES = 5000
_MAX_SINGLE_MEMORY_CHARS = 5000
_LONG_DOCUMENT_CHARS = 12_000
_NOT_NOTES = frozenset(["node_modules", ".git", ".local", ".venv"])
_MEMORY_TYPES = ("user", "feedback", "project", "reference")  # of Claude Code's own memory
_USER_TYPE = re.compile(r"""(?i)\btype["']?: *["']?user(?![\w-])""")
_INDEX_LINE = re.compile(r"[^\n\[]{0,80}\[[^\]\n]*\]\(<?(?:\./)?([^)>\n]+)>?\)[^\n]{0,300}")
_NAME = re.compile(r"(?i)(?:adr[-_]?)?(\d{1,5})[-_. ](?!\d\d-\d\d)")
_FIELD = r"(?im)^[-*|> ]*\**{}\**[ ]?[:|]\**[ \t]*(\S.*)"
_NUMBER = r"(?i)(?:adr[-_ ]?|\[|\b(?=\d))(\d{1,5})\b(?![-/.]\d)"
_REPLACED = r"(?i)\b(?:super[sc]eded|replaced|obsoleted)\b(?P<by>.*)"
_REPLACES = r"(?i)\b(?:super[sc]edes|replaces)\b(?P<what>.*)"
_WITHDRAWN = r"(?i)\W*(?:rejected|declined|withdrawn|deprecated|obsolete|abandoned)\b"
_UNDECIDED = r"(?i)\W*(proposed|draft|pending)\b"


def is_markdown(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES or path.name == ".cursorrules"


def files_in(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    found = []
    for place, folders, names in os.walk(path):
        folders[:] = [name for name in folders if name not in _NOT_NOTES]
        found += [Path(place, name) for name in names]
    return sorted(found)


def load(path: Path, schema: Schema, *, team: bool) -> ImportResult:
    return _Notes(path, schema, team).load()


class _Notes:
    def __init__(self, root: Path, schema: Schema, team: bool) -> None:
        self._root = root
        self._schema = schema
        self._team = team
        self._is_folder = root.is_dir()
        self._found = ImportResult("Markdown")
        self._by_file: dict[str, list[Entry]] = {}
        self._personal: set[Path] = set()  # the files that stay out of the team's memory

    def load(self) -> ImportResult:
        found = self._found
        records = Records(found, self._schema)
        for path in self._wanted():
            with found.skipping_if_bad(self._name(path)):
                page = Page(_counterpart(path), result.read_source(path, files.MAX_FILE_BYTES))
                if record := records.read(path, page):
                    self._add(path, [record])
                else:
                    self._take(path, page)
        records.retire_outdated()
        result.archive_all_but_the_current(found, self._by_file)
        return found

    def _wanted(self) -> list[Path]:
        if not self._is_folder:
            return [self._root]
        wanted: list[Path] = []
        for path in files_in(self._root):
            if not is_markdown(path) or not path.is_file():
                self._found.skip(self._name(path), "it is not Markdown")
            elif not fs.is_within(str(path), str(self._root)):
                self._found.skip(self._name(path), "it links out of the folder")
            elif path.name in (os.path.basename(name) for name in files.INSTRUCTIONS):
                self._found.skip(self._name(path), "the host loads it already")
            elif len(wanted) == _MAX_FILES:
                self._found.skip(self._name(path), f"one import takes {_MAX_FILES:,} files")
            else:
                wanted.append(path)
        return wanted

    def _take(self, path: Path, page: Page) -> None:
        name = self._name(path)
        if _is_about_the_person(path, page):
            self._personal.add(path)
        if path not in self._personal and self._is_long_document(name, page):
            self._found.topics[self._topic_name(name)] = page.source
        elif _is_one_memory(path, page):
            self._add(path, [self._whole(page)])
        elif entries := self._entries(path, page):
            self._add(path, entries)
        elif not page.slots:
            self._found.skip(name, "it has no entries")

    def _whole(self, page: Page) -> Entry:
        front = page.front
        text = f"{front_matter_summary(front)}\n{page.source[page.body_start :]}"
        is_always = front.get("alwaysapply", "").lower() == "true"
        is_rule = is_always or front.get("type") == "feedback"
        return Entry(
            id=self._found.id_for(plain.one_line(text)),
            text=text,
            tags=(front.get("type", ""),),
            section=self._schema.name_for(Role.CONVENTIONS) if is_rule else "",
            context=() if is_always else page.reach,
        )

    def _is_long_document(self, name: str, page: Page) -> bool:
        """Tell whether to keep a file whole, as a topic. One named alone is wanted as entries."""
        if not (self._team and self._is_folder) or page.file.role is not FileRole.NOTES:
            return False
        is_long = len(page.source) > _LONG_DOCUMENT_CHARS and not result.is_current(name)
        return is_long and files.is_topic_name(self._topic_name(name))

    def _topic_name(self, name: str) -> str:
        return f"{self._root.name.lstrip('.')}/{os.path.splitext(name)[0]}.md"

    def _without_links(self, path: Path, page: Page, entries: list[Entry]) -> list[Entry]:
        """Leave out what only points elsewhere, and report it as skipped."""
        links = [entry for entry in entries if self._only_points_to_a_file(path, entry)]
        if links:
            lines = plain.count(len(links), "line")
            self._found.skip(self._name(path), f"{lines} only pointed to the other files")
        if definitions := sum(block.kind == "definition" for block in page.blocks):
            self._found.skip(self._name(path), plain.count(definitions, "link definition"))
        return [entry for entry in entries if entry not in links]

    def _with_section_in_context(self, entry: Entry, path: Path) -> context.Context:
        if entry.section in ("", NO_HEADING):
            return entry.context
        titles = int(self._is_folder and path.name != entry.file.name)  # the file's comes first
        return (*entry.context[:titles], context.part(entry.section), *entry.context[titles:])

    def _entries(self, path: Path, page: Page) -> list[Entry]:
        """List a file's entries. A sentence that introduces a list goes in front of each."""
        entries = [read_entry(page.file, slot, self._schema) for slot in page.slots]
        entries = [replace(e, context=page.reach + e.context) for e in entries if not e.is_lead]
        if description := page.front.get("description"):
            about = Entry(id=self._found.id_for(description), text=description, file=page.file)
            entries.insert(0, about)
        entries = self._without_links(path, page, entries)
        if path.name == page.file.name:
            return entries
        tag = page.front.get("type") or path.stem
        title = (context.part(self._name(path).rpartition(".")[0]),) if self._is_folder else ()
        return [replace(e, tags=e.tags or (tag,), context=title + e.context) for e in entries]

    def _only_points_to_a_file(self, path: Path, entry: Entry) -> bool:
        link = _INDEX_LINE.fullmatch(entry.text)
        if not (link and self._is_folder and path.name == files.MEMORY.name):
            return False
        return link[1].isprintable() and os.path.isfile(path.parent / link[1])

    def _add(self, path: Path, entries: list[Entry]) -> None:
        name = self._name(path)
        added = self._by_file.setdefault(name, [])
        own_ids = set()
        for entry in entries:
            with self._found.skipping_if_bad(f"{name}: {entry.text[:40]!r}"):
                if entry.id in own_ids:
                    raise ValueError("its list has it twice")
                own_ids.add(entry.id)
                if entry.id in self._found.entries:  # the same line, in another file
                    entry = replace(entry, id=self._found.id_for(f"{name} {entry.id}"))
                added.append(self._found.add(self._placed(entry, path)))

    def _placed(self, entry: Entry, path: Path) -> Entry:
        if entry.is_personal and entry.section and entry.kind is not Kind.TOPIC:
            return entry
        is_shared = self._team and not entry.is_personal and path not in self._personal
        if is_shared and (entry.is_cold or self._schema.find(entry.section)):
            return entry
        if entry.section == self._schema.name_for(Role.CONVENTIONS):
            return replace(entry, file=files.CONTEXT)
        return replace(
            entry,
            kind=Kind.NOTE,
            context=self._with_section_in_context(entry, path),
            section=self._schema.name_for(Role.OTHER if is_shared else Role.STATE),
            file=files.MEMORY if is_shared else files.CONTEXT,
        )

    def _name(self, path: Path) -> str:
        return path.relative_to(self._root).as_posix() if self._is_folder else path.name


def _counterpart(path: Path) -> files.MemoryFile:
    file = files.named(path.name)
    return file if file.role in (FileRole.ARCHIVE, FileRole.CONTEXT) else files.MEMORY


def _is_about_the_person(path: Path, page: Page) -> bool:
    """Tell whether a host has marked the file as one person's, by its type or by its place."""
    is_local = path.name.endswith(".local.md") or "agent-memory-local" in path.parts
    return is_local or _USER_TYPE.search(page.source, 0, page.body_start) is not None


def _is_one_memory(path: Path, page: Page) -> bool:
    if "description" not in page.front and path.suffix != ".mdc":
        return False
    is_typed = page.front.get("type") in _MEMORY_TYPES or path.suffix == ".mdc"
    return len(page.source) < (files.MAX_ENTRY_CHARS if is_typed else _MAX_SINGLE_MEMORY_CHARS)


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
