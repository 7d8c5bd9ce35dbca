"""The commands that create, check, review, configure, connect and copy a memory."""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Iterator

from memloop import hosts, libraries, ops
from memloop.base import Any, MemloopError, unknown
from memloop.cli.arguments import IDS, WRITER, argument, option, switch
from memloop.cli.command import Output, command, picked, written
from memloop.cli.terminal import ProgressLine, paint, standard_input, table
from memloop.disk import fs
from memloop.model import files
from memloop.model.schema import SETTINGS, setting_named
from memloop.safekeeping.sharing import Sharing
from memloop.store import Store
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
    made = ops.config.init(store, schema=given.schema, private=given.private, here=given.here)
    where = _where(store, made)
    if made["created"]:
        line = f"Created {', '.join(made['created'])} in {where}."
    else:
        line = f"The memory is already in {where}."
    return Output(made, "\n".join([line, *made["notes"]]))


@command("status")
def run_status(store: Store, given: Namespace) -> Output:
    """Show sizes, counts and the budget used."""
    found = ops.status.status(store)
    rows = [("Folder", _where(store, found)), *_count_rows(found), *_size_rows(store, found)]
    if found["history"] and not store.folder.is_user:
        rows.append(_history_row(found["history"]))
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


@command(
    "doctor --fix",
    switch("--fix", "repair lost files, duplicates, conflict markers and typed secrets"),
)
def run_doctor(store: Store, given: Namespace) -> Output:
    """Check the install, the hooks and the files."""
    found = ops.doctor.doctor(store, fix=given.fix)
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
    words = given.words[1:] if given.words[:1] in (["get"], ["set"]) else given.words
    typed, _, value = " ".join(words).replace("=", " ").partition(" ")
    wanted = ops.config.configure(store, typed, value) if value else None
    chosen = typed and setting_named(typed)
    values = {chosen: store.setting(chosen)} if chosen else ops.config.settings(store)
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
    data = ops.transfer.export(store)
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
    if given.path is None:
        if given.replace or given.project:
            raise MemloopError("--replace and --project need a path; give one")
        done = ops.transfer.import_found(
            store, dry_run=given.dry_run, team=given.team, progress=ProgressLine()
        )
        return Output(done, plain.visible(_report_of_all(done, given.dry_run)))
    path = os.path.join(store.folder.start, os.path.expanduser(given.path))
    if not os.path.exists(path) and os.path.exists(given.path):  # from here, and not from -C
        path = given.path
    how = picked(given, "dry_run", "replace", "project", "team")
    done = ops.transfer.import_from(store, path, progress=ProgressLine(), **how)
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


@command(
    "setup codex --dry-run",
    argument(
        "host",
        "a host; mcp for any other client; or what Claude Code lets memloop do unasked",
        choices=[*hosts.NAMES, "mcp", "permissions", "sandbox"],
    ),
    switch("--dry-run", "only show what would change"),
    switch("--remove", "take the set-up back"),
    switch("--allow", "for claude: also add the rules that let the model save unasked"),
)
def run_setup(store: Store, given: Namespace) -> Output:
    """Connect another host to this project's memory."""
    from memloop.setup.plan import set_up

    done = set_up(store.folder, given.host, **picked(given, "dry_run", "remove", "allow"))
    if given.host == "mcp":
        return Output(done, json.dumps(done, indent=2, ensure_ascii=False))
    verb = "Would change" if given.dry_run else "Changed"
    summary = f"{verb} {', '.join(done['files'])}." if done["files"] else "Nothing to change."
    diffs = map(plain.visible, done["files"].values())
    return Output(done, "\n".join([*diffs, summary, *done["notes"]]))


@command("serve -C ~/src/shop --author assistant", WRITER)
def run_serve(store: Store, given: Namespace) -> Output:
    """Serve the memory over MCP on stdio."""
    libraries.require("mcp")
    from memloop.mcp_server.server import build  # an optional extra

    build(given.directory, given.author, given.principal).run("stdio")
    sys.exit(0)  # stdout belongs to the protocol, so nothing more is printed


@command("conflicts")
def run_conflicts(store: Store, given: Namespace) -> Output:
    """List the entries that contradict each other."""
    found = ops.status.conflicts(store)
    text = report.listing(found, "No conflicts.", paint)
    if found:
        text += "\nSupersede or retract the wrong one; "
        text += "`memloop confirm ID ID` says that both stand."
    return Output(found, text)


@command(
    "stale --check",
    switch("--check", "exit 1 if there are any, for CI"),
    switch("--diff", "show what changed in the code"),
)
def run_stale(store: Store, given: Namespace) -> Output:
    """List the entries whose code has changed or gone."""
    found = ops.status.stale(store, diff=given.diff)
    text = report.listing(found, "Nothing is stale.", paint)
    if not found:
        return Output(found, text, found.notes)
    count = plain.count(len(found), "stale entry")
    advice = f"{count}; supersede, retract or `memloop confirm` each"
    if given.check:
        return Output(found, text, found.notes, failure=advice)
    return Output(found, f"{text}\n{advice}.", found.notes)


@command(
    "confirm k3f9",
    IDS,
    switch("--no-secret", "record only that they hold no secret, whatever they look like"),
    WRITER,
)
def run_confirm(store: Store, given: Namespace) -> Output:
    """Record that entries are still true."""
    return written("Confirmed", ops.revising.confirm(store, given.ids, no_secret=given.no_secret))


@command(
    "rules try 'before running: `git commit` needs `make lint`'",
    argument(
        "words",
        "`try TEXT` replays a rule over recent transcripts (- for standard input)",
        nargs="*",
    ),
    takes_any_words=True,
)
def run_rules(store: Store, given: Namespace) -> Output:
    """List the rules and how they have fared, or try one on past sessions."""
    verb, *words = given.words or ["list"]
    if verb == "try":
        tried = ops.rules.rules_try(store, standard_input() if words == ["-"] else " ".join(words))
        return Output(tried, report.trial(tried))
    if verb != "list":
        raise unknown("rules command", verb, ["list", "try"])
    found = ops.rules.rules(store)
    return Output(found, report.rules(found))
