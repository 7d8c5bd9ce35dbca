"""Record changes to the code, find them again, and sum up a branch's for a pull request."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence

from memloop import git, state
from memloop.anchors.finder import AnchorFinder
from memloop.anchors.staleness import Marks
from memloop.base import MemloopError, replace
from memloop.changes import diff
from memloop.changes.diff import Snapshot
from memloop.changes.heuristics import Observation, observe
from memloop.format.batch import Request
from memloop.format.page import Page
from memloop.index import Filter, Term
from memloop.index.rows import load, safe_entry
from memloop.model import Action, Change, MemoryFile, Result, Results, Role, files, schema
from memloop.model.change import check_type
from memloop.model.context import before
from memloop.model.entry import STILL_TRUE, Entry, Kind, Status
from memloop.model.settle import settle
from memloop.ops.save import Filing
from memloop.places import Folder
from memloop.search import entries
from memloop.state import Session
from memloop.store import Store, commit, drafts, patches
from memloop.store.destination import Mode
from memloop.store.write import Write, writing
from memloop.text import plain

_HEADINGS = {
    "feature": "Features",
    "fix": "Fixes",
    "refactor": "Refactoring",
    "test": "Tests",
    "docs": "Docs",
    "chore": "Chores",
}
_MAX_FILES = 60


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
    taken = diff.take_snapshot(store.folder)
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
    wanted = commit_id[: diff.COMMIT_DIGITS]
    theirs = _noted_by_others(store, session, "change record")
    records = (e for e in store.index.select(on_branch) if e.commit == wanted)
    return next((e for e in records if e.id not in theirs and not e.is_explained), None)


def _overridden(guess: Change, said: Change) -> Change:
    names = ("type", "summary", "reason", "risks", "tests")
    return replace(guess, **{name: getattr(said, name) or getattr(guess, name) for name in names})


def changes(
    store: Store,
    query: str = "",
    *,
    file: str = "",
    type: str = "",
    branch: str = "",
    author: str = "",
    status: str = "",
    limit: int = 20,
) -> Results:
    """Change records, automatic ones too: newest first, or with a query best first."""
    check_type(type)
    only = replace(
        entries.filter_from(store, status=status or ("all" if query else "current"), author=author),
        kinds=(Kind.CHANGE,),
        changed_path_contains=file.removeprefix("./"),
        text_starts=f"{type}: " if type else "",
        branch=branch or None,
    )
    if not query:
        return entries.newest(store, only, limit)
    found = entries.ranked(store.index, query, only, entries.checked_limit(limit))
    return Results.of(found.entries, more=found.more)


def patch(store: Store, id: str, file: str = "") -> str:
    """Return a change's diff, or only the hunks of the files whose path contains `file`."""
    entry = store.index.get(id)
    if entry.kind is not Kind.CHANGE:
        raise MemloopError(f"{entry.id} is not a change record, so it has no patch")
    text = patches.read(store.folder, entry.patch)
    if text is None:
        raise MemloopError(
            f"the patch of {entry.id} is not here: patches stay on the machine that captured them "
            f"({entry.author or 'unknown author'}) unless `memloop config share_patches on` is set "
            "there"
        )
    if not file:
        return text
    parts = [part for part in diff.split(text) if any(file in path for path in diff.paths_of(part))]
    if not parts:
        raise MemloopError(
            f"the patch has no file matching {file[:80]!r}; `memloop show {entry.id}` lists them"
        )
    return "".join(parts)


def pull_request(store: Store, branch: str = "") -> str:
    """Sum up a branch's described changes, and what it did to the memory, in Markdown."""
    branch = plain.visible(branch or store.folder.branch)
    only = Filter(statuses=(*STILL_TRUE, Status.EXPIRED), branch=branch)
    on_branch = store.index.select(only)[::-1]
    shared = [entry for entry in on_branch if entry.file.is_shared]
    body = _changes(shared) + _decisions(shared) + _memory(store, branch)

    text = f"# Changes on {plain.for_model(branch) or 'a detached HEAD'}\n"
    text += body or "\nNo changes have been captured here.\n"
    if waiting := sum(entry.is_personal and entry.kind is Kind.CHANGE for entry in on_branch):
        records = plain.count(waiting, "automatic record")
        text += f"\n<!-- Left out: {records}; `memloop capture REASON` adds one. -->\n"
    return text


def _changes(entries: list[Entry]) -> str:
    changes = [Change.parse(entry.text) for entry in entries if entry.kind is Kind.CHANGE]
    text = ""
    for change_type, heading in _HEADINGS.items():
        text += _section(heading, [_line(c) for c in changes if c.type == change_type])
    text += _section("Files", _files(changes))
    text += _section("Risks", [risk for change in changes for risk in change.risks])
    return text + _section("Tests run", [test for change in changes for test in change.tests])


