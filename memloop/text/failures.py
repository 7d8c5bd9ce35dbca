"""Tell from a command's output whether it failed, and which line says why."""

from __future__ import annotations

import re

from memloop.text import plain

_LONGEST_LINE = 300
_ECHOED = r"(?:\[[\w:-]+\] )?[$>] |hint:|--- (?:FAIL|PASS)|=== "  # a command, or a test's name
_PATH = r"[/\\].*[/\\.]\w|\.\w+[:(]\d"
_SHORT_OUTPUT = 1500
_LINES_BEFORE = 5
_LINES_AFTER = 10
_ENOUGH = 20_000  # characters from each end of the output

# How tools begin a report of failure. A task runner may put a label of its own in front.
_REPORT = r"""(?mx) ^ (?: [\w@/.:-]{1,60} (?:[ ][\w:-]{1,20})? :[ ] )? (?:
    (?:E[ ]{2,4})? (?:\w{1,40}\.){0,6} \w{0,60} (?:Error|Exception) (?:[ ]\[\w+\])? :[ ]\S
    | (?:error|fatal|panic|ERROR|FATAL) (?:\[\w+\])? :[ ]\S
    | \S{1,200} [:(]\d+ [\d:,)]* [ -]{1,3} (?:fatal[ ])? error\b
    | FAILED[ ]\S | (?:---[ ])? FAIL\b | npm[ ](?:ERR!|error)[ ] | make\S{0,4}[ ]\*\*\*
    | .{0,200} (?:command[ ]not[ ]found | :[ ]Permission[ ]denied
        | No[ ]such[ ]file[ ]or[ ]directory)
)"""
# A linter's or a compiler's finding. `grep -n` prints the like, so alone it proves no failure.
_FINDING = r"(?:\[[\w:-]{1,30}\] )?[\w./\\-]{1,200}\.\w{1,5}:\d+:\d+: (?!warning|note)\S"
# Runners' summaries, trace ids and tests that passed.
_SAYS_NO_CAUSE = r"""(?xi)
    \b(?: task | command | script | step | job | build | run | recipe )\b .{0,80}
        \b(?: failed | exited | finished[ ]with[ ]error )\b (?!.{0,3}:[ ]\w+[ ]\w)
    | \bexit(?:ed[ ]with)?[ ](?:code|status)[ :]{1,2}\d+\W*$ | \*\*\*[ ].*Error[ ]\d
    | \b(?:trace|request|correlation)(?:[ _-]?id)?[ :=]{1,3}[\da-f-]{12,}\W*$
    | ^npm[ ](?:ERR!|error)[ ](?:code|errno|path|A[ ]complete[ ]log) | ^FAIL(?:\s+\S+\s+\S+s)?\]?$
    | failed[ ]to[ ]push[ ]some | expect\(received\) | \(pass\) | [✓✔]
"""
_HINTS = ("err", "exception", "fatal", "panic", "fail", "***", "not found", "denied", "no such")
_COMPLAINT = (
    r"(?i)\b(?:error|fail\w*|cannot|could not|unable|not found|denied|invalid|refus|rejected)"
)
# The exit code, a runner's echo of its command, and tests that passed.
_SAME_EACH_TIME = r"Exit code \d+$|[$>] (?! *\d+ ?\|)\S|.{0,60}(?:\(pass\)|[✓✔]) |ok |.* PASSED\b"
# These print other people's errors without having failed.
_SHOWS_TEXT = (
    r"(?:cat|grep|rg|sed|awk|head|tail|less|find|curl|jq|gh|memloop|journalctl|get-content"
    r"|git (?:log|diff|show|grep|blame)|\w+ (?:compose )?logs)(?: |$)"
)
_DOES_NO_WORK = frozenset("cd echo printf ls pwd export set sleep true write-host".split())


def error_line(output: str) -> str:
    """Return the line that best says why a command failed."""
    every_line = _lines(output)
    if "CategoryInfo" in output or "Line |" in output:
        return _powershell_error(every_line)
    lines = [line for line in every_line if not says_no_cause(line)]
    reports = [line for line in lines if re.match(_REPORT, line) or re.match(_FINDING, line)]
    if reports:  # a traceback ends with its cause, and a compiler begins with it
        return reports[-1 if "Traceback (most recent" in output else 0]
    complaints = [line for line in lines if re.search(_COMPLAINT, line)]
    summaries = [line for line in every_line if re.match(_REPORT, line)]
    return next(iter(complaints + summaries + lines[-1:] + every_line[-1:]), "")


