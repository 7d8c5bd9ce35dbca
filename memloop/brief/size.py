"""Whether the memory has grown past the point at which to compress it."""

from __future__ import annotations

from memloop.model import files
from memloop.model.files import FileRole
from memloop.store.store import Store


def over_limits(store: Store) -> list[str]:
    if store.principal:  # a whole file's size counts entries that it may not see
        return []
    personal = store.facts(FileRole.CONTEXT)
    measures = [
        (files.MEMORY.name, store.facts(FileRole.NOTES).chars, "characters", "trigger_chars"),
        ("The log", personal.checkpoints, "checkpoints", "max_checkpoints"),
        ("The log", personal.log_lines, "lines", "max_log_lines"),
    ]
    warnings = []
    for what, size, unit, setting in measures:
        limit = store.setting(setting)
        if size > limit:
            warnings.append(f"{what} has {size:,} {unit}, over its limit of {limit:,}.")
    return warnings
