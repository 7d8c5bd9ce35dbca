"""Every call to git. All but one only read: fixed arguments, no shell, no programs, no locks.

`git diff` is never run, since it rewrites git's index whatever it is told. Each setting that could
change an answer is overruled, here or by a flag.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from memloop.base import TYPE_CHECKING, MemloopError, Record
from memloop.text import dates

if TYPE_CHECKING:
    import subprocess  # slow to load, and most hooks start no git

TIMEOUT = 30
_SECONDS_IN_A_HOOK = 2
_SETTINGS = """
    core.fsmonitor=false core.quotePath=false core.bigFileThreshold=8m core.abbrev=7
    color.ui=false color.diff=false color.grep=false submodule.recurse=false
    log.showSignature=false log.follow=false log.showRoot=true log.mailmap=false
    i18n.logOutputEncoding=UTF-8 grep.fullName=false grep.fallbackToNoIndex=false
    diff.relative=false diff.renames=true diff.renameLimit=1000 diff.algorithm=myers
    diff.indentHeuristic=true diff.suppressBlankEmpty=false diff.orderFile=/dev/null
    status.renameLimit=1000 status.showStash=false status.branch=false
""".split()
_OPTIONS = [
    *("--no-optional-locks", "--literal-pathspecs", "--no-pager"),
    *(word for setting in _SETTINGS for word in ("-c", setting)),
]
_USUAL_DEFAULTS = ("main", "master", "trunk", "develop")
_NO_PROGRAMS = ["--no-ext-diff", "--no-textconv"]
# The first four would point git at another repository when memloop is run from a git hook.
_INHERITED = """
    GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_PREFIX GIT_DIFF_OPTS
    GIT_LITERAL_PATHSPECS GIT_GLOB_PATHSPECS GIT_NOGLOB_PATHSPECS GIT_ICASE_PATHSPECS
""".split()


class Commit(Record):
    hash: str
    time: str
    author: str
    subject: str


def user_name(where: str) -> str:
    return _text(where, "config", "user.name").strip()


def refusal(where: str) -> str:
    """Say why git will not read this repository; empty if it will, or if there is no git."""
    try:
        process = _start(where, ["rev-parse", "--git-dir"], with_errors=True)
    except OSError:
        return ""
    if b"safe.directory" not in process.communicate()[1]:
        return ""
    import shlex

    return (
        "git refuses this repository, which another user owns; if you trust it, run "
        f"`git config --global --add safe.directory {shlex.quote(where)}`"
    )


def commit_id(where: str, name: str = "HEAD") -> str:
    """Return a commit's id; empty if there is no such commit, as before the first."""
    return _text(where, "rev-parse", "--verify", "--quiet", "--end-of-options", name).strip()


def first_commit(where: str) -> str:
    """Return the commit that the remote's default branch began with, or else that HEAD did."""
    tip = commit_id(where, "refs/remotes/origin/HEAD") or "HEAD"
    return _text(where, "rev-list", "--max-parents=0", "--first-parent", tip, "--").strip()


def files_in_head(where: str) -> list[str]:
    options = ["-r", "-z", "--root", "--no-commit-id", "--name-only", "--relative"]
    return _fields(where, "diff-tree", *options, "HEAD", "--")


def project_files(where: str) -> list[str]:
    return _fields(where, "ls-files", "-z", "--cached", "--others", "--exclude-standard")


def uncommitted_files(top: str) -> list[str]:
    return _uncommitted(top, _SECONDS_IN_A_HOOK, untracked="all")


def tracked(where: str, *paths: str) -> list[str]:
    return _fields(where, "ls-files", "-z", "--cached", "--", *paths)


def tracked_with_tags(top: str) -> list[str] | None:
    """List each tracked path after its tag and a space; None if git cannot say."""
    output = _run(top, [*_OPTIONS, "ls-files", "-z", "-t"])
    return None if output is None else os.fsdecode(output).split("\0")[:-1]


def remote_url(where: str) -> str | None:
    """Return the address of `origin`, or else of the first remote; None if git cannot say."""
    output = _run(where, [*_OPTIONS, "remote", "--verbose"])
    if output is None:
        return None
    urls = dict(re.findall(r"(?m)^(\S+)\t(.*) \(fetch\)", os.fsdecode(output)))
    return str(urls.get("origin") or next(iter(urls.values()), ""))


