"""Whether the memory has grown past its limits, and what would help."""

from __future__ import annotations

from memloop.index.filter import CURRENT_NOTES
from memloop.model import files
from memloop.model.files import FileRole
from memloop.store.store import Store


def memory_chars(store: Store) -> int:
    chars = store.facts(FileRole.NOTES).chars
    if store.folder.is_private:  # what is archived here stays in the team's file
        return min(chars, store.index.total_chars(CURRENT_NOTES))
    return chars


def over_limits(store: Store) -> list[str]:
    return memory_warnings(store) + log_warnings(store)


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
