import pytest

from memloop.rules import matching
from memloop.text import shell


@pytest.mark.parametrize(
    ("trigger", "line"),
    [
        ("git commit", "git -C ../app -c user.name=x commit -m fix"),
        ("git commit", "timeout 60 git commit"),
        ("git commit", "bash -lc 'git add . && git commit'"),
        ("git commit", "echo $(git commit -m x)"),
        ("git push --force", "git push origin main --force"),
        ("rm -rf", "sudo rm -fr build"),
        ("pytest", "uv run --with x pytest -q"),
        ("pytest", "python3 -m pytest"),
        ("pytest", "conda run -n app pytest"),
        ("pytest", "mise exec python@3.12 -- pytest"),
        ("pip install", "pip3.12 install requests"),
        ("rm -rf", "find . -name build -exec rm -rf {} +"),
        ("git commit --no-verify", "git commit --no-verify -m '-h'"),
        ("prisma migrate", "npx prisma migrate dev"),
    ],
)
def test_a_command_matches_as_models_write_it(trigger, line):
    commands = shell.commands(line)
    assert matching.positions(trigger, commands)


@pytest.mark.parametrize(
    ("trigger", "line"),
    [
        ("git commit", "git log --grep commit"),
        ("git commit", "git commit --help"),
        ("git commit", "echo 'git commit'"),
        ("git push --force", "git push --force-with-lease"),
        ("terraform", "terraform --version"),
        ("pytest", "pip install pytest"),
    ],
)
def test_a_mention_or_another_command_does_not(trigger, line):
    assert not matching.positions(trigger, shell.commands(line))


@pytest.mark.parametrize(
    ("arguments", "is_met"),
    [("--draft", True), ("--draft=true", True), ("--draft=false", False), ("-b '--draft'", False)],
)
def test_only_an_argument_meets_unless(arguments, is_met):
    (command,) = shell.commands(f"gh pr create {arguments}")
    assert matching.has(command.forms[0], "--draft") == is_met
