"""Recognise the copy of a memory file that a sync tool makes when two machines have changed it.

Such a copy is no topic file. It is not read, nor shown to git, and `import` merges it.
"""

from __future__ import annotations

import os
import re

from memloop.disk import fs
from memloop.model import FIXED_NAMES, MemoryFile, Role, files
from memloop.places.checkout import is_tracked

_ORIGINALS = {
    file.name.removesuffix(".md"): file
    for file in (files.MEMORY, files.ARCHIVE, files.CHANGES, files.CONTEXT)
}
# What follows the original's name. Syncthing, Dropbox and Nextcloud say "conflict", with a date.
_CONFLICT = r"(?i) ?\(.*[ck]onfli.*\)|[._-](?:sync-)?conflict[-_]\d{4}.*"
_NUMBER = r" \d{1,2}| ?\(\d{1,2}\)"  # as iCloud and Google Drive add
# OneDrive adds the machine's name, as a person might add a topic, so the content has to tell.
_ANY_NAME = r"(?i)[- ._](?!.*(?:old|backup|bak|archive)).+"
_ID = rb"<!-- id:\S+"

# Git's patterns for copies of the personal file, an editor's too, before memloop has seen one.
PERSONAL_PATTERNS = tuple(
    pattern.format(files.CONTEXT.name.removesuffix(".md"))
    for pattern in (
        *("{}[ ._]*[CcKk]onfli*", "{} [0-9]*.md", "{}*(*[0-9]*).md", "{} *[Cc]opy*"),
        *("{}-DESKTOP-*", "{}-LAPTOP-*", "{}-*MacBook*", "*[ .~#]{}.md*", "{}.md?*"),
    )
)


def original_of(place: str, name: str) -> MemoryFile | None:
    """Return the file that this one is a sync tool's copy of, if it is one."""
    if not name.startswith(tuple(_ORIGINALS)) or name.removesuffix(".md") in _ORIGINALS:
        return None
    path = os.path.join(place, name)
    if not name.endswith(".md") or os.path.islink(path) or not os.path.isfile(path):
        return None
    stem = next(stem for stem in _ORIGINALS if name.startswith(stem))
    original, ending = _ORIGINALS[stem], name.removeprefix(stem).removesuffix(".md")
    return original if _is_copy(path, original, ending) else None


def _is_copy(path: str, original: MemoryFile, ending: str) -> bool:
    is_likely = re.fullmatch(f"{_CONFLICT}|{_NUMBER}", ending) or _is_alike(path, original, ending)
    # What someone has committed is a topic file, whatever its name.
    return bool(is_likely) and not is_tracked(path)


def _is_alike(path: str, original: MemoryFile, ending: str) -> bool:
    if original.is_shared and not re.fullmatch(_ANY_NAME, ending):
        return False
    data = fs.read_bytes(path) or b""
    if original is files.CONTEXT and f"\n## {FIXED_NAMES[Role.LOG]}".encode() in data:
        return True
    original_path = os.path.join(os.path.dirname(path), original.name)
    theirs = fs.read_bytes(original_path) if os.path.isfile(original_path) else b""
    ids, their_ids = set(re.findall(_ID, data)), set(re.findall(_ID, theirs or b""))
    return bool(ids & their_ids) and len(ids & their_ids) >= len(their_ids) / 2
