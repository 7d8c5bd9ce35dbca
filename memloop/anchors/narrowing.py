"""Choose the part of a file that an entry is about, when it names none of the file's symbols."""

from __future__ import annotations

import re

from memloop.anchors import fingerprints, lines
from memloop.model.anchor import LINES_WITH, Anchor
from memloop.text import cites, words

_MOST_PARTS = 3
_MOST_USES = 6  # a name on more lines than this is all over the file
# An entry that says to change or run something stays true when that changes.
_TO_CHANGE = (
    r"(?i)\b(?:bump|update|add|edit|touch|regenerate|run|register|list|record|see|commit|raise)\b"
    r"(?: +[^\s,;:|→]+){{0,7}}? +[`'\"(]?(?:\S*/)?{}"
)


def anchors_in(path: str, data: bytes, text: str) -> list[Anchor]:
    """Its keys, or the lines that use a name; or else the whole of it."""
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
    named = {name: keys[name] for name in names if name in keys and name not in words.STOP_WORDS}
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
    return bool(set.intersection(*pieces) - words.STOP_WORDS)
