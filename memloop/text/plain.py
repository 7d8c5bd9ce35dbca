"""Decode, measure and shorten text, and make it safe to show to a model or a terminal."""

import re

from memloop.base import MemloopError

# `str.isprintable` rejects control and format characters, but lets these invisible ones through.
_INVISIBLE = frozenset(
    map(
        chr,
        [0x34F, 0x115F, 0x1160, 0x3164, 0xFFA0, *range(0xFE00, 0xFE10), *range(0xE0100, 0xE01F0)],
    )
)
# One of these is part of the spelling of a Persian or Indic word, and joins two emoji into one.
# Anywhere else, or in a run, it could only hide something.
_JOINERS = "\u200c\u200d"
_JOINABLE = r"[^\x00-\u05ff\s\u200c\u200d]"
_STRAY_JOINER = f"(?<!{_JOINABLE})[{_JOINERS}]|[{_JOINERS}](?!{_JOINABLE})"
_ESCAPE = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))"
_CONFLICT_MARKER = r"(?m)^[ \t]*(?:([<>|])\1{6}(?: .*)?|={7})$\n?"
_CODE_OR_COMMENT = r"(`[^`\n]{1,300}`)|<!--(?:(?!<!--)[\s\S])*?-->"
_FRAME_TAG = r"(?i)<(?=[\s/]{0,9}(?:project-memory|user-memory|system-reminder))"


_FENCE = r"(?m)^([ \t]*)(`{3,}|~{3,})"
_TABLE_RULE = r"(?m)^[ \t]*\|? *:?-+:? *\|[-:| ]*$"


def visible(text: str) -> str:
    """Remove terminal escapes, control characters and invisible characters."""
    if text.replace("\n", "").isprintable() and (text.isascii() or _INVISIBLE.isdisjoint(text)):
        return text
    from unicodedata import category

    text = re.sub(_ESCAPE, "", text.replace("\r\n", "\n"))
    swaps = {}
    for char in set(text) - {"\n", "\t", " ", *_JOINERS}:
        if category(char) in ("Zl", "Zp"):  # line and paragraph separators
            swaps[ord(char)] = " "
        elif char in _INVISIBLE or category(char) in ("Cc", "Cf", "Cs"):
            swaps[ord(char)] = ""
    return re.sub(_STRAY_JOINER, "", text.translate(swaps))


def for_model(text: str) -> str:
    """Reduce a text to what a person would see rendered, unable to close the frame around it."""
    text = visible(text)
    if "<!--" in text:
        text = re.sub(_CODE_OR_COMMENT, lambda found: found[1] or "", text)
    if any(sign * 7 in text for sign in "<=>|"):
        text = re.sub(_CONFLICT_MARKER, "", text)
    if "<" in text:
        text = re.sub(_FRAME_TAG, "&lt;", text)
    return text.strip()


def encodable(text: str) -> str:
    """Replace lone surrogates, which come from undecodable arguments and from JSON escapes."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


def one_line(text: str) -> str:
    return " ".join(text.split())


def as_said(text: str) -> str:
    """Reduce a text so that case, spacing and a final full stop make no difference."""
    return one_line(text).casefold().rstrip(".。")


def inline(text: str, limit: int) -> str:
    """Make stored text part of one line that a model or a terminal is shown."""
    return shorten(one_line(for_model(text)), limit)


def with_newlines(text: str) -> str:
    """Make every kind of line end LF."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def saved_like(old: str, text: str) -> str:
    """Give a file's new text the line ends and the byte order mark that its old text had."""
    mark = "\ufeff" if old.startswith("\ufeff") and not text.startswith("\ufeff") else ""
    return mark + (text.replace("\n", "\r\n") if "\r\n" in old else text)


def units(text: str) -> int:
    """Measure a text in UTF-16 units, as Claude Code does, without the byte order mark."""
    return len(text) if text.isascii() else len(text.encode("utf-16", "replace")) // 2 - 1


def shorten(text: str, limit: int) -> str:
    """Cut a text to `limit` UTF-16 units, ending in an ellipsis if anything was cut."""
    if units(text) <= limit:
        return text
    kept = text[:limit].encode("utf-16-le", "replace")[: max(limit - 1, 0) * 2]
    return kept.decode("utf-16-le", "ignore").rstrip() + "…"


def count(number: int, noun: str) -> str:
    """Write a number with its noun: `1 entry`, `2 entries`."""
    if number == 1:
        return f"1 {noun}"
    if noun.endswith("ry"):
        return f"{number:,} {noun[:-1]}ies"
    return f"{number:,} {noun}{'es' if noun.endswith('ch') else 's'}"


def decode(data: bytes, name: str) -> str:
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise MemloopError(f"{name}:{line}: not UTF-8; save the file as UTF-8") from None


def first_sentence(text: str) -> str:
    """Return a text up to its first full stop, paragraph or list. "e.g." ends nothing."""
    end = r"(?<=[.!?])(?<!\.\w\.)(?<!vs\.)\s|(?<=[。！？])|\n\s*(?:\n|[-*+] |\d+\. |```)"
    return one_line(re.split(end, text[:2000], maxsplit=1)[0])


def shorten_markdown(text: str, limit: int, ending: str) -> str:
    """Cut a text and add `ending`. Code is closed, and no row or command is cut in half."""
    room = limit - units(ending)
    cut = shorten(text.rstrip(), room)
    if "\n" not in cut:
        return f"{cut} {ending}"
    if table := re.search(_TABLE_RULE, text):
        is_in_its_header = text.rfind("\n", 0, table.start() - 1) < len(cut) <= table.end() + 1
        if is_in_its_header:
            return f"{text[: table.end()]}\n\n  … {ending}"
    whole_lines, _, last = cut.rpartition("\n")
    if closing := _open_fence(whole_lines):
        indent = closing[: len(closing) - len(closing.lstrip())]
        return f"{whole_lines}\n{indent}…\n{closing}\n{indent}{ending}"
    if last.lstrip().startswith(("|", "`", "~")):
        return f"{whole_lines}\n\n  … {ending}"
    return f"{cut} {ending}"


def _open_fence(text: str) -> str:
    """Return the line that would close the code block in which the text ends."""
    closing = ""
    for indent, fence in re.findall(_FENCE, text):
        if not closing:
            closing = indent + fence
        elif fence.startswith(closing.strip()):
            closing = ""
    return closing
