"""SessionStart: create the memory on first use, inject the brief, and tell the user in one line."""

from __future__ import annotations

import os

from memloop import libraries
from memloop.disk import sessions
from memloop.format import names
from memloop.hooks.call import Call
from memloop.index.freshness import Behind
from memloop.ops.briefing import Brief
from memloop.ops.staleness import Staleness
from memloop.text import plain

_SECONDS_FOR_RENAMES = 0.3


def handle(call: Call) -> None:
    folder = call.folder
    _put_on_path()
    if not folder.exists and not folder.may_create_unasked:
        return
    try:
        libraries.provide()
    except libraries.MissingLibraries as error:
        from memloop.hooks.unaided import plain_memory

        call.give("brief", plain_memory(call, str(error)))
        call.messages.append(f"{error}.")
        return
    if created := not folder.exists:
        _create(call)
    sessions.prune(folder)
    try:
        brief = _inject(call)
    except Behind:
        from memloop.hooks import background

        call.store.use_hot_layer()
        brief = _inject(call)
        background.catch_up(call)
    else:
        Staleness(call.store, _SECONDS_FOR_RENAMES).follow_renames()
    call.messages.append(_summary(brief, created))
    call.messages += call.store.problems()[:1]


def _put_on_path() -> None:
    """Claude Code leaves a plugin's bin/ off PATH when the path has a character such as an apostrophe."""
    script, root = os.environ.get("CLAUDE_ENV_FILE"), os.environ.get("CLAUDE_PLUGIN_ROOT", "")
    if script and not all(char.isalnum() or char in "/._-" for char in root):
        import shlex

        with open(script, "a", encoding="utf-8") as file:
            file.write(f'export PATH="$PATH":{shlex.quote(os.path.join(root, "bin"))}\n')


def _create(call: Call) -> None:
    from memloop.ops.configuring import init

    init(call.store)


def _inject(call: Call) -> Brief:
    budget, source, carried = call.store.setting("brief_budget"), call.text("source"), ""
    if source == "compact":
        from memloop.hooks.carry_over import after_compaction

        carried = after_compaction(call, budget // 3)
    brief = Brief(call.store, budget - call.size(carried) - 2 * bool(carried), size=call.size)
    if source != "resume":
        call.session.note("emptied")
    call.give("brief", brief.text, [entry.id for entry in brief.shown])
    if carried:
        call.give("carry-over", carried)
    return brief


def _summary(brief: Brief, created: bool) -> str:
    if created:
        return "created .claude/memory; /save keeps what matters from this session."
    if brief.is_empty:
        return "the memory is empty; /save keeps what matters from this session."
    loaded = plain.count(len(brief.shown), "entry") + f" and {names.PINNED}" * bool(brief.pinned)
    return f"loaded {loaded}" + (f"; {brief.omitted:,} more through /recall." if brief.omitted else ".")
