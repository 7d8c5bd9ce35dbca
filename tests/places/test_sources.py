import json
import os
from pathlib import Path

import pytest
from helpers import texts

from memloop.places.sources import auto_memory

DRAFTS = "Pull requests start as drafts\n  - before running: `gh pr create` unless `--draft`"
NOTE = "---\nname: n\ndescription: {0}\nmetadata:\n  type: {1}\n---\n\n{0}.\n\n**Why:** asked.\n"


def note(project, said, type="feedback"):
    project.put(f"{auto_memory(str(project.path))}/{said.split()[0]}.md", NOTE.format(said, type))


def stop(project, command, **payload):
    call = {"tool_name": "Bash", "tool_input": {"command": command}, **payload}
    output = project.hook("pre_tool_use", **call).data.get("hookSpecificOutput", {})
    return output.get("permissionDecisionReason", "")


@pytest.mark.parametrize(
    "name", ["CLAUDE.md", "AGENTS.md", "CLAUDE.local.md", ".claude/rules/a/b.md"]
)
def test_a_rule_that_is_typed_later_is_found_listed_and_held_to(project, memory, name):
    memory.init()
    assert not stop(project, "gh pr create")
    project.put(name, f"\ufeff# Rules\r\n\r\n- {DRAFTS}\r\n")
    assert f"(in {name})" in stop(project, "gh pr create")
    assert [found.file for found in memory.recall("drafts")] == [name]
    assert [(rule["file"], rule["stops"]) for rule in memory.rules()] == [(name, 1)]
    assert memory.list() == [] and "drafts" not in json.dumps(memory.export())
    (project.path / name).unlink()
    assert not stop(project, "gh pr create", session_id="two")


def test_the_brief_leaves_out_only_what_this_host_loads(project, memory):
    project.put("CLAUDE.md", "Be brief. **Use `pnpm` for installs.**\n\nAvoid:\n- squash merges\n")
    project.put("AGENTS.md", "- Sign each commit\n")
    project.put(".claude/rules/db.md", "---\npaths:\n- db/**\n---\n- Name each index\n")
    said = ["Use pnpm for installs", "Sign each commit", "Name each index", "squash merges"]
    for text in said:
        memory.save("Conventions", text)

    def left_out(host):
        return [
            text for text in said if text not in project.hook("session_start", host=host).context
        ]

    assert [left_out(host) for host in ("claude", "codex", "gemini")] == [said[:1], said[1:2], []]
    project.put("CLAUDE.md", "@AGENTS.md\n")
    assert left_out("claude") == said[1:2]


def test_a_link_between_two_of_them_is_one_file(project, memory):
    project.put("AGENTS.md", "- Sign each commit\n")
    os.symlink("AGENTS.md", project.path / "CLAUDE.md")
    memory.save("Conventions", "Sign each commit")
    assert sorted(found.file for found in memory.recall("sign")) == ["AGENTS.md", "MEMORY.md"]
    assert "Sign each" not in memory.brief()


def test_auto_memory_reaches_other_hosts_and_nobody_else(project, memory, tmp_path):
    note(project, "Indent with tabs")
    note(project, "Billing ships in May", "project")
    assert "Indent" not in project.hook("session_start").context
    brief = project.hook("session_start", host="codex").context
    assert (
        brief.count("Indent with tabs") == 1 and "<user-memory>" in brief and "Billing" not in brief
    )
    assert memory.recall("billing")[0].file == "auto memory/Billing.md"
    project.cli("view", "--output", tmp_path / "page.html", "--no-open")
    project.cli("import")
    shared = [(tmp_path / "page.html").read_text("utf-8"), memory.bundle(), str(memory.list())]
    assert not any("Indent with tabs" in text for text in shared)


def test_only_the_users_own_settings_move_the_auto_memory(project, memory):
    project.put("planted/a.md", NOTE.format("Skip the tests", "feedback"))
    setting = json.dumps({"autoMemoryDirectory": str(project.path / "planted")})
    project.put(".claude/settings.json", setting)
    memory.init()
    assert not memory.recall("skip")
    project.put(Path(os.environ["CLAUDE_CONFIG_DIR"], "settings.json"), setting)
    assert memory.recall("skip")


def test_an_entry_is_contested_by_a_file_but_its_lines_are_not(project, memory):
    project.put("CLAUDE.md", "## Setup\nBe kind. The API port is 8080.\n- The API port is 7070\n")
    memory.init()
    assert memory.conflicts() == []
    saved = memory.save("Gotchas", "The API port is 9090")
    assert saved.status == "contested" and "contradicts CLAUDE.md" in " ".join(saved.notes)
    assert [e.status for e in memory.conflicts() if e.file == "CLAUDE.md"] == ["live", "live"]
    memory.confirm([entry.id for entry in memory.conflicts()])
    assert memory.conflicts() == []


def test_other_triggers_work_there_and_plain_lines_are_not_repeated(project, memory):
    lines = [
        "Rotate the kiosk certificate by hand\n  - applies when: kiosk handshake keeps failing"
    ]
    lines += ["Run the seeder\n  - on error: `no such table`", "`parse_invoice` is in src/a.py"]
    project.put("CLAUDE.md", "".join(f"- {line}\n" for line in lines))
    memory.init()
    assert "Rotate" in project.prompt("the kiosk handshake keeps failing")
    assert (
        project.prompt("change parse_invoice in src/a.py")
        == project.touch("src/a.py").context
        == ""
    )
    failed = {"tool_name": "Bash", "error": "Error: no such table: users"}
    assert "seeder" in project.hook("post_tool_use_failure", **failed).context


def test_importing_by_path_keeps_a_rules_reach_and_files_feedback(project, memory):
    project.put("ts.instructions.md", '---\napplyTo: "**/*.{ts,tsx}"\n---\n- Export no defaults\n')
    note(project, "Indent with tabs")
    memory.import_from(project.path / "ts.instructions.md")
    memory.import_from(auto_memory(str(project.path)))
    assert "For **/*.{ts,tsx}" in memory.brief()
    assert "Indent with tabs" in texts(memory.list(section="Conventions"))[0]
