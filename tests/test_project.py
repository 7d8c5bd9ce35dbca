"""The repository's own consistency: layers, manifests, and docs that match the product."""

import ast
import doctest
import json
import re
import shutil

import pytest
from helpers import MEMLOOP, ROOT, posix_only

import memloop
from memloop import libraries
from memloop.cli.command import GROUPS, find
from memloop.format.settings import SETTINGS
from memloop.hosts.catalogue import ALLOW_RULES

LAYERS = [
    "__main__", "cli", "mcp_server memory", "hooks viewer hosts", "report", "ops", "importers changes", "store",
    "index", "disk", "git libraries", "format", "markdown text", "errors",
]  # fmt: skip
SOURCES = [path for path in (ROOT / "memloop").rglob("*.py") if path != ROOT / "memloop" / "__init__.py"]
COMMANDS = " ".join(GROUPS.values()).split()
PROMPTS = [*(ROOT / "commands").glob("*.md"), ROOT / "skills/memloop/SKILL.md"]


def read(name):
    return (ROOT / name).read_text("utf-8")


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_imports_run_one_way():
    depth = {name: at for at, layer in enumerate(LAYERS) for name in layer.split()}
    for path in SOURCES:
        own = path.relative_to(ROOT / "memloop").parts[0].removesuffix(".py")
        used = {name.split(".")[1] for name in imports(path) if name.startswith("memloop.")} - {own, "__version__"}
        assert all(depth[name] > depth[own] for name in used), path


def test_only_three_modules_start_processes():
    assert {path.name for path in SOURCES if "subprocess" in imports(path)} == {
        "git.py",
        "libraries.py",
        "background.py",
    }


def test_the_manifests_and_requirements_agree():
    portable, claude = json.loads(read("plugin.json")), json.loads(read(".claude-plugin/plugin.json"))
    assert portable == {"$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json", **claude}
    assert claude["version"] == memloop.__version__
    assert (ROOT / json.loads(read("mcp.json"))["mcpServers"]["memloop"]["command"]).exists()
    assert not (ROOT / ".mcp.json").exists()  # Claude Code would start the server
    declared = read("pyproject.toml").replace("; python_version >= '3.10'", "")
    assert all(json.dumps(wanted) in declared for wanted in libraries.REQUIREMENTS.values())


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_flag_is_documented(project, name):
    page = read("docs/commands.md")
    assert re.search(rf"\| `{name}\b", page)
    assert [names[0] for names, _ in find(name).arguments if names[0].startswith("--") and names[0] not in page] == []
    assert f"example:\n  memloop {name}" in project.cli(name, "--help")


def test_every_setting_variable_method_and_rule_is_documented():
    page = read("docs/settings.md")
    for name, setting in SETTINGS.items():
        default = {"True": "on", "False": "off"}.get(str(setting.default), setting.default)
        assert re.search(rf"\| `{name}` \|.* {default} \|", page), name
    code = "".join(path.read_text("utf-8") for path in [*SOURCES, ROOT / "bin/memloop"])
    assert {name for name in re.findall(r"MEMLOOP_[A-Z_]+", code) if name not in page} == set()
    methods = [name for name in vars(memloop.Memory) if not name.startswith("_")]
    assert [name for name in methods if f"{name}(" not in read("docs/library.md")] == []
    assert all(rule in read("docs/guide.md") for rule in ALLOW_RULES)


def test_links_in_the_docs_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]+)#?([^)]*)\)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page, target)
            headings = re.findall(r"(?m)^#+ (.*)", (page.parent / target).read_text("utf-8")) if anchor else [""]
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings], (page, anchor)


def test_the_librarys_examples_run(project):
    page = str(ROOT / "docs/library.md")
    result = doctest.testfile(page, module_relative=False, globs={"project_dir": project.path}, encoding="utf-8")
    assert (result.failed, result.attempted > 8) == (0, True)


@posix_only
@pytest.mark.parametrize("path", PROMPTS, ids=lambda path: path.stem)
def test_every_memloop_line_that_the_model_reads_runs_and_is_allowed(project, memory, path):
    text = path.read_text("utf-8")
    _, front, body = text.split("---\n", 2)
    assert re.search(r"(?m)^name: (\w+)$", front)[1] == {"SKILL": "memloop"}.get(path.stem, path.stem)
    assert not re.search(r"!`[^`]*\$ARGUMENTS", body)
    assert ("allowed-tools" in front) == (path.stem != "SKILL")
    found = re.findall(r"(?m)^(memloop .*<<'EOF'\n[\s\S]*?^EOF|memloop .*)$|`(memloop [^`]+)`", body)
    assert found
    for n, line in enumerate(map("".join, found)):
        section = "Current State" if "Current State" in line else "Active Goals"
        fresh = (memory.save(section, f"entry {n} {letter}").id for letter in "ab")
        script = re.sub(r"\bID\b", lambda _, fresh=fresh: next(fresh), line)
        project.cli(
            "-c",
            f'memloop() {{ "$PYTHON" "$MAIN" "$@"; }}\n{script}',
            program=["sh"],
            PYTHON=MEMLOOP[0],
            MAIN=MEMLOOP[1],
        )
        assert path.stem == "SKILL" or f"Bash(memloop {line.split()[1]}:*)" in front


def test_a_store_in_format_1_reads_as_it_always_has(project):
    shutil.copytree(ROOT / "tests/format-1", project.folder, ignore=shutil.ignore_patterns("expected.json"))
    found = {entry["id"]: entry for entry in project.json("list", "--status", "all")}
    expected = json.loads(read("tests/format-1/expected.json"))
    assert {id: {name: entry[name] for name in expected[id]} for id, entry in found.items()} == expected
