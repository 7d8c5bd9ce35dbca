import random

import pytest
from samples import BLOCKS, second_opinion

from memloop.markdown.outline import outline


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_blocks_are_where_markdown_it_finds_them(newline):
    chance = random.Random(1)
    for _ in range(1500):
        source = "intro\n\n" + "".join(
            chance.choice(BLOCKS) + chance.choice(["\n", "\n\n"]) for _ in range(5)
        )
        source = source.replace("\n", newline)
        found = [
            (b.kind.replace("comment", "prose"), source.count("\n", 0, b.start))
            for b in outline(source)
        ]
        assert found == second_opinion(source), source


def test_front_matter_is_in_no_block_even_when_it_is_not_yaml():
    source = "---\nname: [broken\n# comment\n---\n## Real\n"
    assert [block.title for block in outline(source)] == ["Real"]


def test_an_opening_rule_is_not_front_matter():
    assert [block.kind for block in outline("---\n## One\n- a\n\n---\n")] == [
        "rule",
        "heading",
        "item",
        "rule",
    ]


def test_nesting_of_any_depth_is_one_block():
    assert [block.kind for block in outline("> " * 50_000 + "a\n\n" + "- " * 50_000 + "b\n")] == [
        "prose",
        "item",
    ]


def test_a_paragraph_may_go_on_in_any_number_of_indented_lines():
    assert len(outline("a\n" + "    a\n" * 200_000)) == 1
