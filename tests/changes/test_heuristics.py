import pytest

from memloop.changes.heuristics import describe
from memloop.changes.snapshot import FileChange


@pytest.mark.parametrize(
    ("path", "type", "risks"),
    [
        ("hashtag.py", "feature", []),
        ("src/authors.py", "feature", []),
        ("requirements.txt", "chore", ["dependencies"]),
        ("a_test.go", "test", []),
        ("poetry.lock", "chore", ["dependencies"]),
        ("docs/auth.md", "docs", []),
        ("src/api/PaymentForm.tsx", "feature", ["payments", "API"]),
    ],
)
def test_type_and_risks_come_from_whole_words(path, type, risks):
    change = describe([FileChange("added", path)], "", "")
    assert (change.type, list(change.risks)) == (type, risks)


def test_the_summary_names_the_function_that_changed(repo, memory):
    code = "def first():\n    a = 1\n    b = 2\n    c = 3\n\ndef second():\n    return 1\n"
    repo.put("a.py", code)
    repo.commit()
    repo.put("a.py", code.replace("return 1", "return 2"))
    assert memory.capture("why")[0].to_dict()["summary"] == "update a.py, touching second"
