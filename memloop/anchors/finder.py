"""Find the files and symbols that an entry's text names, and anchor it to them."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from functools import cache, cached_property
from itertools import islice

from memloop import git
from memloop.anchors import fingerprints, lines
from memloop.base import MemloopError
from memloop.model import Anchor
from memloop.model.anchor import LINES_WITH
from memloop.places import Folder, locate
from memloop.places.folder import RELATIVE
from memloop.secrets.redact import holds_secrets
from memloop.text import cites, vocabulary, words

_MOST_PARTS = 3
_MOST_USES = 6  # a name on more lines than this is all over the file
# An entry that says to change or run something stays true when that changes.
_TO_CHANGE = (
    r"(?i)\b(?:bump|update|add|edit|touch|regenerate|run|register|list|record|see|commit|raise)\b"
    r"(?: +[^\s,;:|→]+){{0,7}}? +[`'\"(]?(?:\S*/)?{}"
)


_MAX_AUTOMATIC = 5
_MAX_SYMBOLS = 10
_MAX_FILES_PARSED = 20
_MAX_FILES_NAMING = 2000
# A line that may define a name. It only spares parsing the many files that use one.
_MAY_DEFINE = r"""(?mx)
    \b(?: def | class | function | fn | func | fun | interface | struct | enum | trait | type
        | const | let | var | val ) \b [^=\n]{{0,80}} \b{0}\b
    | ^[ \t]* {0} [ ]? (?: =[^=] | : )
    | ^ [\w<>\[\]*&:, \t]{{0,200}} \b{0} [ ]? \( [^;{{}}]{{0,500}} \) [^;(){{}}\n]{{0,80}} \s* \{{
"""


def anchors_in(path: str, data: bytes, text: str) -> list[Anchor]:
    """Anchor to the keys or lines of a file that a text names, or else to the whole file."""
    source = data.decode("utf-8", "replace")
    name = path.rpartition("/")[2]
    is_to_be_changed = re.search(_TO_CHANGE.format(re.escape(name)), text) is not None
    said = re.sub(rf"[\w./-]*{re.escape(name)}", " ", text)

    parts = _keys_named(source, said) if lines.has_keys(path) else {}
    parts = parts or _names_used(source, said)
    if not parts or len(parts) > _MOST_PARTS:
        return [Anchor(path, "", "" if is_to_be_changed else fingerprints.of_code(path, data))]
    anchors = []
    for symbol, found in parts.items():
        need_only_exist = is_to_be_changed and not _quotes_value(said, symbol, found)
        fingerprint = "" if need_only_exist else fingerprints.of_code(path, data, symbol)
        anchors.append(Anchor(path, symbol, fingerprint))
    return anchors


def _keys_named(source: str, said: str) -> dict[str, list[str]]:
    keys = lines.keys(source)
    names = [part for name in cites.names(said) for part in (name, name.rpartition(".")[2])]
    spoken = f" {' '.join(words.tokens(said))} "
    names += [key for key in keys if f" {' '.join(words.tokens(key))} " in spoken]
    named = {
        name: keys[name] for name in names if name in keys and name not in vocabulary.STOP_WORDS
    }
    # "The build script" names `scripts` too, perhaps, but is about the key inside it.
    return {
        key: found
        for key, found in named.items()
        if not any(set(inner) < set(found) for inner in named.values())
    }


def _names_used(source: str, said: str) -> dict[str, list[str]]:
    quoted = cites.names(" ".join(re.findall(r"`([^`\n]+)`", said)))
    names = [name for name in [*cites.cited(said), *quoted] if not cites.is_path(name)]
    uses = {LINES_WITH + name: lines.using(source, name) for name in names}
    return {symbol: found for symbol, found in uses.items() if 0 < len(found) <= _MOST_USES}


def _quotes_value(said: str, symbol: str, found: list[str]) -> bool:
    value = " ".join(found).replace(symbol.removeprefix(LINES_WITH), " ")
    pieces = (set(re.findall(r"\w+(?:\.\w+)*", text.lower())) for text in (value, said))
    return bool(set.intersection(*pieces) - vocabulary.STOP_WORDS)


class AnchorFinder:
    """Serves one write, and lists the project's files at most once."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._package = locate.package(folder)
        self.named_in = cache(self._named_in)

    def serves(self, folder: Folder) -> bool:
        return folder.project == self._folder.project

    def given(self, target: str) -> Anchor:
        """Make the anchor that a user named, as a path from the root or from where they are."""
        folder = self._folder
        typed, _, symbol = target.replace("\\", "/").partition("#")
        path = None
        if "\0" not in typed:
            is_at_root = os.path.exists(os.path.join(folder.project, typed))
            path = folder.relative(typed if is_at_root else os.path.join(folder.start, typed))
        if not path or not fingerprints.of_file(folder, path):
            raise MemloopError(
                f"--anchor {typed[:200]}: no such file in the project; check the path"
            )
        anchor = self._anchor(path, symbol)
        if not anchor.fingerprint:
            raise MemloopError(
                f"--anchor: {path} has no {symbol[:80]}; check the name, or anchor the file"
            )
        return anchor

    def _named_in(self, text: str) -> tuple[Anchor, ...]:
        if self._folder.is_user:  # its entries are about no one project
            return ()
        text = text[:5000]
        names = cites.names(text)[:300]
        paths = list(dict.fromkeys(filter(None, map(self._path, names))))[:_MAX_AUTOMATIC]
        symbols = [name for name in names if _looks_like_code(name, text)][:_MAX_SYMBOLS]
        anchors = [anchor for path in paths for anchor in self._anchors_in(path, symbols, text)]
        placed = {anchor.symbol for anchor in anchors}
        elsewhere = [name for name in symbols if name not in placed and _is_surely_code(name, text)]
        anchors += [self._anchor(path, symbol) for path, symbol in self._defined_once(elsewhere)]
        return tuple(dict.fromkeys(anchors))[:_MAX_AUTOMATIC]

    def _anchor(self, path: str, symbol: str) -> Anchor:
        return Anchor(path, symbol, fingerprints.of_file(self._folder, path, symbol))

    def _path(self, name: str) -> str | None:
        """Return the project's file that the name stands for, if there is just one."""
        if not cites.is_path(name) and "/" not in name:
            return None
        for place in (self._package, ""):  # in a package, "package.json" is its own
            if os.path.isfile(os.path.join(self._folder.project, place, name)):
                path = self._folder.relative(os.path.join(place, name))
                return path if path and _may_anchor(path) else None
        same_name = self._paths_by_name.get(name.rpartition("/")[2], [])
        matches = [path for path in same_name if path.endswith("/" + name)]
        return matches[0] if len(matches) == 1 else None

    @cached_property
    def _paths_by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in filter(_may_anchor, git.project_files(self._folder.project)):
            found[path.rpartition("/")[2]].append(path)
        return found

    def _anchors_in(self, path: str, symbols: list[str], text: str) -> list[Anchor]:
        data = fingerprints.source(self._folder, path)
        if data is None:
            return []
        names = (_without_module(symbol, path) for symbol in symbols)
        defined = [name for name in names if fingerprints.defines(path, data, name)]
        anchors = [self._anchor(path, symbol) for symbol in defined]
        return anchors or anchors_in(path, data, text)

    def _defined_once(self, symbols: list[str]) -> list[tuple[str, str]]:
        """Find the file that defines each symbol, where there is just one."""
        if not symbols:
            return []
        last_names = [symbol.rpartition(".")[2] for symbol in symbols]
        paths = filter(_may_anchor, git.files_naming(self._folder.project, last_names))
        sources = {
            path: fingerprints.source(self._folder, path) or b""
            for path in islice(paths, _MAX_FILES_NAMING)
        }
        homes = (_homes(symbol, sources) for symbol in symbols)
        return [found[0] for found in homes if len(found) == 1]


def _may_anchor(path: str) -> bool:
    """Refuse the memory, which each save changes, and a file of secrets, which teammates lack."""
    is_memory = RELATIVE.replace(os.sep, "/") in path
    return not is_memory and not holds_secrets(path) and "#" not in path


def _homes(symbol: str, sources: dict[str, bytes]) -> list[tuple[str, str]]:
    """List the files that define a symbol, each with its name there. It may start with a module."""
    last_name = symbol.rpartition(".")[2].encode()
    paths = [path for path, data in sources.items() if last_name in data]
    if len(paths) > _MAX_FILES_PARSED:
        may_define = re.compile(_MAY_DEFINE.format(re.escape(last_name.decode())).encode())
        paths = [path for path in paths if may_define.search(sources[path])]
    if len(paths) > _MAX_FILES_PARSED:
        return []
    places = ((path, _without_module(symbol, path)) for path in paths)
    return [
        (path, name) for path, name in places if fingerprints.defines(path, sources[path], name)
    ]


def _without_module(symbol: str, path: str) -> str:
    """Drop the start of `app.screen.say_line`, if that names this file or its folders."""
    modules = path.rpartition(".")[0].split("/")
    *qualifiers, name = symbol.split(".")
    while qualifiers and qualifiers[0] in modules:
        del qualifiers[0]
    return ".".join([*qualifiers, name])


def _looks_like_code(name: str, text: str) -> bool:
    parts = name.split(".")
    if cites.is_path(name) or not all(part.isidentifier() for part in parts):
        return False
    is_marked = any(form in text for form in (f"`{name}`", f"{name}(", f"#{name}", f"::{name}"))
    is_class = name[0].isupper() and not text.startswith(name)
    return is_marked or is_class or any(map(cites.is_identifier, parts))


def _is_surely_code(name: str, text: str) -> bool:
    """Tell whether a name is worth a search of the whole project."""
    is_member = "." in name and name[0].isupper()
    is_marked = f"`{name}`" in text or f"{name}()" in text
    return is_member or is_marked or cites.is_identifier(name.rpartition(".")[2])