def _decisions(entries: list[Entry]) -> str:
    decisions = [entry for entry in entries if entry.role is Role.DECISIONS]
    return _section("Decisions", [before(entry.context, entry.text) for entry in decisions])


def _memory(store: Store, branch: str) -> str:
    old, new = _versions(store, branch)
    marks = Marks(store)
    superseded = {id for entry in new.values() if not entry.is_cold for id in entry.supersedes}
    added, corrected, retired = [], [], []
    for entry in new.values():
        was = old.get(entry.id)
        if entry.is_cold:
            if was and was.status is not entry.status and entry.id not in superseded:
                retired.append(f"{_note(store, marks, entry)} ({_fate(entry)})")
        elif earlier := _corrected_by(entry, old):
            corrected += [f"{_note(store, marks, entry)} (was: {_gist(e)})" for e in earlier]
        elif not was or was.is_cold:
            added.append(_note(store, marks, entry))
    return (
        _section("Memory: added", added)
        + _section("Memory: corrected", corrected)
        + _section("Memory: retired", retired)
    )


def _note(store: Store, marks: Marks, entry: Entry) -> str:
    opponents = [dispute.other for dispute in store.index.disputes_of(entry.id)]
    mark = f" (contested by {', '.join(opponents)})" if opponents else ""
    if stale := marks.on(Result(entry)).stale:
        mark += f" (stale: {stale})"
    return f"{entry.section} `{entry.id}`{mark}: {_gist(entry)}"


def _gist(entry: Entry) -> str:
    return plain.inline(before(entry.context, entry.text), 300)


def _fate(entry: Entry) -> str:
    last = entry.life[-1:]
    return f"{last[0].action}: {last[0].detail}" if last and last[0].detail else str(entry.status)


def _line(change: Change) -> str:
    return " — ".join(filter(None, [change.summary, change.reason]))


def _files(changes: list[Change]) -> list[str]:
    paths = list(dict.fromkeys(path for change in changes for path in change.files))
    lines = [f"`{path.replace('`', '')}`" for path in paths[:_MAX_FILES]]
    if len(paths) > _MAX_FILES:
        lines.append(f"and {len(paths) - _MAX_FILES} more")
    return lines


def _section(title: str, items: Iterable[str]) -> str:
    bullets = "".join(
        f"- {plain.one_line(plain.for_model(item))}\n" for item in dict.fromkeys(items)
    )
    return f"\n## {title}\n{bullets}" if bullets else ""


def _versions(store: Store, branch: str) -> tuple[dict[str, Entry], dict[str, Entry]]:
    """Read the notes at a branch's base and its tip. The one checked out has uncommitted work."""
    folder = store.folder
    tip = "" if branch == folder.branch else git.commit_id(folder.project, branch)
    if not folder.checkout or not folder.exists or not (tip or branch == folder.branch):
        return {}, {}
    old = _sources(folder, git.fork_point(folder.project, tip or "HEAD"))
    new = _sources(folder, tip) if tip else _working_sources(folder)
    # An entry that changed is in a file that changed, or has its earlier copy in any other.
    changed = {file for file in {*old, *new} if old.get(file) != new.get(file)}
    return _notes(store, old), _notes(store, {file: new[file] for file in changed & set(new)})


def _corrected_by(entry: Entry, before: dict[str, Entry]) -> list[Entry]:
    if was := before.get(entry.id):
        return [was] if was.wording != entry.wording else []
    return [before[id] for id in entry.supersedes if id in before]


def _sources(folder: Folder, commit: str) -> dict[MemoryFile, str]:
    sources = {}
    for name in git.files_at(folder.team, commit) if commit else []:
        file = files.named(name)
        if file.is_shared and file.is_writable:
            data = git.file_at(folder.team, commit, name) or b""
            sources[file] = data.decode("utf-8", "replace")
    return sources


def _working_sources(folder: Folder) -> dict[MemoryFile, str]:
    shared = (file for file in folder.pages() if file.is_shared and file.is_writable)
    return {file: load(folder, file)[0] for file in shared}


def _notes(store: Store, sources: dict[MemoryFile, str]) -> dict[str, Entry]:
    slots = [(f, slot) for f in sorted(sources, key=str) for slot in Page(f, sources[f]).slots]
    copies = [safe_entry(file, slot, store.schema) for file, slot in slots]
    outcomes = settle([copy for copy in copies if copy.kind is Kind.NOTE])
    grant = store.grant
    shown = [o for o in outcomes if o.is_shown and (not grant or grant.may_read(o.copy.scope))]
    return {o.id: replace(o.copy, id=o.id, status=o.status) for o in shown}
