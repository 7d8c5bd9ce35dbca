"""Find a symbol's definition in a language with braces, without parsing it.

The search runs on a mask: the source with comments and literals blanked, at the same offsets.
"""

from __future__ import annotations

import re
from functools import lru_cache

EXTENSIONS = frozenset(
    "c cc cjs cpp cs cxx dart go h hpp java js jsx kt mjs mts php rs scala swift ts tsx zig".split()
)
Span = tuple[int, int]

_COMMENT = r"//[^\n]*|/\*(?:[^*]|\*(?!/))*(?:\*/|\Z)"
_STRING = r'"""[\s\S]*?"""|"(?:[^"\\\n]|\\[\s\S])*"|`(?:[^`\\]|\\[\s\S])*`'
_CHARACTER = r"'(?:[^'\\\n]|\\[^'\n]{1,9}|\\')'"
_SINGLE_QUOTED = r"'(?:[^'\\\n]|\\[\s\S])*'"
_REGEX = (
    r"(?:(?<=[(,=:!&|?\[])|(?<=return))[ ]?/(?![/*])(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+/"
)

# What comes before a name that is being defined, or is not.
_KEYWORD = re.compile(
    r"\b(?:function|class|interface|struct|enum|trait|impl|union|record|object|namespace|module|mod"
    r"|protocol|extension|type|fn|func|fun|def|const|let|var|val|static)\b"
    r"[ *]*(?:\([^()]*\) *|<[^<>]*> *|mut )?$"
)
_LOCAL_VARIABLE = re.compile(r"\s+(?:const|let|var|val) (?:mut )?")
_MODIFIERS_AND_TYPE = re.compile(r"(?:[\w<>\[\]]+ +){2,}")
_EXPRESSION = re.compile(
    r"\b(?:return|new|await|if|while|for|else|switch|match|in|case)\b|[=(,!&|?]|\.$"
)
_GENERICS_OR_ANNOTATION = re.compile(r"<.*>|@\w+\(.*?\)")

# What comes after it.
_VARIABLE_OF_THAT_TYPE = re.compile(r" +\*?\w+ *[,;)]")
_ASSIGNED_FUNCTION = re.compile(
    r"\s*(?::[^=;{}]*)?[=:]\s*(?:async\s*)?(?:function\b|class\b|(?:\([^()]*\)|\w+)[^=;]*=>)"
)
_BODY_AFTER_PARAMETERS = re.compile(r"(?:\s*:[^;]*?|[\w\s<>,.&*#\[\]-]*)\s*(?:\{|=>)")
_CONTINUES_LINE = re.compile(r"[{.?:|&+=]|(?:where|throws|extends|implements|const *\{)\b")

_BRACKET = re.compile(r"[(){}\[\]]")
_BRACKET_OR_END = re.compile(r"[({\[;\n)}\]]")


def definitions(data: bytes, extension: str, symbol: str) -> list[str] | None:
    """List the tokens of each definition; None for a macro, whose extent cannot be told."""
    code, mask = _without_comments(data, extension)
    names = re.split(r"\.|::|#", symbol)
    spans = [(0, len(mask))]
    for name in names:
        found = _spans(mask, name)
        if not found and not re.search(rf"\b{re.escape(name)}\b", mask):
            return []
        enclosed = [span for span in found if any(_encloses(outer, span) for outer in spans)]
        spans = enclosed or found  # Go and C++ define methods outside their type
    if not spans and len(names) == 1 and _is_macro(mask, symbol):
        return None
    return [_tokens(code[start:end]) for start, end in spans]


@lru_cache(maxsize=8)
def _without_comments(data: bytes, extension: str) -> tuple[str, str]:
    """Return the source with its comments blanked, and the mask."""
    literals = [_STRING, _CHARACTER]
    if "js" in extension or "ts" in extension:
        literals = [_STRING, _SINGLE_QUOTED, _REGEX]
    elif extension in ("php", "dart"):
        literals = [_STRING, _SINGLE_QUOTED]
    pattern = re.compile("|".join([f"(?P<comment>{_COMMENT})", *literals]))

    def blank_comment(found: re.Match[str]) -> str:
        return re.sub(".", " ", found[0]) if found["comment"] else found[0]

    def blank_either(found: re.Match[str]) -> str:
        return blank_comment(found) if found["comment"] else '"' * len(found[0])

    source = data.decode("utf-8", "replace").replace("\r\n", "\n")
    return pattern.sub(blank_comment, source), pattern.sub(blank_either, source)