def own_setting(where: str, name: str) -> str:
    """Read one of the repository's own settings."""
    return _text(where, "config", "--local", name).strip()


def set_own_setting(where: str, name: str, value: str) -> bool:
    """Change one of the repository's own settings, and tell whether that could be done."""
    return _run(where, ["config", "--local", name, value]) is not None


def worktrees(where: str) -> list[str]:
    """List a repository's worktrees, even deleted ones that git still knows of."""
    return re.findall("(?m)^worktree (.*)", _text(where, "worktree", "list", "--porcelain"))


def superproject(where: str) -> str:
    return _text(where, "rev-parse", "--show-superproject-working-tree").strip()


def ignore_rule(where: str, path: str) -> str:
    """Return the `file:line:pattern` that hides the path, if one does."""
    options = [option for option in _OPTIONS if option != "--literal-pathspecs"]
    found = _run(where, [*options, "check-ignore", "--verbose", "--", path]) or b""
    rule = os.fsdecode(found).partition("\t")[0]
    return "" if ":!" in rule else rule


def files_naming(where: str, words: list[str]) -> list[str]:
    patterns = [argument for word in words for argument in ("-e", word)]
    return _fields(where, "grep", "-lzIwF", "--untracked", "--no-textconv", *patterns, timeout=2)


def commits(where: str, paths: list[str], limit: int) -> list[Commit]:
    """List the latest commits that touched the paths, newest first."""
    options = ["--date-order", f"-{limit}", "--format=%H%x00%cI%x00%an%x00%s", *_NO_PROGRAMS]
    found = []
    for line in _text(where, "log", *options, "--", *paths).split("\n"):
        if line.count("\0") == 3:
            hash, time, author, subject = line.split("\0")
            found.append(Commit(hash, dates.normal(time), author, subject))
    return found


def last_changes(top: str, since: str) -> dict[str, str]:
    """Tell when each unedited, tracked file was last committed; empty if before `since`."""
    found = dict.fromkeys(tracked(top), "")
    options = [f"--since={since}", "--format=%x01%cI", "--name-only", "--no-renames", "-z"]
    for commit in _text(top, "log", *options, *_NO_PROGRAMS).split("\x01")[1:]:
        time, *names = commit.replace("\0\n", "\0").split("\0")
        for name in found.keys() & names:
            found[name] = max(found[name], dates.normal(time))
    for name in _uncommitted(top, TIMEOUT):
        found.pop(name, None)
    return found


def changed_on_branch(where: str) -> list[str]:
    """List the files changed since the default branch was left, committed or not."""
    options = ["-r", "--name-only", "--relative", "--no-renames", "-z"]
    base = fork_point(where, "HEAD") or "HEAD"
    committed = _fields(where, "diff-tree", *options, base, "HEAD", "--")
    return sorted({*committed, *_uncommitted(where, _SECONDS_IN_A_HOOK)})


def current_branch(where: str) -> str:
    return _text(where, "symbolic-ref", "--quiet", "HEAD").strip().removeprefix("refs/heads/")


def default_branch(where: str) -> str:
    """Name the default branch: the remote's, or else the first of the usual names that exists."""
    wanted = ["refs/remotes/*/HEAD"]
    wanted += [f"refs/{kind}/{name}" for name in _USUAL_DEFAULTS for kind in ("heads", "remotes/*")]
    refs = _text(where, "for-each-ref", "--format=%(refname) %(symref)", *wanted).splitlines()
    for line in sorted(refs, key=lambda line: "/origin/" not in line):
        if target := line.partition(" ")[2]:
            return target.split("/", 3)[-1]
    present = {line.strip().rpartition("/")[2] for line in refs}
    return next((name for name in _USUAL_DEFAULTS if name in present), "")


def fork_point(where: str, tip: str) -> str:
    """Find the last commit that the tip shares with the default branch, here or on a remote."""
    default = default_branch(where)
    refs = [f"refs/heads/{default}", f"refs/remotes/*/{default}"]
    others = (
        _text(where, "for-each-ref", "--format=%(objectname)", *refs).split() if default else []
    )
    return _text(where, "merge-base", tip, *others or [tip]).strip()


