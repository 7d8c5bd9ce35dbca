"""Write results as text that a person and a model can both read, for the CLI, MCP and /recall."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from memloop.base import Any
from memloop.model import Change, Entry, Event, Kind, Result, Results, Role, Status, context
from memloop.rules.triggers import FORMS, split
from memloop.text import plain

Paint = Callable[[str, str], str]  # takes a style and a text

MATCHES_BUDGET = 6000
_WIDTH = 160
_PLACE_WIDTH = 24
_MOST_IN_A_RECEIPT = 12
_TEACHING = (
    "If one command or edit would show this rule being broken, memloop can stop that. Give "
    "`memloop edit {} TEXT` the rule again, with a trigger line under it. Most rules need none.\n"
    "The forms are {}"
)
_MOST_NOTES = 20
_TALLIES = ("heeded", "overridden", "said_again")
_OFTEN = 3


def unpainted(style: str, text: str) -> str:
    return text


def rows(results: Sequence[Result], paint: Paint = unpainted) -> list[str]:
    """Write a row for each result, in columns, with any reasons on lines below it."""
    places = _padded(list(map(_place, results)))
    statuses = _padded(list(map(_status, results)))
    found = []
    for result, place, status in zip(results, places, statuses):
        entry = result.entry
        columns = [
            paint("id", entry.id),
            paint("quiet", entry.date or "undated   "),
            place,
            paint("notice" if result.stale else entry.status, status),
            _context_of(entry) + (result.excerpt or _gist(entry, _WIDTH)),
        ]
        found.append("\n    ".join(["  ".join(columns), *_reasons(result)]))
    return found


def listing(results: Results, nothing: str, paint: Paint = unpainted) -> str:
    lines = rows(results, paint) or [nothing]
    if results.more:
        lines.append(f"{results.more:,} more; raise --limit to see them.")
    return "\n".join([*lines, *map(_safe, results.notes)])


def matches(found: Results, query: str, paint: Paint = unpainted) -> str:
    """Search results within a budget, and how many more there are."""
    if not found:
        return f"No match for {_safe(query, 200)!r} among the saved entries, the archive included."
    lines = []
    size = 0
    for line in rows(found, paint):
        size += plain.units(line) + 1
        if size > MATCHES_BUDGET:
            break
        lines.append(line)
    ending = "`memloop show ID` gives an entry whole."
    if more := found.more + len(found) - len(lines):
        ending = f"{more:,} more; narrow the search or raise --limit. {ending}"
    return "\n".join([*lines, paint("quiet", ending)])


def receipt(verb: str, written: Result | Results, paint: Paint = unpainted) -> str:
    """Say what a write changed."""
    results = [written] if isinstance(written, Result) else written
    shown = results[:_MOST_IN_A_RECEIPT]
    lines = []
    for result in shown:
        lines += _receipt_lines("Already have" if result.was_there else verb, result, paint)
    if len(results) > len(shown):
        lines.append(f"… and {len(results) - len(shown):,} more.")
    rules = [each.entry for each in shown if each.entry.role is Role.CONVENTIONS]
    if verb == "Saved" and (bare := [rule.id for rule in rules if not rule.triggers]):
        lines.append(_TEACHING.format(bare[0], FORMS))
    lines += [paint("notice", _safe(note, 400)) for note in written.notes[:_MOST_NOTES]]
    return "\n".join(lines)


def undone(action: str, ids: list[str], files: list[str], removed: list[dict[str, str]]) -> str:
    """Say what was undone. Removed text is shown, since there is no other copy of it."""
    if not files:
        return f"The last {action} left no change in the files; undo again for the write before it."
    extent = f" ({plain.count(len(ids), 'entry')})" if ids else ""
    lines = [_safe(f"Took back the last {action}{extent}; restored {', '.join(files)}.")]
    for entry in removed[:_MOST_IN_A_RECEIPT]:
        lines.append(f"  removed from {_safe(entry['section'])}: {_safe(entry['text'], 1000)}")
    return "\n".join(lines)


def whole(result: Result, paint: Paint = unpainted) -> str:
    entry = result.entry
    fields = [
        ("section", entry.section),
        ("under", f" {context.SIGN} ".join(entry.context)),
        ("memory", result.whose),
        ("package", entry.package),
        ("status", f"{entry.status}, pinned" if entry.is_pinned else str(entry.status)),
        ("stale", result.stale),
        ("note", "; ".join(result.remarks)),
        ("saved", " by ".join(filter(None, [entry.time or entry.date, entry.author]))),
        ("session", ": ".join(filter(None, [result.session, result.session_title]))),
        ("given", plain.count(result.times_given, "time") if result.times_given else ""),
        ("file", str(entry.file)),
        ("scope", entry.scope),
        ("tags", ", ".join(entry.tags)),
        ("anchors", ", ".join(entry.targets)),
        ("expires", entry.expires),
        ("confidence", "" if entry.confidence is None else f"{entry.confidence:g}"),
        ("supersedes", ", ".join(entry.supersedes)),
        ("from", ", ".join(entry.sources)),
        ("branch", entry.branch),
        ("commit", entry.commit),
        *(("history", _event(event)) for event in entry.history),
    ]
    lines = [paint("quiet", f"{name:<11}") + _safe(value, 2200) for name, value in fields if value]
    text = entry.text.replace(" | ", "\n") if entry.kind is Kind.CHANGE else entry.text
    return "\n".join([paint("id", entry.id), *lines, "", plain.visible(text)])


def chain(results: Results, paint: Paint = unpainted) -> str:
    """Write a trace: each entry, with what happened to it."""
    lines = []
    for entry, row in zip(results.entries, rows(results, paint)):
        lines.append(row)
        if entry.author:
            lines.append(f"    saved {entry.time} by {_safe(entry.author)}")
        lines += [f"    {_event(event)}" for event in entry.history]
    return "\n".join(lines)


def patch(diff: str) -> str:
    if not diff:
        return "The patch is empty: binaries and files of secrets are left out."
    return "\r\n".join(map(plain.visible, diff.split("\r\n")))  # line ends matter to `git apply`


def tags(counts: dict[str, dict[str, int]]) -> str:
    lines = []
    for title, found in counts.items():
        if found:
            lines.append(f"{title}:")
            lines += [f"{count:>6}  {_safe(name)}" for name, count in found.items()]
    return "\n".join(lines) or "No tags or anchors yet."


def rules(found: list[dict[str, Any]]) -> str:
    lines = []
    for rule in found:
        place = " ".join(filter(None, [rule.get("memory"), rule["file"]]))
        lines.append(f"{rule['id']}  ({_safe(place)}) {_safe(split(rule['text'])[0])}")
        lines += [f"    {_safe(trigger)}" for trigger in rule["triggers"]]
        counts = [plain.count(rule["stops"], "stop")] if rule["stops"] else []
        counts += [f"{rule[name]} {name.replace('_', ' ')}" for name in _TALLIES if rule[name]]
        if rule["overridden"] >= max(_OFTEN, rule["heeded"] + 1):
            counts.append("so it needs a review")
        lines += [f"    {', '.join(counts)}"] if counts else []
    return "\n".join(lines) or "No rules yet; /memloop:learn finds what you keep saying."


def trial(found: dict[str, Any]) -> str:
    sessions = plain.count(found["sessions"], "session")
    matched, stops = plain.count(found["matched"], "time"), plain.count(found["stops"], "stop")
    lines = [f"In {sessions}, it applied {matched}, and would have made {stops}."]
    for example in found["examples"]:
        lines.append("  {date} {session:.8}: {what}\n    {why}".format(**example))
    return "\n".join([*lines, *found["notes"]])


def month(counts: dict[str, int]) -> str:
    stops, repeats = plain.count(counts["stops"], "stop"), plain.count(counts["said_again"], "time")
    # Of a plain trigger's stop, memloop cannot tell whether it was heeded.
    outcomes = [f"{counts[name]:,} {name}" for name in ("heeded", "overridden") if counts[name]]
    return f"In 30 days: {', '.join([stops, *outcomes])}; a rule was said again {repeats}"


def _receipt_lines(verb: str, result: Result, paint: Paint) -> list[str]:
    entry = result.entry
    file = f"{entry.file}, personal" if entry.is_personal else entry.file
    lines = [
        f"{verb} {paint('id', entry.id)} in {_safe(entry.section)} ({file}): {_gist(entry, 100)}"
    ]
    if entry.anchors and not entry.is_cold:
        lines.append(f"  anchored to {_safe(', '.join(entry.targets))}")
    lines += [f"  {_safe(trigger.line)}" for trigger in entry.triggers[:_MOST_IN_A_RECEIPT]]
    return lines + [f"  similar: {paint('id', s.id)} {_gist(s.entry, 100)}" for s in result.similar]


def _context_of(entry: Entry) -> str:
    """Write an entry's context, with its section where the column for that has no room."""
    is_cut = entry.kind in (Kind.TOPIC, Kind.SOURCE) or len(entry.section) > _PLACE_WIDTH
    parts = entry.whole_context if is_cut else entry.context
    return context.before(tuple(_safe(part, context.LONGEST_PART) for part in parts), "")


