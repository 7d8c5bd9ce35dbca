"""Find a symbol's definition in Python, by its syntax tree."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Iterator
from functools import lru_cache

EXTENSIONS = ("py", "pyi")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def definitions(data: bytes, symbol: str) -> list[str] | None:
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
