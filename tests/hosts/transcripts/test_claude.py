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
