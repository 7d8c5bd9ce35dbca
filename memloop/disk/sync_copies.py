"""Recognise the copy of a memory file that a sync tool makes when two machines have changed it.

Such a copy is no topic file. It is not read, and `doctor --fix` merges it into its original.
"""

from __future__ import annotations

import os
import re

from memloop.disk import fs
from memloop.model import files
from memloop.model.files import MemoryFile
from memloop.model.sections import FIXED_NAMES, Role

_ORIGINALS = {
    file.name.removesuffix(".md"): file
    for file in (files.MEMORY, files.ARCHIVE, files.CHANGES, files.CONTEXT)
}
# Syncthing, Dropbox, Nextcloud and their like say "conflict". iCloud and Google Drive add a number.
_SURE = r"(?i)[ ._].*[ck]onfli[ck]?t.*| \d{1,2}| ?\(.+\)"
# OneDrive adds the machine's name, as a person might add a topic, so the content has to tell.
_POSSIBLE = r"(?i)[- ._](?!.*(?:old|backup|bak|archive)).+"
_ID = rb"<!-- id:\S+"

# The personal file's copies, as git's patterns, for the time before memloop has seen one.
PERSONAL_PATTERNS = tuple(
    files.CONTEXT.name.replace(".md", ending)
    for ending in ("[ ._]*[Cc]onflict*", " [0-9]*.md", "*(*).md", ".md[.~]*")
)


def original_of(place: str, name: str) -> MemoryFile | None:
    """Return the file that this one is a sync tool's copy of, if it is one."""
    if not name.startswith(tuple(_ORIGINALS)) or name.removesuffix(".md") in _ORIGINALS:
        return None
    stem = next(stem for stem in _ORIGINALS if name.startswith(stem))
    ending = name.removeprefix(stem).removesuffix(".md")
    path, original = os.path.join(place, name), _ORIGINALS[stem]
    if not name.endswith(".md") or os.path.islink(path) or not os.path.isfile(path):
        return None
    if re.fullmatch(_SURE, ending):
        return original
    if original is files.CONTEXT:
        heading = f"\n## {FIXED_NAMES[Role.LOG]}".encode()
        if heading in (fs.read_bytes(path) or b""):
            return original
    elif not re.fullmatch(_POSSIBLE, ending):
        return None
    return original if _ids(path) & _ids(os.path.join(place, original.name)) else None


def _ids(path: str) -> set[bytes]:
    return set(re.findall(_ID, fs.read_bytes(path) or b"")) if os.path.isfile(path) else set()
