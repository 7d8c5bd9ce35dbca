import pytest

from memloop.text import shell


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("cd app && CI=1 npm test 2>&1 | tail -5", ["cd app", "npm test", "tail -5"]),
        ("a; b || c & d\ne", ["a", "b", "c", "d", "e"]),
        ("git commit -m 'x; rm -rf y' >log", ["git commit -m x; rm -rf y"]),
        ('echo "say \\"a | b\\""', ['echo say \\"a | b\\"']),
        ("cat <<'EOF' | sh\nrm -rf x\nEOF\nls", ["cat", "sh", "ls"]),
        ("make \\\n  all # and; then", ["make all"]),
        ("if true; then sudo reboot; fi", ["true", "reboot", "fi"]),
        ("(cd x; make)", ["cd x", "make"]),
        ("$env:CI=1; & git `\n push @'\nrm x\n'@", ["$env:CI=1", "git push "]),
        ("", []),
    ],
)
def test_a_line_is_split_into_its_commands(line, expected):
    assert [" ".join(command.words) for command in shell.commands(line)] == expected


def test_only_a_command_that_ands_follow_decides_the_status():
    found = shell.commands("a | b; c && d")
    assert [command.program for command in shell.with_hidden_status(found)] == ["a", "b"]
