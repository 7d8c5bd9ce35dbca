import textwrap

import pytest

from memloop.model.change import Change

CHANGE = Change(
    "fix",
    "seal the valve",
    "a reason that is long enough for a formatter to wrap the line",
    added=("src/__init__.py", "pages/[id].tsx", "a b.py"),
    renamed=("_old.py → new_name.py",),
    tests=("pytest -k a; echo | cat",),
)


@pytest.mark.parametrize("width", range(20, 90, 7))
def test_a_wrapped_record_keeps_its_fields(width):
    wrapped = textwrap.fill(CHANGE.text, width, break_long_words=False, break_on_hyphens=False)
    assert Change.parse(wrapped) == CHANGE


def test_a_path_that_looks_like_markup_is_written_as_code():
    assert "added: `src/__init__.py`; `pages/[id].tsx`; a b.py" in CHANGE.text


def test_paths_that_a_formatter_has_rewritten_are_read_as_they_were():
    change = Change.parse(r"fix: x | modified: src/**init**.py; pages/\_app.js")
    assert change.files == ["src/__init__.py", "pages/_app.js"]