def _tokens(code: str) -> str:
    return " ".join(re.findall(r"\w+|\S", code.rstrip().rstrip(",")))


def _encloses(outer: Span, inner: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def _is_macro(mask: str, name: str) -> bool:
    return re.search(rf"(?m)^[ \t]*#[ \t]*define {re.escape(name)}\b", mask) is not None


def _spans(mask: str, name: str) -> list[Span]:
    """Find a name's definitions. A local variable counts only if no function or type has it."""
    spans = []
    variables = []
    for found in re.finditer(rf"(?<![\w$]){re.escape(name)}(?![\w$])", mask):
        before = _statement_so_far(mask, found.start())
        if not _is_defined_here(before.lstrip(), mask, found.end()):
            continue
        end = _statement_end(mask, _after_generics(mask, found.end()))
        if _LOCAL_VARIABLE.fullmatch(before):
            variables.append((found.start() - len(before), end))
        else:
            spans.append((found.start() - len(before), end))
    return spans or variables


def _statement_so_far(mask: str, at: int) -> str:
    line_start = mask.rfind("\n", 0, at) + 1
    return re.split(r"[{};]", mask[max(line_start, at - 300) : at])[-1]


def _is_defined_here(before: str, mask: str, name_end: int) -> bool:
    after = mask[name_end : name_end + 200]
    if _KEYWORD.search(before):  # but not `import type X`, or `struct X *x;`
        return not before.startswith("import") and not _VARIABLE_OF_THAT_TYPE.match(after)
    if _ASSIGNED_FUNCTION.match(after):  # but not a parameter's default
        return not re.search(r"[(,]", before)
    if _MODIFIERS_AND_TYPE.fullmatch(before) and re.match(r" *=[^=]", after):
        return True  # a typed constant: `static final int LIMIT = 5;`
    if _EXPRESSION.search(_GENERICS_OR_ANNOTATION.sub("", before)):
        return False
    return _has_parameters_and_body(mask, _after_generics(mask, name_end))


def _has_parameters_and_body(mask: str, at: int) -> bool:
    opening = re.match(r"\s*\(", mask[at : at + 200])
    if not opening:
        return False
    closed = _after_closing(mask, at + opening.end() - 1)
    return _BODY_AFTER_PARAMETERS.match(mask[closed : closed + 300]) is not None


def _after_generics(mask: str, at: int) -> int:
    if not mask.startswith("<", at):
        return at
    depth = 0
    for found in re.finditer(r"<|(?<![=-])>", mask[at : at + 2000]):
        depth += 1 if found[0] == "<" else -1
        if depth == 0:
            return at + found.end()
    return at


def _statement_end(mask: str, at: int) -> int:
    """Find the end of a definition's body, or the semicolon or line end that closes it."""
    while found := _BRACKET_OR_END.search(mask, at):
        at = found.end()
        if found[0] in "({[":
            at = _after_closing(mask, found.start())
        elif found[0] != "\n":
            return found.start()
        elif not _continues(mask, at):
            return at
    return len(mask)


def _continues(mask: str, line_start: int) -> bool:
    previous = mask[max(line_start - 200, 0) : line_start].rstrip()
    following = mask[line_start : line_start + 400].lstrip()
    if previous.endswith(("}", "},")):
        return following.startswith((".", "|", "&"))
    is_left_open = previous.endswith((*"=,(|&+:?", "=>", "where"))
    return is_left_open or _CONTINUES_LINE.match(following) is not None


def _after_closing(mask: str, opening: int) -> int:
    depth = 0
    for found in _BRACKET.finditer(mask, opening):
        depth += 1 if found[0] in "({[" else -1
        if depth == 0:
            return found.end()
    return len(mask)
