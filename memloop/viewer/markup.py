"""Render people's Markdown as HTML in which nothing of theirs is a tag, and no path is markup."""

from __future__ import annotations

import re
from typing import Any

from mistune import BlockParser, HTMLRenderer, InlineParser, InlineState, Markdown
from mistune.plugins.table import table

_MOST_CHARS = 20_000
_SIGNS = '<span class="sign">{0}</span>{1}<span class="sign">{0}</span>'
_MAY_HAVE_MARKUP = re.compile(r"`|\*\*|~~~|\]\(http|^[#|]", re.M)
# mistune's own rules would also take `__init__.py` for bold, and `![](url)` for a picture to load.
_BOLD = r"(?<![\w*/.])\*\*(?P<bold_text>[\w`][^*\n]{0,300})(?<![\s/])\*\*(?![\w*/])"
_LINK = r"\[(?P<label>[^\[\]\n]{1,300})\]\((?P<address>https?://[^\s()]+)\)"


def as_html(text: str) -> str:
    """Return nothing for a text that is as well shown plain."""
    if len(text) > _MOST_CHARS or not _MAY_HAVE_MARKUP.search(text):
        return ""
    return str(_MARKDOWN(text))


class _WithSigns(HTMLRenderer):
    """An entry shows its signs faintly, since the model gets them. A reply hides them."""

    def codespan(self, text: str) -> str:
        return _SIGNS.format("`", super().codespan(text))

    def strong(self, text: str) -> str:
        return _SIGNS.format("**", super().strong(text))


def _bold(inline: InlineParser, found: re.Match[str], state: InlineState) -> int:
    state.append_token({"type": "strong", "children": inline(found["bold_text"], state.env)})
    return found.end()


def _link(inline: InlineParser, found: re.Match[str], state: InlineState) -> int:
    label: list[dict[str, Any]] = [{"type": "text", "raw": found["label"]}]
    state.append_token({"type": "link", "children": label, "attrs": {"url": found["address"]}})
    return found.end()


def _markdown() -> Markdown:
    block, inline = BlockParser(), InlineParser()
    block.rules = ["fenced_code", "atx_heading", "blank_line"]
    inline.rules = ["codespan"]
    inline.register("bold", _BOLD, _bold)
    inline.register("web_link", _LINK, _link)
    return Markdown(_WithSigns(escape=True), block, inline, [table])


_MARKDOWN = _markdown()
