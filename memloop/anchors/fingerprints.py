"""Fingerprint a file, or one function, class or key in it, or the lines that use a name."""

from __future__ import annotations

import ast
import os
import warnings
from codecs import BOM_UTF8
from collections.abc import Iterator
from functools import lru_cache
from hashlib import sha256

from memloop.anchors import braces, lines
from memloop.model import Anchor
from memloop.model.anchor import LINES_WITH
from memloop.places import Folder

_MAX_BYTES = 4 * 2**20
_FOLDER = "folder"  # a folder's fingerprint, so that it is fresh for as long as it is there
_PYTHON = ("py", "pyi")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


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
    if extension in _PYTHON:
        return _python_definitions(data, symbol)
    if extension in braces.EXTENSIONS:
        return braces.definitions(data, extension, symbol)
    return None


@lru_cache(maxsize=8)
def _keys(data: bytes) -> dict[str, list[str]]:
    return lines.keys(data.decode("utf-8-sig", "replace"))


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:8]


def _python_definitions(data: bytes, symbol: str) -> list[str] | None:
    """List a symbol's definitions; None if this Python cannot parse the file."""
    table = _table(data)
    if table is None:
        return None
    exact = [node for name, node in table if name == symbol]
    nested = [node for name, node in table if name.endswith("." + symbol)]
    return [_dump(node) for node in exact or nested]


@lru_cache(maxsize=8)
def _table(data: bytes) -> list[tuple[str, ast.AST]] | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return list(_named_nodes(ast.parse(data), ""))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _named_nodes(parent: ast.AST, prefix: str) -> Iterator[tuple[str, ast.AST]]:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, _DEFINITIONS):
            yield prefix + node.name, node
            yield from _named_nodes(node, f"{prefix}{node.name}.")
        elif isinstance(node, (ast.Assign, ast.AnnAssign)):
            if isinstance(parent, (ast.Module, ast.ClassDef)):
                for name in _assigned_names(node):
                    yield prefix + name, node
        elif not isinstance(node, ast.expr):
            yield from _named_nodes(node, prefix)


def _assigned_names(node: ast.Assign | ast.AnnAssign) -> list[str]:
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    return [target.id for target in targets if isinstance(target, ast.Name)]


def _dump(root: ast.AST) -> str:
    """Write a tree as `ast.dump` does, but the same on every Python, without empty fields."""
    parts = []
    pending = [("", root)]
    while pending:
        field, node = pending.pop()
        parts.append(f"{field}={type(node).__name__}")
        for name, value in ast.iter_fields(node):
            if name in ("ctx", "kind") or value in (None, []):
                continue
            items = value if isinstance(value, list) else [value]
            pending += [(name, item) for item in items if isinstance(item, ast.AST)]
            leaves = [... if isinstance(item, ast.AST) else item for item in items]
            parts.append(name + ascii(leaves))
    return " ".join(parts)
