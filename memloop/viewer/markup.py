"""An entry's Markdown as HTML that loads nothing and runs nothing."""

from __future__ import annotations

import re

import mistune

_LONGEST = 20_000  # characters; a longer text is shown as it is
_MAY_BE_MARKUP = re.compile(r"[*_`\[\n|~#>\\]|://")
_SAFE_LINK = re.compile(r"(?i)https?://|mailto:")


class _Renderer(mistune.HTMLRenderer):
    def link(self, text: str, url: str, title: str | None = None) -> str:
        """A path leads nowhere from this page, so it is only shown."""
        address = mistune.escape(url)
        if _SAFE_LINK.match(url):
            return f'<a href="{address}" rel="noreferrer" target="_blank">{text}</a>'
        return f"{text} (<code>{address}</code>)"

    def image(self, text: str, url: str, title: str | None = None) -> str:
        return self.link(f"image: {text}", url)

    def heading(self, text: str, level: int, **attrs: object) -> str:
        return f"<h4>{text}</h4>\n"


_markdown = mistune.create_markdown(
    renderer=_Renderer(escape=True), hard_wrap=True, plugins=["table", "strikethrough"]
)


def as_html(text: str) -> str:
    """Empty if the text is best shown as it is."""
    if len(text) > _LONGEST or not _MAY_BE_MARKUP.search(text):
        return ""
    try:
        return str(_markdown(text))
    except RecursionError:
        return ""
