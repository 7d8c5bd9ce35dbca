"""Entries as text that both a person and a model can read. The CLI, the MCP server and /recall share it."""

from __future__ import annotations

from memloop.format import names
from memloop.text import plain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from memloop.format.entry import Entries, Entry

    Paint = Callable[[str, str], str]

MATCHES_BUDGET = 6000
_WIDTH = 160
_MOST_IN_A_RECEIPT = 12


def unpainted(role: str, text: str) -> str:
    return text


def rows(entries: Sequence[Entry], paint: Paint = unpainted) -> str:
    return "\n".join(_rows(entries, paint))


def listing(entries: Entries, nothing: str, paint: Paint = unpainted) -> str:
    more = [f"{entries.more:,} more; raise --limit to see them."] if entries.more else []
    return "\n".join([*(_rows(entries, paint) or [nothing]), *more, *map(_safe, entries.notes)])


def matches(found: Entries, query: str, paint: Paint = unpainted) -> str:
    """Search results within a budget, and how many more there are."""
    if not found:
        searched = "the hot layer, the archive, checkpoints, changes and topic files"
        return f"No match for {_safe(query, 200)!r}. Searched {searched}; try fewer or other words."
    size, lines = 0, []
    for line in _rows(found, paint):
        if (size := size + plain.units(line) + 1) > MATCHES_BUDGET:
            break
        lines.append(line)
    more = found.more + len(found) - len(lines)
    ending = f"{more:,} more; narrow the search or raise --limit. " if more else ""
    return "\n".join([*lines, paint("quiet", f"{ending}`memloop show ID` gives an entry whole.")])


def receipt(verb: str, entries: Sequence[Entry], notes: Sequence[str], paint: Paint = unpainted) -> str:
    """What a write changed."""
    lines = []
    for entry in entries[:_MOST_IN_A_RECEIPT]:
        place = f"{_safe(entry.section)} ({entry.file}{', personal' * entry.is_personal})"
        did = "Already have" if entry.was_there else verb
        lines.append(f"{did} {paint('id', entry.id)} in {place}: {_gist(entry, 100)}")
        lines += [f"  anchored to {_safe(', '.join(entry.anchors))}"] * bool(entry.anchors and not entry.cold)
        for other in entry.similar:
            lines.append(f"  similar{f', {other.status}' * other.cold}: {paint('id', other.id)} {_gist(other, 100)}")
    if len(entries) > _MOST_IN_A_RECEIPT:
        lines.append(f"… and {len(entries) - _MOST_IN_A_RECEIPT:,} more.")
    if any(other.is_current for entry in entries[:_MOST_IN_A_RECEIPT] for other in entry.similar):
        lines.append("If a similar entry is now outdated, `memloop retract ID REASON` or merge the two.")
    return "\n".join([*lines, *(paint("notice", _safe(note, 400)) for note in notes[:20])])


def undone(action: str, ids: list[str], files: list[str], removed: list[dict[str, str]]) -> str:
    """Removed text is shown, since there is no other copy of it."""
    if not files:
        return f"The last {action} had left no change in the files; undo again for the write before it."
    extent = f" ({plain.count(len(ids), 'entry')})" if ids else ""
    lines = [_safe(f"Took back the last {action}{extent}; restored {', '.join(files)}.")]
    lines += [f"  removed from {_safe(e['section'])}: {_safe(e['text'], 1000)}" for e in removed[:_MOST_IN_A_RECEIPT]]
    return "\n".join(lines)


def whole(entry: Entry, paint: Paint = unpainted) -> str:
    fields = {
        "section": entry.section + (f" / {entry.group}" if entry.group else ""),
        "status": entry.status,
        "saved": " by ".join(filter(None, [entry.time or entry.date, entry.author])),
        "file": entry.file,
        "scope": entry.scope,
        "tags": ", ".join(entry.tags),
        "anchors": ", ".join(entry.anchors),
        "expires": entry.expires,
        "confidence": "" if entry.confidence is None else f"{entry.confidence:g}",
        "supersedes": ", ".join(entry.supersedes),
        "from": ", ".join(entry.sources),
        "branch": entry.branch,
        "commit": entry.commit,
    }
    lines = [f"{paint('quiet', f'{name:<11}')}{_safe(value, 2000)}" for name, value in fields.items() if value]
    lines += [f"{paint('quiet', 'history    ')}{_event(event)}" for event in entry.history]
    text = entry.text.replace(" | ", "\n") if entry.kind == "change" else entry.text
    return "\n".join([paint("id", entry.id), *lines, "", plain.visible(text)])


def chain(entries: Sequence[Entry], paint: Paint = unpainted) -> str:
    """A trace: each entry, with what happened to it."""
    lines = []
    for entry, row in zip(entries, _rows(entries, paint)):
        lines += [row, *[f"    saved {entry.time} by {_safe(entry.author)}"] * bool(entry.author)]
        lines += [f"    {_event(event)}" for event in entry.history]
    return "\n".join(lines)


def patch(diff: str) -> str:
    if not diff:
        return "The patch is empty: binaries and files of secrets are left out."
    return "\r\n".join(map(plain.visible, diff.split("\r\n")))  # line ends matter to `git apply`


def tags(counts: dict[str, dict[str, int]]) -> str:
    lines = []
    for title, found in counts.items():
        lines += [f"{title}:", *(f"{count:>6}  {_safe(name)}" for name, count in found.items())] * bool(found)
    return "\n".join(lines) or "No tags or anchors yet."


def _rows(entries: Sequence[Entry], paint: Paint) -> list[str]:
    places = [_safe(entry.file if entry.kind == "topic" else entry.section, 24) for entry in entries]
    states = ["auto" if entry.file == names.AUTO_CHANGES else entry.status for entry in entries]
    wide, wider = (max(map(len, column), default=0) for column in (places, states))
    lines = []
    for entry, place, state in zip(entries, places, states):
        columns = [paint("id", entry.id), paint("quiet", entry.date or "undated".ljust(10)), place.ljust(wide)]
        row = [*columns, paint(entry.status, state.ljust(wider)), entry.excerpt or _gist(entry, _WIDTH)]
        below = [_safe(entry.why, 400)] * bool(entry.why)
        below += [_safe(f"{c['hash'][:8]} {c['time'][:10]} {c['author']}: {c['subject']}") for c in entry.commits]
        lines.append("\n    ".join(["  ".join(row), *below]))
    return lines


def _gist(entry: Entry, width: int) -> str:
    if entry.kind == "change":
        from memloop.format.change import Change

        return _safe(Change.parse(entry.text).headline, width)
    return _safe(entry.text[: 20 * width], width)


def _event(event: dict[str, str]) -> str:
    who = f" by {event['author']}" if event["author"] else ""
    return _safe(f"{event['action']} {event['time']}{who}" + f": {event['detail']}" * bool(event["detail"]), 2200)


def _safe(text: str, width: int = _WIDTH) -> str:
    return plain.inline(text, width)
