import json
import sys

from helpers import ROOT


def test_stop_warns_once_and_counts_characters_of_content(project):
    project.write("MEMORY.md", "- " + "漢" * 7000 + f"\n<!-- {'x' * 9000} -->\n")
    assert project.hook("stop").data == {}
    before = project.write("MEMORY.md", "- " + "漢" * 8100 + "\n").read_bytes()
    replies = [project.hook("stop").data for _ in range(10)]
    assert [list(reply) for reply in replies] == [["systemMessage"]] + [[]] * 9
    assert (project.folder / "MEMORY.md").read_bytes() == before
    assert "/compress" in replies[0]["systemMessage"]


def test_a_later_session_does_not_plan_a_compression_for_a_size_that_it_was_warned_of(project):
    project.write("MEMORY.md", "- " + "word " * 1700 + "\n")
    script = [sys.executable, "-X", "importtime", ROOT / "hooks/stop.py"]
    for session, is_planned in [("one", True), ("two", False)]:
        payload = json.dumps({"session_id": session, "cwd": str(project.path)})
        assert ("mistune" in project.run(program=script, stdin=payload).stderr) == is_planned
