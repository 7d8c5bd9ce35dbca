"""Choose the last session, and write the part of the brief that says how it went."""

from __future__ import annotations

import re
import time
from collections.abc import Collection, Iterable, Iterator

from memloop.base import Record
from memloop.history import History
from memloop.model import Kind, PastSession, Said
from memloop.model.past import SHORT_ID
from memloop.places.locate import place_of
from memloop.recall.layout import Measure
from memloop.store import Store
from memloop.text import dates, plain, words
from memloop.text.speakers import without_pastes

TITLE = "Last Session"
_MOST_CHARS = 850
_FEWEST_CHARS = 300
_MOST_FILES = 5
_LONGEST_ASIDE = 80  # a closing reply this short, such as "See you!", says little alone
_HAND_OFF_DAYS = 14
_MOST_CONSIDERED = 100
_READ_AT_ONCE = 10
_SECONDS_SILENT = 30 * 60  # after this, a session in the middle of a turn has probably been closed
# Below these, a session that changed nothing was a greeting or a passing question.
_WORDS_ASKED = 6
_CHARS_SAID = 80
_CHARS_ANSWERED = 600
_WORDS_IN_A_GREETING = 2


class HandOff(Record):
    session: PastSession
    is_running: bool


def choose(history: History, but: str) -> HandOff | None:
    """Choose the latest session of this branch, worktree and package."""
    latest = _latest(history, _HAND_OFF_DAYS, {but})
    worktree, package = place_of(history.folder.start)
    here = (s for s in latest if s.package == package and _is_same_work(s, history, worktree))
    best = _best(history, here)
    since = dates.moment(time.time() - _SECONDS_SILENT)
    return HandOff(best, best.is_mid_turn and best.ended >= since) if best else None


def _is_same_work(session: PastSession, history: History, worktree: str) -> bool:
    """Compare branches, each of which is in one worktree at a time; or else the worktrees."""
    if session.branch:
        return session.branch == history.folder.branch
    return session.worktree == worktree


def _best(history: History, latest_first: Iterable[PastSession]) -> PastSession | None:
    """Choose the latest session of substance; or else a slight one, or else a script's."""
    slight = scripted = None
    for session in _whole(history, latest_first):
        if not has_substance(session) and _words_asked(session) <= _WORDS_IN_A_GREETING:
            continue
        if session.is_scripted:
            scripted = scripted or session
        elif has_substance(session):
            return session
        else:
            slight = slight or session
    return slight or scripted


def as_text(store: Store, hand_off: HandOff, room: int, size: Measure) -> str:
    if room < _FEWEST_CHARS:
        return ""
    title = f"\n## {TITLE}\n"
    room = min(room, _MOST_CHARS) - len(title)
    quotation = _quotation(store, hand_off.session, hand_off.is_running, room, size)
    return quotation and title + quotation


def _labels(session: PastSession, is_running: bool) -> str:
    labels = [
        session.branch and f"on {session.branch}",
        not session.branch and session.worktree and f"in the worktree {session.worktree}",
        session.package and f"in {session.package}",
        session.is_scripted and "run by a script",
        is_running and "still running",
    ]
    return "".join(f", {plain.inline(str(label), 50)}" for label in labels if label)


def _quotation(
    store: Store, session: PastSession, is_running: bool, room: int, size: Measure
) -> str:
    when = session.ended[:16].replace("T", " ")
    heading = (
        f"An unreviewed record from {when} UTC{_labels(session, is_running)}; "
        f"`memloop history show {session.id[:SHORT_ID]}` has more.\n"
    )
    parts = _conversation(session, is_running)
    parts.update(Files=_files(session), Checkpoint=_last_checkpoint(store, session))
    parts = {label: _as_prose(text) for label, text in parts.items() if text}
    left = room - size(heading) - sum(len(f"- {label}: \n") for label in parts)
    while left > 0:
        widths = _shared_out(parts, left)
        lines = [f"- {label}: {_cut(text, widths[label])}\n" for label, text in parts.items()]
        if size(text := heading + "".join(lines)) <= room:
            return text
        left = left * 4 // 5  # the host counts bytes
    return ""


def _conversation(session: PastSession, is_running: bool) -> dict[str, str]:
    spoken = [p for p in session.passages if p.kind in (Said.PROMPT, Said.REPLY)]
    is_asked = session.texts(Said.PROMPT) or session.texts(Said.PLAN)
    subject = session.subject if is_asked else ""
    last_request = "".join(session.requests[1:][-1:])
    ending = _ending(session)
    if is_running:
        return {"Asked": subject, "Working on": last_request, "Last reply": ending}
    if spoken and spoken[-1].kind is Said.PROMPT:
        last = without_pastes(spoken[-1].text)
        unanswered = "" if last == subject else last
        return {"Asked": subject, "Last reply": ending, "Left unanswered": unanswered}
    return {"Asked": subject, "Last asked": last_request, "Ended": ending}


