"""The commands that create, check, configure and copy a memory."""

from __future__ import annotations

import json
import os
from argparse import Namespace
from collections.abc import Iterator

from memloop.cli.command import (
    Output,
    argument,
    command,
    option,
    picked,
    switch,
)
from memloop.cli.terminal import ProgressLine, paint, table
from memloop.disk import fs
from memloop.errors import MemloopError
from memloop.model import files
from memloop.model.settings import SETTINGS, setting_named
from memloop.records import Any
from memloop.safekeeping.sharing import Sharing
from memloop.store.store import Store
from memloop.text import plain
from memloop.wording import report

_OVERRULED = (
    "It is stored, but overruled here: by the environment, by this project's own value, or for "
    "history by `history off --user` or `keep_instructions off`."
)
_RECORDS_REMAIN = "What was recorded before remains; `memloop history forget --all` erases it."
_MOST_NAMED = 100


@command(
    "init --schema research",
    option("--schema", "NAME", "software (the default), operations, research or writing"),
    switch("--here", "for this directory alone, as a package of a monorepo"),
    switch("--private", "keep everything out of git", default=None),
    argument("--shared", "end --private", action="store_false", dest="private", default=None),
)
def run_init(store: Store, given: Namespace) -> Output:
    """Create the memory."""
    from memloop.ops.init import init

    made = init(store, schema=given.schema, private=given.private, here=given.here)
    where = _where(store, made)
    if made["created"]:
        line = f"Created {', '.join(made['created'])} in {where}."
    else:
        line = f"The memory is already in {where}."
    return Output(made, "\n".join([line, *made["notes"]]))


@command("status")
def run_status(store: Store, given: Namespace) -> Output:
    """Show sizes, counts and the budget used."""
    from memloop.ops.status import status

    found = status(store)
    rows = [("Folder", _where(store, found)), *_count_rows(found), *_size_rows(store, found)]
    if found["history"] and not store.folder.is_user:
        rows.append(_history_row(found["history"]))
    if found["last_session"]:
        rows += _session_rows(found["last_session"])
    warnings = [paint("notice", plain.visible(warning)) for warning in found["warnings"]]
    return Output(found, "\n".join([plain.visible(table(rows)), *warnings]))


def _where(store: Store, found: dict[str, Any]) -> str:
    """Name a memory's folder, and say who sees it."""
    if store.folder.is_user and store.folder.exists:
        return f"{found['folder']} (your own, for every project)"
    return f"{found['folder']} ({Sharing(found['sharing']).meaning})"


