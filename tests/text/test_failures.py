import pytest

from memloop.text.failures import error_line, has_failed

REPORT = "collecting\nFAILED tests/test_fees.py::test_late - assert 1 == 2\n"


@pytest.mark.parametrize(
    "command",
    [
        "pytest | tail",
        "echo running; pytest | tail",
        "cd api && CI=1 pytest 2>&1 | grep -v slow",
        "pytest || true",
        "pytest; echo done",
        "pytest | Select-Object -Last 20",
    ],
)
def test_a_failure_is_seen_where_the_line_hides_its_exit_code(command):
    assert has_failed(command, REPORT, exit_code=0)


@pytest.mark.parametrize(
    "command",
    [
        "pytest",
        "make && pytest",
        "echo 'pytest | tail'",
        "cat old.log | tail",
        "echo looking; git log -p | head",
        "make; docker compose logs api",
    ],
)
def test_a_command_that_succeeds_may_print_an_error(command):
    assert not has_failed(command, REPORT, exit_code=0)


def test_with_no_exit_code_the_output_decides():
    assert has_failed("pytest", REPORT, exit_code=None)
    assert not has_failed("pytest", "3 passed", exit_code=None)
    assert not has_failed("cat old.log", REPORT, exit_code=None)


@pytest.mark.parametrize(
    ("before", "cause", "after"),
    [
        ("[lint] $ golint", "[lint] a.go:3:1: unchecked (errcheck)", "[lint] ERROR task failed"),
        ("remote: error: Trace: 5b1e77c0a94d2f66", "remote: error: a.mov is too large", "error: x"),
        ("npm error code E404", "npm error 404 Not Found - GET /left-pad", "npm error 404"),
        ("", "gti : The term 'gti' is not recognized.", "At line:1 char:1\n+ CategoryInfo : x"),
        ("", "cannot reach the database", 'error: script "test" exited with code 1'),
        ("building", "make: *** [all] Error 2", ""),
    ],
)
def test_the_line_that_says_why_is_kept(before, cause, after):
    assert error_line(f"{before}\n{cause}\n{after}") == cause