def _ending(session: PastSession) -> str:
    """Return the answer to the last request, and then what the last reply adds to that."""
    finals = session.final_replies()
    last_request = "".join(session.requests[-1:])
    # Of a request that was made twice, only the later one's answer is still true.
    places = {without_pastes(passage.text): at for at, passage in enumerate(session.passages)}
    after = session.passages[places[last_request] :] if last_request else ()
    replies = [passage.text for passage in finals if passage in after] or [
        p.text for p in finals[-1:]
    ]
    if len(replies) > 1:  # "commit" and "create a PR" came after it
        return f"{replies[0]}\n… {_sentences(_as_prose(replies[-1]))[0]}"
    if len("".join(replies)) <= _LONGEST_ASIDE:
        # Where a rule kept the turn going, its answer is the reply before.
        answers = [p for p in after if p.kind is Said.REPLY and len(p.text) > _LONGEST_ASIDE]
        return "\n… ".join(p.text for p in [*(answers[-1:] or finals[-2:-1]), *finals[-1:]])
    return replies[0]


def _as_prose(markdown: str) -> str:
    """Put a text on one line. A table or a block of code would be unreadable there."""
    text = plain.for_model(markdown)
    text = re.sub(r"(?ms)^[ \t]*(```|~~~).*?(?:^[ \t]*\1[^\n]*|\Z)", "[code].", text)
    text = re.sub(r"(?m)(?:^[ \t]*\|.*\n?){2,}", "[table].\n", text)
    lines = [re.sub(r"^(?:#+|[-*]) +|\*\*|^-{3,}$", "", line.strip()) for line in text.split("\n")]
    *earlier, last = list(filter(None, lines)) or [""]
    closed = [line if line.endswith(tuple(".!?:;,…。")) else f"{line}." for line in earlier]
    return plain.one_line(plain.for_model(" ".join([*closed, last])))


def _sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.!?])(?<!\s\d\.)(?<!^\d\.) |(?<=[。！？])", text)


def _files(session: PastSession) -> str:
    paths = session.paths
    more = f" and {len(paths) - _MOST_FILES} more" if len(paths) > _MOST_FILES else ""
    return ", ".join(paths[:_MOST_FILES]) + more


def _last_checkpoint(store: Store, session: PastSession) -> str:
    for entry in filter(None, map(store.index.exact, reversed(session.saved[-20:]))):
        if entry.kind is Kind.CHECKPOINT and entry.is_current:
            return f"[{entry.id}] {entry.text}"
    return ""


def _shared_out(parts: dict[str, str], room: int) -> dict[str, int]:
    """Divide the room equally, with three shares for the ending, passing on what is left."""
    weights = {label: 3 if label in ("Ended", "Last reply") else 1 for label in parts}
    widths = {}
    for label in sorted(parts, key=lambda label: len(parts[label]) / weights[label]):
        share = room * weights[label] // sum(weights.values())
        widths[label] = min(plain.units(parts[label]), share)
        room -= widths[label]
        del weights[label]
    return widths


def _cut(text: str, width: int) -> str:
    """Cut the middle of a long reply, which opens with the result and ends with what is next."""
    if plain.units(text) <= width:
        return text
    last = _sentences(text)[-1]
    if len(last) > width >= 200:  # one long run of words, whose end may yet say what is next
        last = last[-(width // 3) :].partition(" ")[2]
    end = f" {last}" if plain.units(last) <= width // 3 else ""
    *whole, cut = _sentences(plain.shorten(text, width - plain.units(end) - 1))
    return f"{' '.join(whole)} …{end}" if whole else cut + end


def unsaved(history: History, days: int, but: Collection[str]) -> Iterator[PastSession]:
    candidates = [session for session in _latest(history, days, but) if not session.saved]
    return (s for s in _whole(history, candidates) if has_substance(s) and not s.is_scripted)


def has_substance(session: PastSession) -> bool:
    if session.files or session.saved or session.texts(Said.COMMIT) or session.texts(Said.PLAN):
        return True
    asked = _words_asked(session)
    answered = sum(map(len, session.texts(Said.REPLY)))
    if asked >= _WORDS_ASKED:
        return answered + sum(map(len, session.texts(Said.PROMPT))) >= _CHARS_SAID
    return asked > _WORDS_IN_A_GREETING and answered >= _CHARS_ANSWERED


def _words_asked(session: PastSession) -> int:
    """Count the words typed. Looking something up with a slash command is not work of its own."""
    return len(words.tokens(" ".join(text[:200] for text in session.requests[:10])))


def _latest(history: History, days: int, but: Collection[str]) -> Iterator[PastSession]:
    """Yield the latest sessions without their passages, newest first, reading few at a time."""
    ids = [id for id in history.ended_since(dates.days_from_now(-days)) if id not in but]
    # Names do not order one day's sessions. The times of their files nearly do.
    ids.sort(key=lambda id: (history.names[id][:10], history.modified(id)), reverse=True)
    for at in range(0, min(len(ids), _MOST_CONSIDERED), _READ_AT_ONCE):
        found = filter(None, map(history.front_matter, ids[at : at + _READ_AT_ONCE]))
        yield from sorted(found, key=lambda session: session.ended, reverse=True)


def _whole(history: History, sessions: Iterable[PastSession]) -> Iterator[PastSession]:
    return filter(None, (history.load(session.id) for session in sessions))
