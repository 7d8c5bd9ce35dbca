import re

import pytest
from helpers import MEMLOOP, ROOT, posix_only
from transcripts import Transcript

from memloop.hosts.claude import HOST as CLAUDE

PROMPTS = [*(ROOT / "commands").glob("*.md"), ROOT / "skills/memloop/SKILL.md"]


@posix_only
@pytest.mark.parametrize("path", PROMPTS, ids=lambda path: path.stem)
def test_every_memloop_line_that_the_model_reads_runs_and_is_allowed(project, memory, path):
    text = path.read_text("utf-8")
    _, front, body = text.split("---\n", 2)
    assert re.search(r"(?m)^name: (\w+)$", front)[1] == {"SKILL": "memloop"}.get(
        path.stem, path.stem
    )
    assert not re.search(r"!`[^`]*\$ARGUMENTS", body)
    assert ("allowed-tools" in front) == (path.stem != "SKILL")
    found = re.findall(
        r"(?m)^(memloop .*<<'EOF'\n[\s\S]*?^EOF|memloop .*(?:\n- .*)*)$|`(memloop [^`]+)`", body
    )
    assert found
    Transcript(project, "SESSION").prompt("an earlier question").stop()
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
        rules = " ".join(CLAUDE.allow_rules) if path.stem == "SKILL" else front
        for shell in ("Bash", "PowerShell"):
            assert line.startswith(tuple(re.findall(rf"{shell}\((.*?):\*\)", rules)))
