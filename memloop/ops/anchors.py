"""Tie an entry to the files and symbols that it names."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cached_property

from memloop import git
from memloop.disk.folder import RELATIVE, Folder
from memloop.errors import MemloopError
from memloop.text import cites, symbols
from memloop.text.redact import holds_secrets

_MAX_AUTOMATIC = 5
_MAX_BYTES = 4 * 2**20
_MAX_FILES_NAMING = 20


def source(folder: Folder, path: str) -> bytes | None:
    """A project file's bytes, or for a huge one its start and size; None if there is no such file."""
    full = os.path.join(folder.project, path)
    if not os.path.isfile(full) or folder.relative(path) is None or not os.access(full, os.R_OK):
        return None
    with open(full, "rb") as file:
        data = file.read(_MAX_BYTES)
    return data + str(os.path.getsize(full)).encode() if len(data) == _MAX_BYTES else data


def fingerprint(folder: Folder, path: str, symbol: str = "") -> str:
    """Empty if the thing is not there."""
    if not symbol and os.path.isdir(os.path.join(folder.project, path)):
        return "folder"
    data = source(folder, path)
    return "" if data is None else symbols.fingerprint(path, data, symbol)


class Anchoring:
    """Finds anchors for one write, listing the project's files at most once."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def given(self, anchors: Sequence[str]) -> dict[str, str]:
        return dict(map(self._given, anchors))

    def named_in(self, text: str) -> dict[str, str]:
        names = cites.names(text[:5000])[:300]
        paths = list(dict.fromkeys(filter(None, map(self._path, names))))[:_MAX_AUTOMATIC]
        code = [name for name in names if not cites.is_path(name) and _looks_like_code(name, text)][:10]
        anchors = []
        for path in paths:
            data = source(self._folder, path) or b""
            inside = [name for name in code if symbols.defines(path, data, name)]
            anchors += [f"{path}#{name}" for name in inside] or [path]
        if not paths and (specific := [name for name in code if _is_specific(name, text)]):
            anchors = self._defined_once(specific)
        marks = {anchor: fingerprint(self._folder, *anchor.split("#", 1)) for anchor in anchors[:_MAX_AUTOMATIC]}
        return {anchor: mark for anchor, mark in marks.items() if mark}

    def _given(self, anchor: str) -> tuple[str, str]:
        typed, _, symbol = anchor.replace("\\", "/").partition("#")
        nearby = os.path.join(self._folder.start, typed)
        at_root = os.path.exists(os.path.join(self._folder.project, typed))
        path = self._folder.relative(typed if at_root else nearby) if "\0" not in typed else None
        if not path or not fingerprint(self._folder, path):
            raise MemloopError(f"--anchor {typed[:200]}: no such file in the project; check the path")
        if not (mark := fingerprint(self._folder, path, symbol)):
            raise MemloopError(f"--anchor: {path} has no {symbol[:80]}; check the name, or anchor the file")
        return f"{path}#{symbol}" if symbol else path, mark

    def _path(self, name: str) -> str | None:
        if not cites.is_path(name) and "/" not in name:
            return None
        if os.path.isfile(os.path.join(self._folder.project, name)):
            path = self._folder.relative(name)
            return path if path and _may_anchor(path) else None
        matches = [p for p in self._by_name.get(name.rpartition("/")[2], []) if p.endswith("/" + name)]
        return matches[0] if len(matches) == 1 else None

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in filter(_may_anchor, git.project_files(self._folder.project)):
            found.setdefault(path.rpartition("/")[2], []).append(path)
        return found

    def _defined_once(self, names: list[str]) -> list[str]:
        paths = git.files_naming(self._folder.project, [name.rpartition(".")[2] for name in names])
        paths = list(filter(_may_anchor, paths))
        contents = {p: source(self._folder, p) or b"" for p in paths} if len(paths) <= _MAX_FILES_NAMING else {}
        homes = {name: [p for p, data in contents.items() if symbols.defines(p, data, name)] for name in names}
        return [f"{found[0]}#{name}" for name, found in homes.items() if len(found) == 1]


def _may_anchor(path: str) -> bool:
    """Not the memory itself, which changes at each save, nor a file of secrets, which a teammate lacks."""
    return RELATIVE.replace(os.sep, "/") not in path and not holds_secrets(path) and "#" not in path


def _is_specific(name: str, text: str) -> bool:
    """Worth a search of the whole project: its spelling or its markup shows that it is code."""
    is_member = "." in name and name[0].isupper()
    return is_member or f"`{name}`" in text or f"{name}()" in text or cites.is_identifier(name.rpartition(".")[2])


def _looks_like_code(name: str, text: str) -> bool:
    marked = any(form in text for form in (f"`{name}`", f"{name}(", f"#{name}", f"::{name}"))
    parts = name.split(".")
    is_class = name[0].isupper() and not text.startswith(name)
    return all(map(str.isidentifier, parts)) and (marked or is_class or any(map(cites.is_identifier, parts)))
