from __future__ import annotations

import os
from collections.abc import Sequence

from memloop import git, state
from memloop.anchors.finder import AnchorFinder
from memloop.changes import snapshot
from memloop.changes.heuristics import Observation, observe
from memloop.changes.snapshot import Snapshot
from memloop.errors import MemloopError
from memloop.format.batch import Request
from memloop.index.filter import Filter
from memloop.index.tables import Term
from memloop.model import files, schema
from memloop.model.change import Change, check_type
from memloop.model.entry import Entry, Kind
from memloop.model.events import Action
from memloop.model.sections import Role
from memloop.ops.save import Filing
from memloop.records import replace
from memloop.results import Results
from memloop.state import Session
from memloop.store import commit, drafts, patches
from memloop.store.destination import Mode
from memloop.store.store import Store
from memloop.store.write import Write, writing


def capture(
    store: Store,
    reason: str = "",
    *,
    summary: str = "",
    type: str = "",
    risks: Sequence[str] = (),
    tests: Sequence[str] = (),
    tags: Sequence[str] = (),
    scope: str = "",
    open_items: Sequence[str] = (),
    id: str = "",
    personal: bool = False,
) -> Results:
    """Record the working tree's change for the team; or, with `id`, describe an automatic record.

    `personal` keeps the record out of git.
    Returns the record, if there was anything to record, and then a goal for each open item.
    """
    check_type(type)
    said = Change(type, summary, reason, risks=drafts.listed(risks), tests=drafts.listed(tests))
    labels = Entry(tags=drafts.clean_tags(tags), scope=schema.parse_scope(scope))
    # Reading the tree can be slow, so it is done before the lock is taken.
    session = Session(store.folder, state.current_session_id())
    seen = None if id else observe(store.folder, _work_of(store, session), reason)
    labels = replace(labels, file=files.AUTO_CHANGES if personal else files.CHANGES)
    with writing(store, "capture", Mode.USUAL if id else Mode.ADDING) as write:
        old = store.index.get(id) if id else _earlier_record(store, session, seen, said)
        has_own_words = old is not None and old.is_personal and old.is_explained
        if has_own_words and id:
            labels = replace(labels, file=files.AUTO_CHANGES)
        elif has_own_words and not personal:
            old = None  # the team's record takes none of its words
        record = _record(write, seen, old, said, labels)
        filing = Filing(write, AnchorFinder(store.folder))
        goals = filing.file_all(_goals(store, drafts.listed(open_items), labels))
    repeats = set(filing.repeats)
    if record and record is old:
        repeats.add(record.id)
    return write.results([record, *goals] if record else goals, repeats)


def capture_automatically(store: Store, session_id: str = "") -> None:
    """Keep one personal record of a session's work on top of the current commit."""
    # One at a time, or an older look at the tree could be written over a newer one.
    with commit.locked(os.path.join(store.folder.local, "capture-lock")):
        session = Session(store.folder, session_id)
        taken = _work_of(store, session)
        if taken.files and _with_patch(store, taken.digest):
            return  # before the diff is built, which is the slow part
        seen = observe(store.folder, taken)
        if not seen and not _automatic_record(store, session, taken.commit):
            return
        with writing(store, None) as write:
            old = _automatic_record(store, session, taken.commit)
            if seen and not _with_patch(store, taken.digest):
                record = drafts.stamped(write, replace(seen.record, file=files.AUTO_CHANGES))
                session.note("change record", _put(write, old, record, seen.diff).id)
            elif old and not seen:  # the work was discarded
                write.replace(old, None)


def _work_of(store: Store, session: Session) -> Snapshot:
    """Take the working tree's change, without the files that only other sessions have edited."""
    taken = snapshot.take(store.folder)
    theirs = _noted_by_others(store, session, "edited") - set(session.values("edited"))
    own = [
        f
        for f in taken.files
        if os.path.join(store.folder.project, *f.path.split("/")) not in theirs
    ]
    # A session that is not known to have done anything was asked to record the tree as it is.
    return taken._replace(files=own) if own or session.values("edited") else taken


def _noted_by_others(store: Store, session: Session, event: str) -> set[str]:
    others = state.recent_sessions(store.folder) if session.name else []
    return {value for log in others if log.name != session.name for value in log.values(event)}


def _earlier_record(
    store: Store, session: Session, seen: Observation | None, said: Change
) -> Entry | None:
    """Return the record that this capture is another look at."""
    if seen:
        same = _with_patch(store, seen.record.patch)
        return same or _automatic_record(store, session, seen.record.commit)
    if not (said.reason or said.summary):
        return None
    # The work is committed already, but its automatic record may still wait for a reason.
    project = store.folder.project
    record = _automatic_record(store, session, git.commit_id(project, "HEAD^"))
    if record and set(Change.parse(record.text).files) & set(git.files_in_head(project)):
        return record
    return None


def _record(
    write: Write, seen: Observation | None, old: Entry | None, said: Change, labels: Entry
) -> Entry | None:
    base = seen.record if seen else old
    if base is None:
        write.notes.append(
            "Nothing to capture: the working tree is clean. Capture before you commit."
        )
        return None
    if base.kind is not Kind.CHANGE:
        raise MemloopError(f"{base.id} is not a change record; `memloop changes` lists those")
    is_described = bool(said.reason or said.summary)
    if old and not old.is_personal and (old.is_explained or not is_described):
        write.notes.append("The diff is unchanged, so it was not recorded twice.")
        return old
    guess = Change.parse((old if old and old.is_explained else base).text)
    draft = replace(
        base,
        text=_overridden(guess, said).text,
        file=labels.file if not old or old.is_personal else files.CHANGES,
        tags=labels.tags,
        scope=labels.scope,
        history=(write.event(Action.DESCRIBED),) if said.summary and not said.reason else (),
    )
    diff = seen.diff if seen else patches.read(write.store.folder, base.patch)
    return _put(write, old, drafts.stamped(write, draft), diff)


def _put(write: Write, old: Entry | None, record: Entry, diff: str | None) -> Entry:
    if old:
        record = replace(record, id=old.id)
        write.replace(old, record)
    else:
        write.add(record)
    if diff is not None:
        write.attach_patch(record, diff)
    return record


def _goals(store: Store, items: Sequence[str], labels: Entry) -> list[Entry]:
    section = store.schema.name_for(Role.GOALS)
    requests = (Request(section, item, tags=labels.tags, scope=labels.scope) for item in items)
    file = files.CONTEXT if labels.is_personal else files.MEMORY
    return [replace(drafts.draft(request), file=file) for request in requests]


def _with_patch(store: Store, digest: str) -> Entry | None:
    return next(iter(store.index.having(Term.PATCH, [digest])), None)


def _automatic_record(store: Store, session: Session, commit_id: str) -> Entry | None:
    """Return the record of a session's work on top of a commit, while it has no reason."""
    on_branch = Filter(files=(files.AUTO_CHANGES,), branch=store.folder.branch)
    wanted = commit_id[: snapshot.COMMIT_DIGITS]
    theirs = _noted_by_others(store, session, "change record")
    records = (e for e in store.index.select(on_branch) if e.commit == wanted)
    return next((e for e in records if e.id not in theirs and not e.is_explained), None)


def _overridden(guess: Change, said: Change) -> Change:
    return replace(
        guess,
        type=said.type or guess.type,
        summary=said.summary or guess.summary,
        reason=said.reason or guess.reason,
        risks=said.risks or guess.risks,
        tests=said.tests or guess.tests,
    )
