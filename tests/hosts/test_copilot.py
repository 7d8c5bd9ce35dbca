"""What `memloop setup` writes, read by the real GitHub Copilot CLI."""

from helpers import texts
from real_host import RealHost, install


def tool(name, /, **fields):
    return {"tool": name, "input": fields}


def test_the_brief_notes_and_tools_arrive_once(prepared, project, memory, tmp_path):
    path = project.put("fees.py", "x = 1\n")
    notes = ["fees.py rounds down", "cannot access ledger.lock: run the seeder"]
    memory.archive([memory.save("Gotchas", note).id for note in notes])
    memory.save("Conventions", "ask Ops first\n- before running: `touch`")
    for name in ("AGENTS.md", "CLAUDE.md", "GEMINI.md"):
        project.put(name, f"- {memory.save('Conventions', f'a rule of {name[:6]}').text}\n")
    prepared("copilot")
    prepared("claude")  # it runs those hooks too
    copilot = RealHost(
        install("@github/copilot@1.0.102", "@github/copilot-linux-*64/copilot"),
        tmp_path / "home",
        project.path,
        COPILOT_PROVIDER_TYPE="anthropic",
        COPILOT_PROVIDER_BASE_URL="{url}",
        COPILOT_PROVIDER_API_KEY="dummy",
        COPILOT_MODEL="claude-sonnet-4.5",
        COPILOT_OFFLINE="true",
        COPILOT_ALLOW_ALL="true",
    )
    steps = [
        tool("view", path=str(path)),
        tool("bash", command="echo is $COPILOT_CLI; ls ledger.lock", description="look"),
        tool("memloop-save", section="Decisions", text="2026-01-01 | by MCP"),
        tool("task", agent_type="explore", prompt="subtask", description="look", name="look"),
        "the subtask is done",
        *(tool("bash", command=f"touch {name}", description="make") for name in "ab"),
    ]
    turn = copilot.run("-p", "hello", "--allow-all", steps=steps)
    assert turn.sent(0).count("] the newest") == 1
    assert turn.sent(0).count("a rule of") == 3 and "is 1" in turn.sent(2)
    assert [sum(note in turn.sent(n) for note in notes) for n in range(3)] == [0, 1, 2]
    assert texts(memory.list(section="Decisions")) == ["2026-01-01 | by MCP"]
    assert "subtask" in turn.sent(4) and "the newest" in turn.sent(4)
    assert [(project.path / name).exists() for name in "ab"] == [False, True]


def test_a_patch_brings_the_notes_on_its_files(project, memory):
    project.put("fees.py", "x = 1\n")
    memory.archive(memory.save("Gotchas", "fees.py rounds down").id)
    patch = "*** Begin Patch\n*** Update File: fees.py\n@@\n-x = 1\n+x = 2\n*** End Patch\n"
    reply = project.hook("post_tool_use", host="copilot", toolName="apply_patch", toolArgs=patch)
    assert "rounds down" in str(reply.data)
