import pytest

from memloop.text.failures import has_failed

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
