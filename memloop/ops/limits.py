"""Whether the memory has grown past the point at which to compress it."""

from __future__ import annotations

from memloop.format import names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memloop.store.store import Store

_LIMITS = [
    (names.MEMORY, "chars", "trigger_chars", "MEMORY.md has {:,} characters, over its limit of {:,}."),
    (names.CONTEXT, "checkpoints", "max_checkpoints", "The log has {:,} checkpoints, over its limit of {:,}."),
    (names.CONTEXT, "log_lines", "max_log_lines", "The log has {:,} lines, over its limit of {:,}."),
]


def over_limits(store: Store) -> list[str]:
    """Nothing for a principal, since whole-file sizes count entries that it may not see."""
    facts = {} if store.principal else store.index.facts()
    sizes = [(facts.get(name, {}).get(fact, 0), store.setting(limit), say) for name, fact, limit, say in _LIMITS]
    return [say.format(size, limit) for size, limit, say in sizes if size > limit]
