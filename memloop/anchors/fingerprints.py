"""Fingerprint a file, or one function, class or key in it, or the lines that use a name."""

from __future__ import annotations

import os
from codecs import BOM_UTF8
from functools import lru_cache
from hashlib import sha256

from memloop.anchors import braces, lines, python_code
from memloop.model.anchor import LINES_WITH, Anchor
from memloop.places.folder import Folder

_MAX_BYTES = 4 * 2**20
_FOLDER = "folder"  # a folder's fingerprint, so that it is fresh for as long as it is there


def of_file(folder: Folder, path: str, symbol: str = "") -> str:
    """Return the fingerprint of a file or of a symbol in it; empty if that is not there."""
    if not symbol and os.path.isdir(os.path.join(folder.project, path)):
        return _FOLDER
    data = source(folder, path)
    return "" if data is None else of_code(path, data, symbol)


def of_code(path: str, data: bytes, symbol: str = "") -> str:
    """Fingerprint a symbol, or the file if symbols cannot be told; empty if it is gone."""
    if symbol:
        definitions = _definitions(path, data, symbol)
        if definitions:
            return _digest("\n".join(definitions).encode("utf-8", "replace"))
        if definitions is not None or symbol.rpartition(".")[2].encode() not in data:
            return ""
    return _digest(data.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n"))


def matches(path: str, data: bytes, anchor: Anchor) -> bool:
    """Tell whether code matches an anchor. A key may have the fingerprint of its whole file."""
    if anchor.fingerprint == of_code(path, data, anchor.symbol):
        return True
    return lines.has_keys(path) and anchor.fingerprint == of_code(path, data)


def defines(path: str, data: bytes, symbol: str) -> bool:
    return not lines.has_keys(path) and bool(_definitions(path, data, symbol))


def source(folder: Folder, path: str) -> bytes | None:
    """Read a project file, or only the start and size of a huge one; None if it is not there."""
    full = os.path.join(folder.project, path)
    if not os.path.isfile(full) or folder.relative(path) is None or not os.access(full, os.R_OK):
        return None
    with open(full, "rb") as file:
        data = file.read(_MAX_BYTES)
    if len(data) == _MAX_BYTES:
        data += str(os.path.getsize(full)).encode()
    return data


def _definitions(path: str, data: bytes, symbol: str) -> list[str] | None:
    """List the symbol's definitions, without layout; None if there is no telling."""
    if symbol.startswith(LINES_WITH):
        return lines.using(data.decode("utf-8", "replace"), symbol.removeprefix(LINES_WITH))
    if lines.has_keys(path):
        keys = _keys(data)
        return keys.get(symbol) or keys.get(symbol.rpartition(".")[2])
    extension = path.rpartition(".")[2].lower()
    if extension in python_code.EXTENSIONS:
        return python_code.definitions(data, symbol)
    if extension in braces.EXTENSIONS:
        return braces.definitions(data, extension, symbol)
    return None


@lru_cache(maxsize=8)
def _keys(data: bytes) -> dict[str, list[str]]:
    return lines.keys(data.decode("utf-8-sig", "replace"))


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:8]
