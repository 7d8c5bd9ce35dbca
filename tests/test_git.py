from helpers import posix_only


@posix_only
def test_no_program_from_gits_settings_is_run(repo, memory):
    script = repo.put("../spy.sh", f"#!/bin/sh\ntouch '{repo.path}/../ran'\n")
    script.chmod(0o755)
    for setting in ("diff.external", "diff.spy.textconv", "diff.spy.command", "core.fsmonitor"):
        repo.git("config", setting, str(script))
    repo.put(".gitattributes", "*.py diff=spy\n")
    repo.put("a.py", "changed\n")
    assert "+changed" in memory.patch(memory.capture("why")[0].id)
    assert not (repo.path.parent / "ran").exists()


def test_a_repository_that_git_refuses_is_named(repo):
    refused = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}
    assert "safe.directory" in repo.cli("save", "Gotchas", "late_fee is slow", **refused)
    assert "safe.directory" in repo.run("doctor", **refused).stdout
    assert "safe.directory" not in repo.cli("doctor")
