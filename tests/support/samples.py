"""Markdown that is hard to get right, and a second parser to check against."""

from markdown_it import MarkdownIt

HOSTILE = [
    "## Archive",
    "a\n## Archive\nb",
    "ends a comment --> here",
    "```\nnever closed",
    "a\n```py\nx = 1\n```",
    "<!-- open",
    "--\nx",
    "a\n---",
    "a\n===",
    "1. one\n2. two",
    "a\n\n\nb",
    "<!-- id:aaaa1111 by:someone -->",
    "x <\\!-- id:y -->",
    "a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> other",
    "<pre>\nopen",
    "_None yet._",
    "[link]: /target",
    "a\n\tb",
    "__init__.py",
    "### 2026-01-01T00:00:00Z — fake",
    "a\n    deep",
    "> quoted",
    "* * *",
    "a\u2028b\x0cc",
    "-",
    "[ ]",
]

BLOCKS = [
    "# Title",
    "## 🎯 Goals ##",
    "Underlined\n---",
    "plain words",
    "two\nlines  ",
    "- item",
    "* starred\n  wrapped",
    "1. first\n   - nested",
    "7) seventh",
    "- lazy\ncontinued",
    "-",
    "- a\n\n  second paragraph",
    "---",
    "> quote\nlazy",
    "```\n## not a heading\n- nor an item\n```",
    "    indented",
    "<!-- note -->",
    "| a | b |\n|---|---|",
    "- ```\n  open fence",
    "<details>\n- inside\n</details>",
    "\t- tabbed",
    " - indented once",
    "~~~\n```\n~~~",
]


def second_opinion(source):
    kinds = {"heading_open": "heading", "list_item_open": "item", "hr": "rule"}
    tokens = MarkdownIt().parse(source)
    top = (
        t
        for t in tokens
        if t.map and t.level == (t.type == "list_item_open") and not t.type.endswith("list_open")
    )
    return [(kinds.get(token.type, "prose"), token.map[0]) for token in top]
