"""Rules of the architecture, checked on the source."""

import ast
import re
from graphlib import TopologicalSorter

import pytest
from helpers import ROOT

from memloop.model import files

LAYERS = """
    __main__
    cli
    mcp_server library
    hooks viewer setup
    ops
    rules
    recall
    search
    history
    wording
    importers changes anchors
    hosts
    store
    migrations
    index
    safekeeping state settings conflicts
    places rules.shortcut
    disk
    git libraries
    format
    model
    rules.matching
    markdown secrets rules.triggers
    text
    base
""".strip().splitlines()
PACKAGE = ROOT / "memloop"
SOURCES = [path for path in PACKAGE.rglob("*.py") if path != PACKAGE / "__init__.py"]


def nodes(path):
    return ast.walk(ast.parse(path.read_text("utf-8")))


def imports(path):
    for node in nodes(path):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def strings(path):
    constants = (node.value for node in nodes(path) if isinstance(node, ast.Constant))
    return {value for value in constants if isinstance(value, str)}


def part(path):
    return layer_of(".".join(path.relative_to(PACKAGE).with_suffix("").parts))


def layer_of(name):
    """A package is one layer, but for the modules of it that LAYERS names."""
    module = ".".join(name.split(".")[:2])
    return module if module in " ".join(LAYERS).split() else name.split(".")[0]


def test_imports_run_one_way():
    depth = {name: at for at, layer in enumerate(LAYERS) for name in layer.split()}
    for path in SOURCES:
        if part(path) == "migrations":  # it reaches whatever an earlier release stored
            continue
        used = {layer_of(name[8:]) for name in imports(path) if name.startswith("memloop.")}
        used -= {part(path), "__version__"}
        assert [name for name in used if depth[name] <= depth[part(path)]] == [], path


def test_no_modules_import_each_other():
    modules = {".".join(path.relative_to(ROOT).with_suffix("").parts): path for path in SOURCES}
    graph = {}
    for module, path in modules.items():
        names = set(imports(path))
        graph[module] = (names | {name.rpartition(".")[0] for name in names}) & set(modules)
    assert len(list(TopologicalSorter(graph).static_order())) == len(modules)


def test_only_three_modules_start_processes():
    starters = {path.name for path in SOURCES if "subprocess" in imports(path)}
    assert starters == {"git.py", "libraries.py", "call.py"}


def test_sql_stays_in_the_indexes_and_their_search():
    sql = re.compile(r"\b(?:SELECT|WHERE|PRAGMA|INSERT INTO)\b|\bAND \w+ =")
    with_sql = {path for path in SOURCES if any(map(sql.search, strings(path)))}
    outside = {
        path.relative_to(PACKAGE).as_posix()
        for path in with_sql
        if part(path) not in ("index", "search")
    }
    assert outside == {"history/index.py", "importers/continuity.py"}  # another tool's database


@pytest.mark.parametrize(
    ("home", "names"),
    [
        ("model", {files.MEMORY.name, files.ARCHIVE.name, files.CONTEXT.name, files.PINNED.name}),
        ("model", {"Active Goals", "Gotchas", "Completed", "Current State", "Checkpoint Log"}),
        ("hosts", {"codex", "cursor", "gemini"}),
    ],
)
def test_names_are_known_in_one_place(home, names):
    assert {part(path) for path in SOURCES if strings(path) & names} == {home}


def test_tests_mirror_the_source():
    for path in (ROOT / "tests").rglob("test_*.py"):
        *folders, name = path.relative_to(ROOT / "tests").parts
        subject = name.removeprefix("test_").removesuffix(".py") + "_"
        modules = PACKAGE.joinpath(*folders).glob("*.py")
        is_of_a_module = any(subject.startswith(f"{module.stem}_") for module in modules)
        assert is_of_a_module or folders == ["project"], path
