from __future__ import annotations

import re

from memloop.errors import MemloopError
from memloop.model import files
from memloop.model.context import without_steps
from memloop.model.entry import Entry
from memloop.model.events import Action
from memloop.model.ids import derived_id
from memloop.model.sections import Role
from memloop.ops.receipt import receipt
from memloop.records import replace
from memloop.results import Result
from memloop.store import drafts
from memloop.store.store import Store
from memloop.store.write import writing


def done(store: Store, id: str, outcome: str = "") -> Result:
    """Turn a goal into a Completed entry. The goal itself goes to the archive."""
    with writing(store, "done") as write:
        goal = store.index.get(id)
        if goal.role is not Role.GOALS or goal.is_cold:
            goals = store.schema.name_for(Role.GOALS)
            raise MemloopError(
                f"{goal.id} is not an open goal; `memloop list --section '{goals}'` has those"
            )
        draft = Entry(
            section=store.schema.name_for(Role.COMPLETED),
            text=_with_outcome(goal.text, outcome.strip()),
            file=files.CONTEXT if goal.is_personal else files.MEMORY,
            context=without_steps(goal.context),
            tags=goal.tags,
            scope=goal.scope,
            sources=(goal.id,),
        )
        # The same id on every branch, so that a goal closed on two of them is one entry.
        id = derived_id(Action.DONE, goal.id, str(len(goal.life)))
        entry = write.add(replace(drafts.stamped(write, draft), id=id), copied_from=[goal])
        write.retire(goal, Action.DONE, f"as {entry.id}")
        write.notes.append(f"Closed the goal {goal.id}.")
    return receipt(write, [entry])[0]


def _with_outcome(goal: str, outcome: str) -> str:
    task, newline, details = re.sub(r" \| started: \S+", "", goal).partition("\n")
    if outcome:
        task += f" | {outcome}"
    return task + newline + details
