import random

import pytest
from markdown_it import MarkdownIt

from memloop.markdown.outline import outline
from memloop.markdown.splice import Edit, splice

BLOCKS = [
    "# Title", "## 🎯 Goals ##", "Underlined\n---", "plain words", "two\nlines  ", "- item", "* starred\n  wrapped",
    "1. first\n   - nested", "7) seventh", "- lazy\ncontinued",
    "-", "- a\n\n  second paragraph", "---", "> quote\nlazy",
    "```\n## not a heading\n- nor an item\n```", "    indented", "<!-- note -->", "| a | b |\n|---|---|",
    "- ```\n  open fence", "<details>\n- inside\n</details>", "\t- tabbed", " - indented once", "~~~\n```\n~~~",
]  # fmt: skip


def second_opinion(source):
    kinds = {"heading_open": "heading", "list_item_open": "item", "hr": "rule"}
    tokens = MarkdownIt().parse(source)
    top = (t for t in tokens if t.map and t.level == (t.type == "list_item_open") and not t.type.endswith("list_open"))
    return [(kinds.get(token.type, "prose"), token.map[0]) for token in top]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_blocks_are_where_markdown_it_finds_them(newline):
    chance = random.Random(1)
    for _ in range(1500):
        source = "intro\n\n" + "".join(chance.choice(BLOCKS) + chance.choice(["\n", "\n\n"]) for _ in range(5))
        source = source.replace("\n", newline)
        found = [(b.kind.replace("comment", "prose"), source.count("\n", 0, b.start)) for b in outline(source)]
        assert found == second_opinion(source), source


def test_front_matter_is_in_no_block_even_when_it_is_not_yaml():
    source = "---\nname: [broken\n# comment\n---\n## Real\n"
    assert [block.title for block in outline(source)] == ["Real"]


def test_an_opening_rule_is_not_front_matter():
    assert [block.kind for block in outline("---\n## One\n- a\n\n---\n")] == ["rule", "heading", "item", "rule"]


def test_nesting_of_any_depth_is_one_block():
    assert [block.kind for block in outline("> " * 50_000 + "a\n\n" + "- " * 50_000 + "b\n")] == ["prose", "item"]


def test_a_paragraph_may_go_on_in_any_number_of_indented_lines():
    assert len(outline("a\n" + "    a\n" * 200_000)) == 1


def test_splice_pads_only_as_much_as_it_must():
    source = "- a\n\n---\n"
    result = splice(source, [Edit(5, 5, "prose\n")], lambda text: outline(text)[-1].kind == "rule")
    assert result == "- a\n\n\nprose\n\n---\n"
    assert splice(source, [Edit(5, 5, "prose\n")], lambda text: False) is None
