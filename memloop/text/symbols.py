"""Fingerprint a file, or one function or class in it."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterator
from functools import lru_cache
from hashlib import sha256

_BRACE_LANGUAGES = frozenset(
    "c cc cjs cpp cs cxx dart go h hpp java js jsx kt mjs mts php rs scala swift ts tsx zig".split()
)
_COMMENT = r"//[^\n]*|/\*(?:[^*]|\*(?!/))*(?:\*/|\Z)"
_STRING = r'"""[\s\S]*?"""|"(?:[^"\\\n]|\\[\s\S])*"|`(?:[^`\\]|\\[\s\S])*`'
_CHARACTER = r"'(?:[^'\\\n]|\\[^'\n]{1,9}|\\')'"
_SCRIPT_STRING = r"'(?:[^'\\\n]|\\[\s\S])*'"
_REGEX = r"(?:(?<=[(,=:!&|?\[])|(?<=return))[ ]?/(?![/*])(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+/"
_DECLARES = (
    "function|class|interface|struct|enum|trait|impl|union|record|object|namespace|module|mod|protocol"
    "|extension|type|fn|func|fun|def|const|let|var|val|static"
)
_NOT_A_DEFINITION = re.compile(r"(?:\b(?:return|new|await|if|while|for|else|switch|match|in|case)\b|[=(,!&|?]|\.$)")
_Definition = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def fingerprint(path: str, data: bytes, symbol: str = "") -> str:
    """Empty if the symbol is not there. Where symbols cannot be told apart, the whole file stands in."""
    code = _definitions(path, data, symbol) if symbol else None
    if code is None:
        if symbol and symbol.rpartition(".")[2].encode() not in data:
            return ""
        return _short(data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n"))
    return _short("\n".join(code).encode("utf-8", "replace")) if code else ""


def defines(path: str, data: bytes, symbol: str) -> bool:
    return bool(_definitions(path, data, symbol))


def _definitions(path: str, data: bytes, symbol: str) -> list[str] | None:
    extension = path.rpartition(".")[2].lower()
    if extension in ("py", "pyi"):
        table = _python_table(data)
        if table is None:
            return None
        exact = [node for name, node in table if name == symbol]
        return [_dump(n) for n in exact or [node for name, node in table if name.endswith("." + symbol)]]
    if extension in _BRACE_LANGUAGES:
        return _braced(*_masked(data, extension), re.split(r"\.|::|#", symbol))
    return None


@lru_cache(maxsize=8)
def _python_table(data: bytes) -> list[tuple[str, ast.AST]] | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return list(_python_names(ast.parse(data), ""))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _python_names(parent: ast.AST, prefix: str) -> Iterator[tuple[str, ast.AST]]:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, _Definition):
            yield prefix + node.name, node
            yield from _python_names(node, f"{prefix}{node.name}.")
        elif isinstance(node, (ast.Assign, ast.AnnAssign)):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            if isinstance(parent, (ast.Module, ast.ClassDef)):
                yield from ((prefix + name.id, node) for name in targets if isinstance(name, ast.Name))
        elif not isinstance(node, ast.expr):
            yield from _python_names(node, prefix)


def _dump(root: ast.AST) -> str:
    """Like `ast.dump`, but the same on every Python: fields that a version added are empty, and left out."""
    parts, pending = [], [("", root)]
    while pending:
        field, node = pending.pop()
        children = [(name, value) for name, value in ast.iter_fields(node) if name not in ("ctx", "kind")]
        parts.append(f"{field}={type(node).__name__}")
        for name, value in children:
            items = value if isinstance(value, list) else [value]
            pending += [(name, item) for item in items if isinstance(item, ast.AST)]
            if value not in (None, []):
                parts.append(name + ascii([... if isinstance(item, ast.AST) else item for item in items]))
    return " ".join(parts)


@lru_cache(maxsize=8)
def _masked(data: bytes, extension: str) -> tuple[str, str]:
    """The source without comments, and the same with literals blanked too, at the same offsets."""
    is_script = "js" in extension or "ts" in extension
    quotes = _SCRIPT_STRING if is_script or extension in ("php", "dart") else _CHARACTER
    pattern = re.compile(f"({_COMMENT})|{_STRING}|{quotes}" + (f"|{_REGEX}" if is_script else ""))
    source = data.decode("utf-8", "replace").replace("\r\n", "\n")
    code = pattern.sub(lambda found: re.sub(".", " ", found[0]) if found[1] else found[0], source)
    return code, pattern.sub(lambda found: re.sub(".", " ", found[0]) if found[1] else '"' * len(found[0]), source)


def _braced(code: str, mask: str, path: list[str]) -> list[str] | None:
    """Every definition of the last name, inside those of the outer names where they enclose it."""
    spans = [(0, len(mask))]
    for name in path:
        found = _spans(mask, name)
        if not found and not re.search(rf"\b{re.escape(name)}\b", mask):
            return []
        inner = [(a, b) for a, b in found if any(start <= a and b <= end for start, end in spans)]
        spans = inner or found  # Go and C++ define methods outside their type
    if not spans:
        return None if len(path) == 1 and _is_macro(mask, path[0]) else []
    return [" ".join(re.findall(r"\w+|\S", code[start:end].rstrip().rstrip(","))) for start, end in spans]


def _is_macro(mask: str, name: str) -> bool:
    return re.search(rf"(?m)^[ \t]*#[ \t]*define {re.escape(name)}\b", mask) is not None


def _spans(mask: str, name: str) -> list[tuple[int, int]]:
    """A local variable of the same name does not count where there is a function or a type."""
    spans: list[tuple[int, int]] = []
    variables: list[tuple[int, int]] = []
    for found in re.finditer(rf"(?<![\w$]){re.escape(name)}(?![\w$])", mask):
        line = mask.rfind("\n", 0, found.start()) + 1
        before = re.split(r"[{};]", mask[max(line, found.start() - 300) : found.start()])[-1]
        if _starts_definition(before.lstrip(), mask, found.end()):
            end = _statement_end(mask, _after_generics(mask, found.end()))
            is_local = re.fullmatch(r"\s+(?:const|let|var|val) (?:mut )?", before)
            (variables if is_local else spans).append((found.start() - len(before), end))
    return spans or variables


def _after_generics(mask: str, at: int) -> int:
    depth = 0
    for found in re.finditer(r"<|(?<![=-])>", mask[at : at + 2000]) if mask.startswith("<", at) else []:
        depth += 1 if found[0] == "<" else -1
        if depth == 0:
            return at + found.end()
    return at


def _starts_definition(before: str, mask: str, at: int) -> bool:
    after = mask[at : at + 200]
    if re.search(rf"\b(?:{_DECLARES})\b[ *]*(?:\([^()]*\) *|<[^<>]*> *|mut )?$", before):
        return not before.startswith("import") and not re.match(r" +\*?\w+ *[,;)]", after)
    if re.match(r"\s*(?::[^=;{}]*)?[=:]\s*(?:async\s*)?(?:function\b|class\b|(?:\([^()]*\)|\w+)[^=;]*=>)", after):
        return not re.search(r"[(,]", before)
    if re.fullmatch(r"(?:[\w<>\[\]]+ +){2,}", before) and re.match(r" *=[^=]", after):
        return True  # a typed constant: `static final int LIMIT = 5;`
    at = _after_generics(mask, at)
    opening = re.match(r"\s*\(", mask[at : at + 200])
    if not opening or _NOT_A_DEFINITION.search(re.sub(r"<.*>|@\w+\(.*?\)", "", before)):
        return False
    close = _closing(mask, at + opening.end() - 1)
    return re.match(r"(?:\s*:[^;]*?|[\w\s<>,.&*#\[\]-]*)\s*(?:\{|=>)", mask[close : close + 300]) is not None


def _statement_end(mask: str, at: int) -> int:
    """After a definition's body, or the semicolon or line end that closes it."""
    while found := re.compile(r"[({\[;\n)}\]]").search(mask, at):
        at = found.end()
        if found[0] in "({[":
            at = _closing(mask, found.start())
        elif found[0] != "\n":
            return found.start()
        elif not _continues(mask, at):
            return at
    return len(mask)


def _continues(mask: str, line: int) -> bool:
    previous, following = mask[max(line - 200, 0) : line].rstrip(), mask[line : line + 400].lstrip()
    if previous.endswith(("}", "},")):
        return following.startswith((".", "|", "&"))
    joined = re.match(r"[{.?:|&+=]|(?:where|throws|extends|implements|const *\{)\b", following)
    return bool(joined) or previous.endswith((*"=,(|&+:?", "=>", "where"))


def _closing(mask: str, opening: int) -> int:
    depth = 0
    for found in re.compile(r"[(){}\[\]]").finditer(mask, opening):
        depth += 1 if found[0] in "({[" else -1
        if depth == 0:
            return found.end()
    return len(mask)


def _short(data: bytes) -> str:
    return sha256(data).hexdigest()[:8]
