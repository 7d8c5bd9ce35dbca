import os
import subprocess

import pytest
from helpers import MEMLOOP, posix_only


@posix_only
@pytest.mark.parametrize(
    ("terminal", "env", "coloured"),
    [(True, {}, True), (True, {"NO_COLOR": "1"}, False), (False, {}, False)],
)
def test_colour_only_on_a_terminal(project, memory, terminal, env, coloured):
    memory.save("Gotchas", "stored \x1b[31m escape")
    reading, writing = os.openpty() if terminal else os.pipe()
    subprocess.run(
        [*MEMLOOP, "list"],
        cwd=project.path,
        stdout=writing,
        env={**os.environ, "TERM": "xterm", **env},
        check=True,
    )
    output = os.read(reading, 9999)
    assert (b"\x1b[" in output) == coloured
    assert b"[31m" not in output


def test_a_long_import_shows_progress(project):
    done = project.run(
        "import", project.put("notes.md", "".join(f"- note {n}\n" for n in range(400)))
    )
    assert done.stderr.endswith("Importing 400 of 400\n")
