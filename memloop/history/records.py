"""One project's history on disk: a Markdown file for each session, named `DAY_ID.md`.

Every line of a passage is quoted, so nothing that was said can pass for a heading.

There is no lock. A file holds its own offset into the transcript and is replaced whole, so of two
writers either may win, and the next update adds whatever the winner lacks.
"""

from __future__ import annotations

import io
import json
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property

from memloop.base import Any, replace
from memloop.disk import fs, home
from memloop.model import Passage, PastSession, Said
from memloop.places import Folder, identity
from memloop.places.identity import CLONES, FORGOTTEN
from memloop.state import safe_id
from memloop.text import dates

_FENCE = "---"
INDEX = "index.db"
_TEXT_FIELDS = ("host", "title", "branch", "started", "ended", "directory")
_PLACE_FIELDS = ("worktree", "package", "checkout")
_FLAGS = ("has_gap", "has_private", "is_headless", "is_mid_turn")
_KINDS = {str(kind): kind for kind in Said}


_DAY = len("YYYY-MM-DD")
_UUID = 36  # characters


def _render(session: PastSession) -> str:
    fields = {name: getattr(session, name) for name in ("id", *_TEXT_FIELDS, "saved", "offset")}
    fields["files"] = dict(session.files)
    optional = {name: getattr(session, name) for name in (*_PLACE_FIELDS, *_FLAGS)}
    fields.update({name: value for name, value in optional.items() if value})
    lines = [f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in fields.items()]
    lines = [_FENCE, *lines, _FENCE]
    for passage in session.passages:
        lines += ["", f"## {passage.kind} {passage.time} <!-- {passage.key} -->", ""]
        lines.append("> " + passage.text.replace("\n", "\n> "))
    return "\n".join(lines) + "\n"


def _parse(id: str, text: str) -> PastSession:
    head, *sections = text.split("\n## ")
    passages = filter(None, map(_passage, sections))
    return replace(_front_matter(id, head.split("\n")), passages=tuple(passages))


def _front_matter(id: str, lines: Iterable[str]) -> PastSession:
    """Read a session without its passages, leaving out any field that a hand edit has broken."""
    fields: dict[str, object] = {}
    for number, line in enumerate(lines):
        if number and line.startswith(_FENCE):
            break
        name, _, value = line.partition(": ")
        try:
            fields[name] = json.loads(value)
        except ValueError:
            fields[name] = value.strip()
    files, saved, offset = map(fields.get, ("files", "saved", "offset"))
    words = {name: str(fields.get(name) or "") for name in (*_TEXT_FIELDS, *_PLACE_FIELDS)}
    session = PastSession(
        id=id,
        files=tuple(files.items()) if isinstance(files, dict) else (),
        saved=tuple(map(str, saved)) if isinstance(saved, list) else (),
        offset=max(offset, 0) if isinstance(offset, int) else 0,
        host="",
    )
    flags = {name: fields.get(name) is True for name in _FLAGS}
    described: dict[str, Any] = {**words, **flags}
    return replace(session, **described)


def _passage_keys(data: bytes) -> set[str]:
    """Return the keys of a record's passages, without the cost of parsing it."""
    headings = (section.partition(b"\n")[0] for section in data.split(b"\n## ")[1:])
    return {heading.partition(b"<!--")[2].strip(b" ->\r").decode("latin-1") for heading in headings}


def _passage(section: str) -> Passage | None:
    heading, _, body = section.partition("\n")
    label, _, comment = heading.partition("<!--")
    kind, _, time = label.strip().partition(" ")
    lines = [line.removeprefix(">").removeprefix(" ") for line in body.strip().split("\n")]
    if kind not in _KINDS:  # a heading that a person added
        kind, time, lines = Said.SUMMARY, "", [heading, *lines]
    text = "\n".join(lines)
    return Passage(comment.strip(" ->"), _KINDS[kind], time, text) if text else None


