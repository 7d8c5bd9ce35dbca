import pytest
from helpers import bullets


@pytest.mark.parametrize(
    ("line", "warning"),
    [
        ("on eror: `(errcheck)`", "write `on error:`"),
        ("before run: `make`", "write `before running:`"),
        ("applies when:", "lacks its text"),
        ("on error: `error`", "too common"),
        ("before running: `git`", "too common"),
    ],
)
def test_a_save_keeps_a_doubtful_trigger_and_warns(memory, line, warning):
    saved = memory.save("Gotchas", f"a fact\n- {line}")
    assert line in saved.text and warning in " ".join(saved.notes)


def test_good_triggers_and_other_labels_get_no_warning(memory):
    text = "a fact\n- on error: `(errcheck)`\n- reason: the linter\n- before running: `git push`"
    assert memory.save("Gotchas", text).notes == []


def test_a_trigger_that_is_not_indented_gets_a_warning(memory):
    saved = memory.save_batch(bullets("Gotchas", ["a fact", "on error: `EPIPE`"]))
    assert "indent it" in " ".join(saved.notes)


def test_doctor_warns_of_a_typed_one(project):
    project.write("MEMORY.md", bullets("Gotchas", ["a fact\n  - on errror: `EPIPE`"]))
    assert "write `on error:`" in project.cli("doctor")
