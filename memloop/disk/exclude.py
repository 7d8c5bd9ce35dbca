"""Hide the personal files from git, with a marked block in `.git/info/exclude`.

Unlike a `.gitignore`, it holds on every branch, and `git stash -u` does not take it away.
"""

from __future__ import annotations

import os

from memloop.disk import fs, sync_copies
from memloop.disk.folder import RELATIVE, Folder
from memloop.model import files, layers
from memloop.model.layers import Place

_BEGIN = b"# memloop: begin (personal files)\n"
_END = b"# memloop: end\n"
_FOLDERS = [layer.prefix for layer in layers.ALL if layer.prefix and layer.place is Place.OWN]
_PERSONAL = (
    files.CONTEXT.name,
    *_FOLDERS,
    *(f"{folder.rstrip('/')}?*/" for folder in _FOLDERS),  # a sync tool's copy of one
    *sync_copies.PERSONAL_PATTERNS,
    f"*{fs.TEMP_SUFFIX}",
)


def keep(folder: Folder) -> bool:
    """Whether the rules are in place."""
    rules = _rules(folder)
    if not folder.checkout or not rules:
        return False
    path = os.path.join(folder.checkout.common_dir, "info", "exclude")
    try:
        current = fs.read_bytes(path) or b""
        present = current.splitlines()
        missing = b"".join(rule + b"\n" for rule in rules if rule not in present)
        if missing:
            fs.replace(os.path.realpath(path), _with_rules(current, missing))
    except OSError:
        return False
    return True


def _rules(folder: Folder) -> list[bytes]:
    place = "**/" + RELATIVE.replace(os.sep, "/")
    real = os.path.realpath(folder.personal)
    if folder.checkout and (folder.is_chosen or real != folder.personal):
        if not fs.is_within(folder.personal, folder.checkout.top):
            return []
        relative = os.path.relpath(real, folder.checkout.top).replace(os.sep, "/")
        place = "/" + _escaped(relative)
    copies = [os.path.basename(path) for file, path in folder.sync_copies() if file.is_personal]
    names = [*_PERSONAL, *(_escaped(name) for name in copies if name.isprintable())]
    return [os.fsencode(f"{place}/{name}") for name in names]


def _escaped(path: str) -> str:
    return "".join("\\" + char if char in "\\*?[" else char for char in path)


def _with_rules(current: bytes, rules: bytes) -> bytes:
    if _BEGIN in current:
        return current.replace(_BEGIN, _BEGIN + rules, 1)
    if current and not current.endswith(b"\n"):
        current += b"\n"
    return current + _BEGIN + rules + _END
