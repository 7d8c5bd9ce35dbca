"""Find where a document's top-level blocks are. The tree is never rendered back to text."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from mistune import BlockParser, BlockState
from mistune.helpers import BLOCK_TAGS, PRE_TAGS

from memloop.markdown import containers
from memloop.markdown.splice import Edit, apply

_FRONT_MATTER = re.compile(
    r"---[ \t]*\n(?![ \t]*\n|#{2,6} |[-*+] )(?:.*\n)*?(?:---|\.\.\.)[ \t]*(?:\n|\Z)"
)
_CONFLICT_MARKER = re.compile(r"^(?:([<>|])\1{6}(?: .*)?|={7} ?)$", re.M)
_INDENTED = re.compile(r"(?: {4}| {0,3}\t)[ \t]*\S")
_KINDS = {
    "heading": "heading",
    "item": "item",
    "thematic_break": "rule",
    "definition": "definition",
}


class Block(NamedTuple):
    """Whole lines of the source. `kind` is heading, item, prose, comment, rule or definition."""

    kind: str
    start: int
    end: int
    level: int = 0
    title: str = ""


class _TopLevel(BlockParser):
    """mistune's block rules, noting each token's extent and never descending into a container."""

    def __init__(self) -> None:
        super().__init__()
        starts = self.compile_sc(
            ["thematic_break", "fenced_code", "atx_heading", "block_quote", "list"]
        )
        html = rf"^ {{0,3}}<(?:[!?]|/?(?i:{'|'.join(BLOCK_TAGS + PRE_TAGS)})(?:[\s>]|/>))"
        self._breaks = re.compile(f"{starts.pattern}|{html}", re.M)

    def tokens(self, source: str, start: int) -> list[dict[str, Any]]:
        state = BlockState()
        state.process(source)
        state.cursor = start
        rules = self.compile_sc()
        while (start := state.cursor) < state.cursor_max:
            last = state.tokens[-1] if state.tokens else {"type": ""}
            # mistune would match a whole run of indented lines for each that continues a paragraph.
            continues = last["type"] == "paragraph" and _INDENTED.match(source, start)
            found = None if continues else rules.match(source, start)
            end = self.parse_method(found, state) if found else None
            if not end:
                end = state.find_line_end()
                if last["type"] != "paragraph":
                    state.append_token({"type": "paragraph"})
            token = state.tokens[-1]
            token["text"] = ""  # mistune adds to it, but only positions are wanted
            token.setdefault("start", start)
            token["end"] = state.cursor = min(end, state.cursor_max)
        return state.tokens

    def parse_list(self, m: re.Match[str], state: BlockState) -> int:
        bullet = m["list_2"]
        may_interrupt = m["list_3"].strip() and (len(bullet) == 1 or int(bullet[:-1]) == 1)
        if not may_interrupt and (end := state.append_paragraph()):
            return end
        state.append_token({"type": "item"})
        return containers.item_end(
            state.src, m.start(), lambda at: self._breaks.match(state.src, at)
        )

    def parse_block_quote(self, m: re.Match[str], state: BlockState) -> int:
        state.append_token({"type": "quote"})
        return containers.quote_end(
            state.src, m.start(), lambda at: self._breaks.match(state.src, at)
        )

    def parse_atx_heading(self, m: re.Match[str], state: BlockState) -> int:
        # mistune's own trimming of closing hashes takes quadratic time on a run of spaces.
        title = m["atx_2"].strip()
        bare = title.rstrip("#")
        title = bare.rstrip() if bare[-1:] in ("", " ", "\t") else title
        state.append_token({"type": "heading", "title": title, "attrs": {"level": len(m["atx_1"])}})
        return m.end() + 1

    def parse_ref_link(self, m: re.Match[str], state: BlockState) -> int | None:
        continues = bool(state.tokens) and state.tokens[-1]["type"] == "paragraph"
        end = super().parse_ref_link(m, state)
        if end and not continues:
            state.append_token({"type": "definition"})
        return end


_PARSER = _TopLevel()


def outline(source: str) -> list[Block]:
    """List the top-level blocks, each list item on its own, without front matter or blanks."""
    # Masking keeps every offset: a space before the newline means nothing to block structure.
    # A no-break space after `-` or `#` is a slip of the keyboard, and is meant as a space.
    masked = (
        source.replace("\r\n", " \n")
        .replace("\r", "\n")
        .replace("-\xa0", "- ")
        .replace("#\xa0", "# ")
    )
    rules = [Edit(start, end, "_" * (end - start)) for start, end in conflict_markers(masked)]
    masked = apply(masked, rules)
    skip = 1 if masked.startswith("\ufeff") else 0
    masked = "\n" * skip + masked[skip:]
    front = _FRONT_MATTER.match(masked, skip)
    tokens = _PARSER.tokens(masked, front.end() if front else skip)
    blocks = (_block(masked, token) for token in tokens if token["type"] != "blank_line")
    return [block for block in blocks if block]


def conflict_markers(source: str) -> list[tuple[int, int]]:
    """Find the marker lines of unresolved conflicts. Outside one, `=======` is a heading's."""
    if "<<<<<<<" not in source and ">>>>>>>" not in source:
        return []
    spans, is_open = [], False
    for found in _CONFLICT_MARKER.finditer(source.replace("\r", " ")):
        if is_open or found[1] in ("<", ">"):
            spans.append(found.span())
            is_open = found[1] != ">"
    return spans


def without_conflict_markers(source: str) -> str:
    starts = [start for start, _ in conflict_markers(source)]
    return apply(source, [Edit(at, source.find("\n", at) + 1 or len(source)) for at in starts])


def _block(source: str, token: dict[str, Any]) -> Block | None:
    start = token["start"]
    text = source[start : token["end"]].rstrip(" \t\n")
    if not text:
        return None
    end = source.find("\n", start + len(text)) + 1 or len(source)
    kind = _KINDS.get(token["type"], "prose")
    if kind == "heading":
        title = token["title"] if "title" in token else " ".join(text.rpartition("\n")[0].split())
        return Block(kind, start, end, token["attrs"]["level"], title)
    if token["type"] == "block_html" and text.lstrip().startswith("<!--") and text.endswith("-->"):
        kind = "comment"
    return Block(kind, start, end)
