"""Whether the memory has grown past its limits, and what would help."""

from memloop.base import replace
from memloop.index import CURRENT_NOTES
from memloop.model import FileRole, files
from memloop.state import ProjectLog
from memloop.store.store import Store

_MANY_BRANCH_FILES = 30
_MOST_MEASURED = 900  # SQLite takes no more values in one query


def memory_chars(store: Store) -> int:
    """Measure MEMORY.md, with what waits in branch files to be folded into it."""
    chars = store.facts(FileRole.NOTES).chars
    if pending := tuple(store.folder.pending()[:_MOST_MEASURED]):
        chars += store.index.total_chars(replace(CURRENT_NOTES, files=pending))
    if store.folder.is_private:  # what is archived here stays in the team's file
        return min(chars, store.index.total_chars(CURRENT_NOTES))
    return chars


def over_limits(store: Store) -> list[str]:
    return memory_warnings(store) + log_warnings(store) + branch_file_warnings(store)


def branch_file_warnings(store: Store) -> list[str]:
    count = len(store.folder.pending())
    if count < _MANY_BRANCH_FILES or store.principal or store.folder.is_private:
        return []
    return [
        f"{count} files have gathered in pending/; "
        "run /compress on a new branch, for one pull request that folds them in."
    ]


def has_grown_past_limits(store: Store) -> bool:
    """Tell whether the memory is over a limit and larger than last noted; if so, note its size."""
    is_over = [memory_warnings(store), log_warnings(store), branch_file_warnings(store)]
    if not any(is_over):
        return False
    context = store.facts(FileRole.CONTEXT)
    now = [memory_chars(store), context.log_lines, len(store.folder.pending())]
    log = ProjectLog(store.folder)
    noted = log.last("size", since=("compressed",)).split()
    before = [int(size) for size in noted if size.isdecimal()] or [0, 0, 0]
    has_grown = any(over and new > old for over, new, old in zip(is_over, now, before))
    if has_grown:
        log.note("size", " ".join(map(str, now)))
    return has_grown


def memory_warnings(store: Store) -> list[str]:
    return _over(store, files.MEMORY.name, memory_chars(store), "characters", "trigger_chars")


def log_warnings(store: Store) -> list[str]:
    log = store.facts(FileRole.CONTEXT)
    too_many = _over(store, "The log", log.checkpoints, "checkpoints", "max_checkpoints")
    return too_many + _over(store, "The log", log.log_lines, "lines", "max_log_lines")


def _over(store: Store, what: str, size: int, unit: str, setting: str) -> list[str]:
    limit = store.setting(setting)
    if size <= limit or store.principal:  # a whole file's size counts entries that it may not see
        return []
    return [f"{what} has {size:,} {unit}, over its limit of {limit:,}."]
