"""The commands that set a memory up, check it and back it up."""

from __future__ import annotations

import json
import os
from argparse import Namespace
from typing import Any

from memloop.cli.command import Output, argument, command, flag, option, picked
from memloop.cli.terminal import paint, progress, table
from memloop.disk import files
from memloop.format.settings import SETTINGS
from memloop.ops import configuring
from memloop.store.store import Store
from memloop.text import plain

_SHARING = {
    "unused": "hidden from git until something is saved for the team",
    "shared": "team files are visible to git",
    "private": "private: hidden from git",
    "not created": "not created yet",
}


@command(
    "init --schema research",
    option("--schema", "NAME", "software (the default), operations, research or writing"),
    flag("--private", "keep everything out of git", default=None),
    argument("--shared", "end --private", action="store_false", dest="private", default=None),
)
def init(store: Store, given: Namespace) -> Output:
    """Create the memory."""
    made = configuring.init(store, **picked(given, "schema private"))
    did = f"Created {', '.join(made['created'])} in" if made["created"] else "The memory is already in"
    return Output(made, "\n".join([f"{did} {made['folder']} ({_SHARING[made['sharing']]}).", *made["notes"]]))


@command("status")
def status(store: Store, given: Namespace) -> Output:
    """Show sizes, counts and the budget used."""
    from memloop.ops.status import status

    found = status(store)
    brief = found["brief"]
    rows = [("Folder", f"{found['folder']} ({_SHARING[found['sharing']]})")]
    for name, section in found["sections"].items():
        rows.append((name, f"{section['entries']:,}" + f" of {section['max_items']}" * bool(section["max_items"])))
    rows.append(("All entries", ", ".join(f"{n:,} {name}" for name, n in found["statuses"].items()) or "none"))
    rows += [("Stale", f"{found['stale']} (/memloop:review)")] * bool(found["stale"])
    if found["memory_chars"] is not None:
        rows.append(("MEMORY.md", f"{found['memory_chars']:,} of {found['trigger_chars']:,} characters"))
    rows.append(("Brief", "{used:,} of {budget:,} units; {shown} shown, {omitted} left out".format(**brief)))
    rows += _session_rows(found["last_session"]) if found["last_session"] else []
    warnings = [paint("notice", plain.visible(warning)) for warning in found["warnings"]]
    return Output(found, "\n".join([plain.visible(table(list(rows))), *warnings]))


def _session_rows(session: dict[str, Any]) -> list[tuple[str, str]]:
    rows = [
        (
            "Last session",
            f"{plain.count(session['turns'], 'turn')}, {plain.count(session['compactions'], 'compaction')}",
        )
    ]
    return rows + [
        (f"  {kind}", f"{tally['chars']:,} characters added, {plain.count(tally['times'], 'time')}")
        for kind, tally in session["added"].items()
    ]


@command("doctor --fix", flag("--fix", "repair duplicates, conflict markers, splices and typed secrets"))
def doctor(store: Store, given: Namespace) -> Output:
    """Check the install, the hooks and the files."""
    from memloop.ops.doctor import doctor

    found = doctor(store, fix=given.fix)
    kinds = [("live", "fixed", "fixed"), ("quiet", "note", "notes"), ("problem", "problem", "problems")]
    lines = [f"{paint(role, f'{label:<8}')} {plain.visible(line)}" for role, label, key in kinds for line in found[key]]
    failure = (
        "" if found["ok"] else f"doctor found {plain.count(len(found['problems']), 'problem')}; each names its remedy"
    )
    return Output(found, "\n".join(lines + ["No problems found."] * found["ok"]), failure=failure)


@command(
    "config auto_capture off",
    argument(
        "words", "a setting's name to read it; its name and a value to change it", nargs="*", metavar="NAME [VALUE]"
    ),
)
def config(store: Store, given: Namespace) -> Output:
    """List, read or change settings."""
    words = " ".join(given.words[1:] if given.words[:1] in (["get"], ["set"]) else given.words).replace("=", " ")
    name, _, value = words.partition(" ")
    if value:
        configuring.configure(store, name, value)
    chosen = [configuring.setting_named(name)] if name else list(SETTINGS)
    values = {key: found for key, found in configuring.settings(store).items() if key in chosen}
    spelled = {
        key: ("on" if v else "off") if isinstance(SETTINGS[key].default, bool) else str(v) for key, v in values.items()
    }
    rows = [(key, spelled[key], "team" if SETTINGS[key].group else "machine", SETTINGS[key].meaning) for key in values]
    return Output(values, table(list(rows)))


@command("export backup.json", argument("path", "the file to write (default: standard output)", nargs="?", default="-"))
def export(store: Store, given: Namespace) -> Output:
    """Write everything as versioned JSON."""
    from memloop.ops import transfer

    data = transfer.export(store)
    text = json.dumps(data, ensure_ascii=False, indent=1)
    if given.path == "-":
        return Output(data, text)
    path = os.path.realpath(os.path.join(store.folder.start, given.path))
    files.replace(path, text.encode("utf-8", "replace") + b"\n")
    count = len(data["entries"])
    return Output(
        {"path": path, "entries": count}, f"Exported {plain.count(count, 'entry')}, personal ones too, to {path}."
    )


@command(
    "import .gitmem --dry-run",
    argument("path", "a memloop export, another tool's store, or a Markdown file or folder"),
    flag("--dry-run", "only report what would happen"),
    flag("--replace", "make the memory equal to a memloop export"),
    option("--project", "NAME", "which project to take from a store that has several"),
    flag("--team", "put a user-wide store into the team's files"),
)
def import_from(store: Store, given: Namespace) -> Output:
    """Restore a backup, or take over another tool's store."""
    from memloop.ops import transfer

    path = os.path.join(store.folder.start, os.path.expanduser(given.path))
    path = path if os.path.exists(path) or not os.path.exists(given.path) else given.path
    done = transfer.import_from(store, path, progress=progress, **picked(given, "dry_run replace project team"))
    counts = [
        f"{done[name]:,} {name}"
        for name in ("added", "updated", "removed", "unchanged")
        if done[name] or name == "added"
    ]
    lines = [f"From {done['source']}: {', '.join(counts)}, {len(done['skipped'])} skipped."]
    lines += [f"  {count:>6,} to {name}" for name, count in done["by_file"].items()]
    lines += [f"  text to {name}" for name in done["files"]]
    lines += [f"  skipped {skipped['record']}: {skipped['why']}" for skipped in done["skipped"]]
    return Output(done, plain.visible("\n".join(lines + done["notes"])))