def says_no_cause(line: str) -> bool:
    return re.search(_SAYS_NO_CAUSE, line) is not None


def as_printed(output: str) -> str:
    """Put an output, or an `on error:` text, in the form in which the two are compared."""
    if len(output) > 20 * _ENOUGH:
        output = f"{output[: 10 * _ENOUGH]}\n{output[-10 * _ENOUGH :]}"
    return plain.one_line(plain.visible(output)).casefold()


def _powershell_error(lines: list[str]) -> str:
    """Find the message among the lines that PowerShell puts around it."""
    for at, line in enumerate(lines):
        if re.match(r"At (?:line|.{1,200}):\d+ char:\d+", line) and at:
            starts = [n for n in range(max(at - 4, 0), at) if " : " in lines[n]]
            return " ".join(lines[starts[-1] if starts else at - 1 : at])
    framed = [line[1:].strip() for line in lines if line.startswith("|")]
    return " ".join(line for line in framed if line.strip("~")) or lines[0]


def telling_part(output: str) -> str:
    """Return all of a short output, or the lines around the error of a long one."""
    lines = [line for line in _lines(output) if not re.match(_SAME_EACH_TIME, line)]
    if sum(map(len, lines)) > _SHORT_OUTPUT and (error := error_line(output)) in lines:
        at = lines.index(error)
        lines = [*lines[at : at + _LINES_AFTER], *lines[max(at - _LINES_BEFORE, 0) : at]]
    return "\n".join(lines)[:_SHORT_OUTPUT]


def without_places(output: str) -> str:
    """Leave out what says where a failure was, and not what went wrong: paths and echoed lines."""
    lines = [line for line in output.split("\n") if not re.match(_ECHOED, line)]
    return " ".join(word for line in lines for word in line.split() if not re.search(_PATH, word))


def has_failed(command: str, output: str, *, exit_code: int | None) -> bool:
    """Tell whether a shell command failed. The exit code is None where the host does not give it.

    An exit code of 0 proves nothing for a line such as `make | tail`, so there the output decides.
    """
    return bool(exit_code) or (_reports_failure(output) and may_hide_failure(command, exit_code))


def may_hide_failure(command: str, exit_code: int | None) -> bool:
    """Tell whether what a line printed is its own, and may be a failure that its status hides."""
    from memloop.text import shell  # most commands succeed, and must not pay for this

    found = shell.commands(command)
    sources = [each for each in found if not each.is_piped_into]
    if any(re.match(_SHOWS_TEXT, " ".join([each.program, *each.words[1:3]])) for each in sources):
        return False
    hidden = found if exit_code is None else shell.with_hidden_status(found)
    return any(not each.is_piped_into and each.program not in _DOES_NO_WORK for each in hidden)


def has_findings(output: str) -> bool:
    """Tell whether a check's output has a failure, a linter's finding or a count of them."""
    counted = re.search(
        r"(?i)\b[1-9]\d* (?:failed|failing|errors?|issues?|problems?)\b", output[-2000:]
    )
    is_found = any(re.match(_FINDING, line) for line in _lines(output))
    return bool(counted) or is_found or _reports_failure(output)


def _reports_failure(output: str) -> bool:
    lower = output.lower()
    if not any(hint in lower for hint in _HINTS):
        return False
    return any(re.match(_REPORT, line) for line in _lines(output))


def _lines(output: str) -> list[str]:
    """List the lines. One that is too long is left out, as a cut could leave half a secret."""
    if len(output) > 2 * _ENOUGH:
        output = output[:_ENOUGH].rpartition("\n")[0] + "\n" + output[-_ENOUGH:].partition("\n")[2]
    lines = (line.strip() for line in plain.visible(output).split("\n"))
    return [line for line in lines if 0 < len(line) <= 5 * _LONGEST_LINE]
