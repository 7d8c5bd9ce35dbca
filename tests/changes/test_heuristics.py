import pytest

from memloop.changes.diff import FileChange
from memloop.changes.heuristics import describe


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
