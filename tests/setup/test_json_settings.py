import json
import random
import re

import pytest

from memloop.setup.json_settings import changed, without_comments

SETTINGS = """// mine
{
  "url": "http://example.test/*x*/", // why
  "hooks": { /* none yet */
    "Other": []
  }
  // the end
}
"""


def test_geminis_comments_stay(project):
    path = project.put(".gemini/settings.json", SETTINGS)
    project.cli("setup", "gemini")
    assert "BeforeAgent" in json.loads(without_comments(path.read_text()))["hooks"]
    assert "Nothing to change" in project.cli("setup", "gemini")
    project.cli("setup", "gemini", "--remove")
    assert path.read_text().split() == SETTINGS.split()


@pytest.mark.parametrize("seed", range(4))
def test_any_change_keeps_every_comment(seed):
    chance = random.Random(seed)

    def value(depth):
        if depth and chance.random() < 0.7:
            inner = {key: value(depth - 1) for key in chance.sample("abc", chance.randint(0, 3))}
            return inner if chance.random() < 0.6 else list(inner.values())
        return chance.choice([1, "x", "//"])

    for _ in range(100):
        old, new = ({"a": value(3), chance.choice("bc"): value(2)} for _ in range(2))
        lines = json.dumps(old, indent=2).split("\n")
        text = "".join(line + chance.choice(["\n", " // c!\n", " /* c! */ "]) for line in lines)
        result = changed(text, new, "  ")
        assert json.loads(without_comments(result)) == new
        assert len(re.findall("c!", result)) == text.count("c!")