def _count_rows(found: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for name, section in found["sections"].items():
        yield name, f"{section['entries']:,}"
    counts = [f"{count:,} {name}" for name, count in found["statuses"].items()]
    yield "All entries", ", ".join(counts) or "none"
    if found["stale"]:
        yield "Stale", f"{found['stale']} (/memloop:review)"


def _size_rows(store: Store, found: dict[str, Any]) -> Iterator[tuple[str, str]]:
    if found["memory_chars"] is not None:
        yield (
            files.MEMORY.name,
            "{memory_chars:,} of {trigger_chars:,} characters of text".format(**found),
        )
    brief = "{shown:,} shown, {omitted:,} left out".format(**found["brief"])
    if others := [other.name for other in store.above() if not other.index.is_empty()]:
        brief += f", counting the {' and '.join(others)} memory"
    yield "Brief", brief
    if found["rules"]:
        yield "Rules", report.month(found["rules"])


def _history_row(history: dict[str, Any]) -> tuple[str, str]:
    size = f"{plain.count(history['sessions'], 'session')}, {history['bytes'] / 1000:,.0f} KB"
    return "History", f"{'' if history['on'] else 'off; '}{size} in {history['folder']}"


def _session_rows(session: dict[str, Any]) -> Iterator[tuple[str, str]]:
    turns = plain.count(session["turns"], "turn")
    yield "Last session", f"{turns}, {plain.count(session['compactions'], 'compaction')}"


@command(
    "doctor --fix",
    switch("--fix", "repair lost files, duplicates, conflict markers and typed secrets"),
)
def run_doctor(store: Store, given: Namespace) -> Output:
    """Check the install, the hooks and the files."""
    from memloop.ops.doctor import doctor

    found = doctor(store, fix=given.fix)
    lines = [
        *_labelled("fixed", "live", found["fixed"]),
        *_labelled("note", "quiet", found["notes"]),
        *_labelled("problem", "problem", found["problems"]),
    ]
    if found["ok"]:
        return Output(found, "\n".join([*lines, "No problems found."]))
    count = plain.count(len(found["problems"]), "problem")
    return Output(found, "\n".join(lines), failure=f"doctor found {count}; each names its remedy")


def _labelled(label: str, style: str, lines: list[str]) -> list[str]:
    return [f"{paint(style, label.ljust(8))} {plain.visible(line)}" for line in lines]


@command(
    "config auto_capture off",
    argument(
        "words",
        "a setting's name to read it; its name and a value to change it",
        nargs="*",
        metavar="NAME [VALUE]",
    ),
)
def run_config(store: Store, given: Namespace) -> Output:
    """List, read or change settings."""
    from memloop.ops.config import configure, settings

    words = given.words[1:] if given.words[:1] in (["get"], ["set"]) else given.words
    typed, _, value = " ".join(words).replace("=", " ").partition(" ")
    wanted = configure(store, typed, value) if value else None
    chosen = typed and setting_named(typed)
    values = {chosen: store.setting(chosen)} if chosen else settings(store)
    rows = []
    for name, current in values.items():
        setting = SETTINGS[name]
        owner = "team" if setting.group else "yours"
        rows.append((name, setting.spell(current), owner, setting.meaning))
    notes = [_OVERRULED] if wanted is not None and wanted not in values.values() else []
    if chosen == "history" and wanted is not None and not wanted:
        notes.append(_RECORDS_REMAIN)
    return Output(values, "\n".join([table(rows), *notes]), notes)


@command(
    "export backup.json",
    argument("path", "the file to write (default: standard output)", nargs="?", default="-"),
)
def run_export(store: Store, given: Namespace) -> Output:
    """Write everything as versioned JSON."""
    from memloop.ops.export import export

    data = export(store)
    text = json.dumps(data, ensure_ascii=False, indent=1)
    if given.path == "-":
        return Output(data, text)
    path = os.path.realpath(os.path.join(store.folder.start, given.path))
    fs.replace(path, text.encode("utf-8", "replace") + b"\n")
    count = len(data["entries"])
    message = f"Exported {plain.count(count, 'entry')}, personal ones too, to {path}."
    return Output({"path": path, "entries": count}, message)


@command(
    "import .gitmem --dry-run",
    argument(
        "path",
        "an export, another tool's store, Markdown or a transcript (default: all found)",
        nargs="?",
    ),
    switch("--dry-run", "only report what would happen"),
    switch("--replace", "make the memory equal to a memloop export"),
    option("--project", "NAME", "which project to take from a store that has several"),
    switch("--team", "put a user-wide store into the team's files"),
)
def run_import(store: Store, given: Namespace) -> Output:
    """Restore a backup, or take over another tool's store."""
    from memloop.ops.import_from import import_found, import_from

    if given.path is None:
        if given.replace or given.project:
            raise MemloopError("--replace and --project need a path; give one")
        done = import_found(store, dry_run=given.dry_run, team=given.team, progress=ProgressLine())
        return Output(done, plain.visible(_report_of_all(done, given.dry_run)))
    path = os.path.join(store.folder.start, os.path.expanduser(given.path))
    if not os.path.exists(path) and os.path.exists(given.path):  # from here, and not from -C
        path = given.path
    how = picked(given, "dry_run", "replace", "project", "team")
    done = import_from(store, path, progress=ProgressLine(), **how)
    return Output(done, plain.visible(_report(done)))


def _report_of_all(done: dict[str, Any], dry_run: bool) -> str:
    reports = []
    if done["sessions"]:
        went = "would go" if dry_run else "went"
        sessions = plain.count(done["sessions"], "past session")
        reports.append(f"{sessions} {went} to history, which is yours alone.")
    for each in done["imports"]:
        reports.append(f"{each['what']} ({each['path']})\n{each.get('error') or _report(each)}")
    return "\n\n".join(reports) or "Found no past sessions and no other tool's notes; give a path."


def _report(done: dict[str, Any]) -> str:
    counts = [f"{done['added']:,} added"]
    counts += [
        f"{done[name]:,} {name}" for name in ("updated", "removed", "unchanged") if done[name]
    ]
    lines = [f"From {done['source']}: {', '.join(counts)}, {len(done['skipped'])} skipped."]
    lines += [f"  {count:>6,} to {name}" for name, count in done["by_file"].items()]
    lines += [f"  text to {name}" for name in done["files"]]
    lines += [f"  skipped {s['record']}: {s['why']}" for s in done["skipped"][:_MOST_NAMED]]
    if more := len(done["skipped"][_MOST_NAMED:]):
        lines.append(f"  and {more:,} more, which --json names")
    return "\n".join(lines + done["notes"])