def files_at(where: str, commit: str) -> list[str]:
    return _fields(where, "ls-tree", "-r", "-z", "--name-only", commit, "--", ".")


def differs_from(where: str, commit: str, paths: list[str]) -> bool:
    """Tell whether the working tree has changed any of the paths since a commit, or may have."""
    # Without a patch, a file that was only touched would be listed too.
    options = ["diff-index", "--patch", *_NO_PROGRAMS, commit, "--", *paths]
    return _run(where, [*_OPTIONS, *options]) != b""


def file_at(where: str, commit: str, path: str) -> bytes | None:
    return _run(where, [*_OPTIONS, "cat-file", "blob", f"{commit}:./{path}"])


def renames(where: str, commit: str = "") -> dict[str, str]:
    """Map old paths to new ones, in one commit or else in the uncommitted changes."""
    compare = ["diff-tree", "-r", "--no-commit-id", commit] if commit else ["diff-index", "HEAD"]
    fields = _fields(
        where, *compare, "-M", "-z", "--name-status", "--diff-filter=R", "--relative", "--"
    )
    return dict(zip(fields[1::3], fields[2::3]))


def status(where: str) -> list[str]:
    """List the records of porcelain version 2 for this directory, with paths from the top."""
    options = ["--porcelain=v2", "-z", "--untracked-files=all", "--renames", "--ignore-submodules"]
    output = _run(where, [*_OPTIONS, "status", *options, "--", "."])
    if output is None:
        raise MemloopError("git could not read the working tree; run `git status` to see why")
    return os.fsdecode(output).split("\0")[:-1]


def diff_lines(where: str, commit: str, longest: int) -> Iterator[bytes]:
    """Stream the tracked changes since a commit. A line over `longest` comes in pieces."""
    import threading

    options = ["-p", "-M", "--relative", "--ignore-submodules", *_NO_PROGRAMS]
    with _start(where, [*_OPTIONS, "diff-index", *options, commit, "--"]) as process:
        timer = threading.Timer(TIMEOUT, process.kill)
        timer.start()
        try:
            while process.stdout and (line := process.stdout.readline(longest)):
                yield line
        finally:
            timer.cancel()
            process.kill()


def unquote(path: str) -> str:
    """Undo git's C-style quoting of a path, octal escapes included."""
    quoted = path.removeprefix('"').removesuffix('"')
    if "\\" not in quoted:
        return quoted
    escaped = quoted.encode("utf-8", "replace").decode("unicode_escape", "replace")
    return escaped.encode("latin-1", "replace").decode("utf-8", "replace")


def _uncommitted(where: str, timeout: float, untracked: str = "no") -> list[str]:
    """List the files below a directory that differ from HEAD, by their paths from there."""
    options = ["--porcelain", "-z", f"-u{untracked}", "--no-renames", "--ignore-submodules"]
    records = _fields(where, "status", *options, "--", ".", timeout=timeout)
    prefix = _text(where, "rev-parse", "--show-prefix").removesuffix("\n") if records else ""
    return [record[len("XY ") :].removeprefix(prefix) for record in records]


def _start(where: str, arguments: list[str], with_errors: bool = False) -> subprocess.Popen[bytes]:
    import subprocess

    environment = {name: value for name, value in os.environ.items() if name not in _INHERITED}
    return subprocess.Popen(
        ["git", *arguments],
        cwd=where,
        env={**environment, "GIT_NO_LAZY_FETCH": "1"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE if with_errors else subprocess.DEVNULL,
    )


def _run(where: str, arguments: list[str], timeout: float = TIMEOUT) -> bytes | None:
    """Run git and return its output; None if it is missing, fails or takes too long."""
    import subprocess

    try:
        process = _start(where, arguments)
    except OSError:
        return None
    with process:
        try:
            output = process.communicate(timeout=timeout)[0]
        except subprocess.TimeoutExpired:
            process.kill()
            return None
    return None if process.returncode else output


def _text(where: str, *arguments: str) -> str:
    return (_run(where, [*_OPTIONS, *arguments]) or b"").decode("utf-8", "replace")


def _fields(where: str, *arguments: str, timeout: float = TIMEOUT) -> list[str]:
    return os.fsdecode(_run(where, [*_OPTIONS, *arguments], timeout) or b"").split("\0")[:-1]
