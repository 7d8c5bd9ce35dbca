"""The HTML comment that ends an entry: `<!-- id:k3f9x2ab at:2026-10-14T09:00:00Z by:"A B" -->`."""

from __future__ import annotations

import json
import re
from typing import Any

from memloop.model import ids
from memloop.model.entry import Entry
from memloop.model.fields import FIELDS
from memloop.model.files import FileRole
from memloop.text import plain

OPENING = "<!-- id:"
PATTERN = re.compile(rf"[ \t]?{OPENING}({ids.PATTERN})((?: [^<>\n]*)?) -->")
_PAIR = re.compile(r' ([a-z][a-z-]{0,30}):(?:("(?:[^"\\]|\\.)*")|([^\s"]+))')
_BARE = re.compile(r"[\w./:@#+=,-]+")
_LOOKALIKE = re.compile(r"<(\\*)!-- id:")
_NO_SECRET = re.compile(r"<!-- *no-secret *-->|<!-- id:[^<>\n]* no-secret:true ")
_FIELDS = {field.comment_key: field for field in FIELDS.values() if field.comment_key}


def write(entry: Entry) -> str:
    # The section is named wherever a merge could leave the entry under another's heading.
    names_section = entry.is_cold or entry.file.role is FileRole.NOTES
    pairs = []
    for key, field in _FIELDS.items():
        value = getattr(entry, field.name)
        if not field.is_default(value) and (names_section or field.name != "section"):
            pairs += [(key, word) for word in field.form.to_words(value)]
    pairs += entry.unknown
    written = "".join(f" {key}:{_quote(word)}" for key, word in pairs if word)
    return f"{OPENING}{entry.id}{written} -->"


def read(comment: re.Match[str]) -> Entry:
    """Read a comment as an entry. A value that makes no sense is kept as an unknown field."""
    values: dict[str, Any] = {}
    unknown = []
    for key, quoted, bare in _PAIR.findall(comment[2]):
        word = bare or _unquote(quoted)
        try:
            field = _FIELDS[key]
            so_far = values.get(field.name, field.form.default)
            values[field.name] = field.form.with_word(so_far, word)
        except (KeyError, ValueError):
            unknown.append((key, word))
    return Entry(id=comment[1], unknown=tuple(unknown), **values)


def says_no_secret(text: str) -> bool:
    """Tell whether an entry has the field, or the comment that a person types in its place."""
    return "no-secret" in text and _NO_SECRET.search(text) is not None


def escape(text: str) -> str:
    """Keep text that looks like such a comment from being read as one."""
    return _LOOKALIKE.sub(r"<\\\1!-- id:", text)


def unescape(text: str) -> str:
    if "!-- id:" not in text:
        return text
    return _LOOKALIKE.sub(lambda found: f"<{found[1][1:]}!-- id:", text)


def _quote(word: str) -> str:
    if _BARE.fullmatch(word) and "--" not in word:
        return word
    quoted = json.dumps(word, ensure_ascii=False)
    return quoted.replace("<", r"\u003c").replace(">", r"\u003e").replace("--", r"-\u002d")


def _unquote(quoted: str) -> str:
    try:
        return plain.encodable(json.loads(quoted))
    except ValueError:  # a backslash typed by hand
        return quoted[1:-1]
