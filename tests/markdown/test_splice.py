from memloop.markdown.outline import outline
from memloop.markdown.splice import Edit, splice


def test_splice_pads_only_as_much_as_it_must():
    source = "- a\n\n---\n"
    result = splice(source, [Edit(5, 5, "prose\n")], lambda text: outline(text)[-1].kind == "rule")
    assert result == "- a\n\n\nprose\n\n---\n"
    assert splice(source, [Edit(5, 5, "prose\n")], lambda text: False) is None