def _place(result: Result) -> str:
    entry = result.entry
    place = (
        _safe(str(entry.file), 60)
        if entry.kind in (Kind.TOPIC, Kind.SOURCE)
        else _safe(entry.section, _PLACE_WIDTH)
    )
    where = result.whose or entry.package
    return f"{place} ({_safe(where, 30)})" if where else place


def _status(result: Result) -> str:
    entry = result.entry
    if entry.file.is_automatic:
        return "auto"
    return "stale" if result.stale and entry.status is Status.LIVE else str(entry.status)


def _padded(cells: list[str]) -> list[str]:
    width = max(map(len, cells), default=0)
    return [cell.ljust(width) for cell in cells]


def _reasons(result: Result) -> list[str]:
    reasons = [result.why]
    if result.stale not in ("", result.why):
        reasons.append(f"stale: {result.stale}")
    lines = [_safe(reason, 400) for reason in [*reasons, "; ".join(result.remarks)] if reason]
    lines += [_safe("{hash:.8} {time:.10} {author}: {subject}".format(**c)) for c in result.commits]
    return lines + plain.visible(result.diff).splitlines()


def _gist(entry: Entry, width: int) -> str:
    if entry.kind is Kind.CHANGE:
        return _safe(Change.parse(entry.text).headline, width)
    return _safe(entry.statement[: 20 * width], width)


def _event(event: Event) -> str:
    who = f" by {event.author}" if event.author else ""
    why = f": {event.detail}" if event.detail else ""
    return _safe(f"{event.action} {event.time}{who}{why}", 2200)


def _safe(text: str, width: int = _WIDTH) -> str:
    return plain.inline(text, width)