class History:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.identity = identity.of(folder)
        self.place = home.path("history", self.identity.name)
        self._keys: dict[str, set[str]] = {}  # by file name

    def path(self, *parts: str) -> str:
        return os.path.join(self.place, *parts)

    def own(self, *parts: str) -> str:
        """Locate what only this clone uses, which must not clash in a home that is synced."""
        return self.path(CLONES, self.identity.checkout, *parts)

    @cached_property
    def names(self) -> dict[str, str]:
        """Each session's file, by its id; the oldest day first."""
        forgotten = set(fs.listing(self.path(FORGOTTEN)))
        for name in fs.listing(self.place) if forgotten else ():
            if _id_in_name(name) in forgotten:  # a sync has brought it back
                with suppress(OSError):
                    fs.remove(self.path(name))
        return {id: name for id, name in names_in(self.place).items() if id not in forgotten}

    def ended_since(self, day: str) -> list[str]:
        return [id for id, name in self.names.items() if name >= day]

    def modified(self, id: str) -> float:
        try:
            return os.path.getmtime(self.path(self.names[id]))
        except OSError:  # another process may have just renamed it
            return 0

    def past_limit(self, days: int) -> list[str]:
        oldest_day = dates.days_from_now(-days)
        return [id for id, name in self.names.items() if name < oldest_day]

    def load(self, id: str) -> PastSession | None:
        try:
            with self._open(id) as file:
                return _parse(id, file.read())
        except (KeyError, FileNotFoundError):  # another process may have just renamed it
            return None

    def front_matter(self, id: str) -> PastSession | None:
        try:
            with self._open(id) as file:
                return _front_matter(id, file)
        except FileNotFoundError:
            return None

    def store(self, session: PastSession) -> None:
        name = f"{session.ended[:_DAY]}_{session.id}.md"
        self.write(name, _render(session))
        if (old := self.names.get(session.id, name)) != name:
            fs.remove(self.path(old))
        self.names[session.id] = name
        self._keys[name] = {passage.key for passage in session.passages}
        if self.is_forgotten(session.id):  # in the meantime
            self.remove(session.id)

    def rewrite(self, clean: Callable[[str], str]) -> list[str]:
        """Pass all that was said through `clean`, and list the sessions that it changed."""
        changed = []
        for name in filter(_id_in_name, fs.listing(self.place)):  # a sync tool's copies too
            text = (fs.read_bytes(self.path(name)) or b"").decode("utf-8", "replace")
            old = _parse(_id_in_name(name), text)
            passages = tuple(replace(p, text=clean(p.text)) for p in old.passages)
            new = replace(old, title=clean(old.title), passages=passages)
            if new != old:
                self.write(name, _render(new))
                changed.append(new.id)
        if changed:
            self.discard_indexes()
        return changed

    def every_id(self) -> set[str]:
        """Return the ids of the sessions, with any that only a sync tool's copy is left of."""
        return set(filter(None, map(_id_in_name, fs.listing(self.place))))

    def discard_indexes(self) -> None:
        """Delete every clone's index, and any copy of one, as each has all the sessions' words."""
        for name in fs.files_below(self.path(CLONES)):
            if os.path.basename(name).startswith(INDEX.partition(".")[0]):
                fs.remove(self.path(CLONES, name))

    def remove(self, id: str) -> None:
        """Remove a session's file, and any other that a crash or a sync tool has left of it."""
        for name in fs.listing(self.place):
            if _id_in_name(name) == id:
                fs.remove(self.path(name))
        self.look_again()

    def look_again(self) -> None:
        vars(self).pop("names", None)

    def remove_past_limit(self, days: int) -> None:
        oldest_day = dates.days_from_now(-days)
        for name in fs.listing(self.place):
            if _id_in_name(name) and name < oldest_day:
                fs.remove(self.path(name))
                self.look_again()

    def write(self, name: str, text: str) -> None:
        """Replace a file with no wait for the disk, since the transcript can give it all again."""
        path = self.path(name)
        home.make(os.path.dirname(path))
        temp = f"{path}.{os.getpid()}{fs.TEMP_SUFFIX}"
        try:
            with open(temp, "wb", opener=_for_owner_only) as file:
                file.write(text.encode("utf-8", "replace"))
            os.replace(temp, path)
        except OSError as error:
            fs.remove(temp)
            raise OSError(error.errno, error.strerror, path) from None

    def forget(self, id: str) -> None:
        """Erase a session. Its passages' keys stay, so that a fork cannot bring them back."""
        self.write(os.path.join(FORGOTTEN, id), " ".join(sorted(self._keys_of(id))))
        self.remove(id)

    def is_forgotten(self, id: str) -> bool:
        return os.path.exists(self.path(FORGOTTEN, id))

    def keys_of_parent(self, id: str, first_key: str, day: str) -> set[str]:
        """If the session is a fork, return the keys of the passages that others have or had.

        A fork starts with a copy of its parent's records, so the parent ended no earlier.
        """
        others = [self._keys_of(other) for other in self.ended_since(day) if other != id]
        others += self._forgotten_keys
        return set().union(*others) if any(first_key in keys for keys in others) else set()

    def keys_ever(self, id: str) -> set[str]:
        """Return the keys of a session's passages, even if it was forgotten."""
        id = safe_id(id) or "unnamed"
        return self._keys_of(id) | set(fs.first_line(self.path(FORGOTTEN, id)).split())

    @cached_property
    def _forgotten_keys(self) -> list[set[str]]:
        paths = [self.path(FORGOTTEN, id) for id in fs.listing(self.path(FORGOTTEN))]
        return [set(fs.first_line(path).split()) for path in paths]

    def _keys_of(self, id: str) -> set[str]:
        name = self.names.get(id, "")
        if name not in self._keys:
            self._keys[name] = (
                _passage_keys(fs.read_bytes(self.path(name)) or b"") if name else set()
            )
        return self._keys[name]

    def _open(self, id: str) -> io.TextIOWrapper:
        return open(self.path(self.names[id]), encoding="utf-8", errors="replace")


def names_in(place: str) -> dict[str, str]:
    return {name[_DAY + 1 : -3]: name for name in fs.listing(place) if _is_session(name)}


def _id_in_name(name: str) -> str:
    """Return the id of the session that a file is the record of, or a sync tool's copy of that."""
    if not name.endswith(".md") or name[_DAY : _DAY + 1] != "_":
        return ""
    id = name[_DAY + 1 :].partition(" ")[0].partition(".")[0].partition("(")[0]
    is_uuid = [len(part) for part in id[:_UUID].split("-")] == [8, 4, 4, 4, 12]
    return id[:_UUID] if is_uuid else id


def _is_session(name: str) -> bool:
    """Tell a record from any other file, such as a copy that a sync tool has made of one."""
    return _id_in_name(name) == name[_DAY + 1 : -3] != ""


def _for_owner_only(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
