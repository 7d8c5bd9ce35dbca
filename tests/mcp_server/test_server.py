import asyncio
import json
import os
import re
import shutil
import subprocess

import pytest
from helpers import MEMLOOP, ROOT, texts

mcp = pytest.importorskip("mcp", reason="the mcp extra needs Python 3.11 or later")


def session(work, *arguments, cwd=ROOT, program=MEMLOOP):
    async def connect():
        server = mcp.StdioServerParameters(
            command=program[0],
            args=[*program[1:], *map(str, arguments)],
            cwd=cwd,
            env=dict(os.environ),
        )
        async with mcp.Client(server) as client:

            async def call(tool, fails=False, **given):
                result = await client.call_tool(tool, given)
                assert result.is_error == fails, result.content[0].text
                return result.content[0].text

            return await work(client, call)

    return asyncio.run(connect())


def first_id(text):
    return re.search(r"\b[a-z]\d[a-z\d]{6}\b", text)[0]


def test_the_tool_list_is_small_and_marks_what_only_reads(project):
    async def work(client, _):
        return (await client.list_tools()).tools

    tools = session(work, "serve", "-C", project.path)
    assert len(json.dumps([tool.model_dump(mode="json") for tool in tools])) < 12_000
    assert {tool.name for tool in tools if tool.annotations.read_only_hint} == {
        "brief",
        "recall",
        "show",
        "review",
        "bundle",
        "history",
        "changes",
        "rules",
    }
    assert not {"export", "import", "purge"} & {tool.name for tool in tools}


def test_tools_write_beside_a_cli_that_is_writing(project, memory):
    async def work(_, call):
        writers = [
            subprocess.Popen([*MEMLOOP, "checkpoint", f"cli {n}"], cwd=project.path)
            for n in range(6)
        ]
        await asyncio.gather(*(call("checkpoint", title=f"mcp {n}") for n in range(6)))
        assert [writer.wait() for writer in writers] == [0] * 6

    session(work, "serve", "-C", project.path)
    assert len(memory.list(section="Checkpoint Log")) == 12


def test_a_dispute_is_settled_and_undone_through_the_tools(project, memory):
    async def work(_, call):
        one, other = [
            first_id(await call("save", section="Gotchas", text=f"API port is {port}"))
            for port in (80, 90)
        ]
        assert "against" in await call("review")
        assert "contested" in await call("show", id=one, view="related")
        merged = first_id(await call("revise", action="merge", ids=[one, other], text="two ports"))
        assert one in await call("show", id=merged, view="trace")
        await call("revise", action="retract", ids=[merged], text="wrong")
        await call("undo")
        return [await call("brief"), await call("bundle"), await call("recall", query="ports")]

    for text in session(work, "serve", "-C", project.path, "--author", "Agent"):
        assert "two ports" in text
    assert memory.list(section="Gotchas")[0].author == "Agent"


def test_a_change_is_captured_and_read_through_the_tools(project):
    async def work(_, call):
        project.put("a.py", "x = 1\n")
        assert "+x = 1" in await call(
            "show", id=first_id(await call("capture", reason="why")), view="patch"
        )
        assert "why" in await call("changes", pull_request=True)
        assert "Nothing" in await call("compress")
        assert "did you mean 'Gotchas'" in await call(
            "save", section="Gochas", text="x", fails=True
        )

    session(work, "serve", "-C", project.path)


def test_outside_a_project_it_asks_for_one_and_grants_apply(project, memory, tmp_path):
    project.write("schema.yaml", "grants:\n  bot: {write: [web]}\n")
    memory.save("Gotchas", "hidden", scope="ops")

    async def work(_, call):
        assert "give project" in await call("brief", fails=True)
        await call(
            "save", section="Gotchas", text="allowed", scope="web", project=str(project.path)
        )
        await call("save", section="Gotchas", text="refused", project=str(project.path), fails=True)
        return await call("recall", project=str(project.path))

    assert "hidden" not in session(work, "serve", "--as", "bot", cwd=tmp_path)
    assert texts(memory.list()) == ["allowed", "hidden"]


def test_the_snippet_from_setup_starts_a_working_server(project, memory):
    memory.save("Gotchas", "served")
    server = project.json("setup", "mcp")["mcpServers"]["memloop"]
    assert "served" in session(
        lambda _, call: call("brief"), *server["args"], program=[server["command"]]
    )


def test_a_server_whose_folder_was_replaced_says_what_to_do(project, tmp_path):
    for part in ("memloop", "templates"):
        shutil.copytree(ROOT / part, tmp_path / "copy" / part)

    async def work(_, call):
        await call("brief")
        shutil.rmtree(tmp_path / "copy")
        return await call("save", fails=True, section="Gotchas", text="late")

    program = [MEMLOOP[0], str(tmp_path / "copy/memloop/__main__.py")]
    assert "restart the server" in session(work, "serve", "-C", project.path, program=program)
