import doctest
import re

import pytest
from helpers import ROOT

import memloop
from memloop.cli.dispatch import COMMANDS, flags_of
from memloop.hosts.claude import HOST as CLAUDE
from memloop.model.schema import SETTINGS


def read(name):
    return (ROOT / name).read_text("utf-8")


SOURCES = [
    path for path in (ROOT / "memloop").rglob("*.py") if path != ROOT / "memloop" / "__init__.py"
]


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_flag_is_documented(project, name):
    page = read("docs/commands.md")
    assert re.search(rf"\| `{name}\b", page)
    assert [flag for flag in flags_of(name) if flag not in page] == []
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
    rules = {rule.replace("PowerShell", "Bash") for rule in CLAUDE.allow_rules}
    assert all(rule in read("docs/guide.md") for rule in rules)


def test_links_in_the_docs_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target, anchor in re.findall(
            r"\]\((?!https?:)([^)#]+)#?([^)]*)\)", page.read_text("utf-8")
        ):
            assert (page.parent / target).exists(), (page, target)
            headings = (
                re.findall(r"(?m)^#+ (.*)", (page.parent / target).read_text("utf-8"))
                if anchor
                else [""]
            )
            assert anchor in [
                heading.lower().replace(" ", "-").replace("'", "") for heading in headings
            ], (
                page,
                anchor,
            )


def test_the_librarys_examples_run(project):
    page = str(ROOT / "docs/library.md")
    result = doctest.testfile(
        page, module_relative=False, globs={"project_dir": project.path}, encoding="utf-8"
    )
    assert (result.failed, result.attempted > 8) == (0, True)
