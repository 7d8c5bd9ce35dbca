import pytest
from transcripts import Transcript, said


def test_what_is_kept_and_what_is_not(project, memory):
    session = Transcript(project, "a")
    session.prompt("<system-reminder>NO</system-reminder>fix <b>it</b>")
    session.add("user", "NO", isMeta=True).add("user", "NO", isSidechain=True)
    session.add("attachment", attachment={"type": "hook_additional_context", "content": ["NO"]})
    session.add("attachment", attachment={"type": "queued_command", "prompt": "mid-turn"})
    session.add("assistant", [{"type": "thinking", "thinking": "NO"}])
    session.ran("cat log | tail", "error: NO").ran("grep -q x y", "Exit code 1", failed=True)
    session.ran("pytest | tail", "NO\nE   KeyError: 'port'\nNO")
    session.ran("git commit -am x", "[main 1a2b3c4] Fix the port\n NO files changed")
    session.rejected("rm -r NO", "keep the folder")
    session.prompt("[Request interrupted by user]")
    session.call("ExitPlanMode").result("NO", toolUseResult={"plan": "1. Change it"})
    session.prompt("<command-name>/context</command-name><command-args></command-args>")
    session.prompt("<local-command-stdout>NO</local-command-stdout>")
    session.prompt("<bash-input>ls</bash-input>").prompt("<bash-stdout>NO</bash-stdout>")
    session.add("user", "Summary:\nso far", isCompactSummary=True)
    session.call("Edit", file_path=str(project.path / "failed.py")).result("NO", failed=True)
    session.call("Write", file_path="/elsewhere/plan.md").result("NO").edited("a.py")
    session.add("something-new", "NO").add("user", 7).add("assistant", [None]).raw("[]\n{torn\n")
    session.raw(session.line("assistant", "glued").strip() + session.line("assistant", "together"))
    session.stop()
    assert said(memory, "a") == [
        ("prompt", "fix <b>it</b>"),
        ("prompt", "mid-turn"),
        ("failure", "$ pytest | tail\nE   KeyError: 'port'"),
        ("commit", "1a2b3c4 Fix the port"),
        ("prompt", "keep the folder"),
        ("plan", "1. Change it"),
        ("prompt", "!ls"),
        ("summary", "so far"),
        ("reply", "glued"),
        ("reply", "together"),
    ]
    assert memory.history()[0]["files"] == ["a.py"]


def linked(session, id, parent, text):
    session.add("user", text, uuid=id, parentUuid=parent)
    return session.add("assistant", f"Answer to {text}", uuid=f"{id}r", parentUuid=id)


@pytest.mark.parametrize("is_live", [True, False])
@pytest.mark.parametrize(("parent", "kept"), [("1r", ["one", "three"]), (None, ["three"])])
def test_a_rewound_turn_is_left_out(project, memory, is_live, parent, kept):
    session = Transcript(project, "a")
    for turn in [("1", None, "one"), ("2", "1r", "two"), ("3", parent, "three")]:
        linked(session, *turn)
        if is_live:
            session.stop()
    memory.history_import()
    assert [text for kind, text in said(memory, "a") if kind == "prompt"] == kept
    assert "two" not in str(said(memory, "a"))


def test_the_words_beside_huge_images_are_kept(project, memory):
    image = {"type": "image", "source": {"data": "QUJD" * 1_200_000}}
    Transcript(project, "a").add("user", [image, image, {"type": "text", "text": "why cut off?"}])
    memory.history_import()
    assert said(memory, "a") == [("prompt", "why cut off?")]


def test_a_windows_transcript_has_paths_from_the_projects_top(project, memory):
    session = Transcript(project, "a", cwd="C:\\code\\tides").work("clock")
    session.call("Edit", file_path="c:\\code\\tides\\src\\clock.py").result("ok")
    memory.history_import(session.path)
    assert memory.history()[0]["files"] == ["src/clock.py"]


def test_import_counts_the_subagents_that_it_passes_over(project, memory):
    Transcript(project, "agent-1").add("user", "look around", isSidechain=True)
    assert list(memory.history_import()["skipped"].values()) == [1]
