"""Choose the last session, and write the part of the brief that says how it went."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from memloop.history.records import History
from memloop.model.entry import Kind
from memloop.model.past import PastSession, Said
from memloop.recall.budget import Measure
from memloop.store.store import Store
from memloop.text import dates, plain, prompts, words

TITLE = "Last Session"
MOST_CHARS = 850
_FEWEST_CHARS = 300
_MOST_FILES = 5
_LONGEST_ASIDE = 80  # a closing reply this short, such as "See you!", says little alone

_HAND_OFF_DAYS = 14
_MOST_CONSIDERED = 100
# Below these, a session that changed nothing was a greeting or a passing question.
_WORDS_ASKED = 6
_CHARS_SAID = 80
_CHARS_ANSWERED = 600
_WORDS_IN_A_GREETING = 2


def hand_off(store: Store, session: PastSession, room: int, size: Measure) -> str:
    if room < _FEWEST_CHARS:
        return ""
    branch = f", on {plain.inline(session.branch, 40)}" if session.branch else ""
    heading = (
        f"\n## {TITLE}\n"
        f"An unreviewed record from {session.ended[:16].replace('T', ' ')} UTC{branch}; "
        f"`memloop history show {session.id[:13]}` has more.\n"
    )
    parts = {**_conversation(session), "Files": _files(session)}
    parts["Checkpoint"] = _last_checkpoint(store, session)
    parts = {label: plain.inline(text[:4000], 4000) for label, text in parts.items() if text}
    left = room - size(heading) - sum(len(f"- {label}: \n") for label in parts)
    while left > 0:
        widths = _shared_out(parts, left)
        lines = [f"- {label}: {_cut(text, widths[label])}\n" for label, text in parts.items()]
        if size(text := heading + "".join(lines)) <= room:
            return text
        left = left * 4 // 5  # the host counts bytes
    return ""


def _conversation(session: PastSession) -> dict[str, str]:
    prompts = session.texts(Said.PROMPT)
    replies = [passage.text for passage in session.final_replies()]
    spoken = [p.kind for p in session.passages if p.kind in (Said.PROMPT, Said.REPLY)]
    ending = replies[-1] if replies else ""
    if len(ending) <= _LONGEST_ASIDE:
        ending = " … ".join(replies[-2:])

    parts = {"Asked": session.subject if prompts else ""}
    last_prompt = prompts[-1] if prompts and prompts[-1] != session.subject else ""
    if spoken and spoken[-1] is Said.PROMPT:
        return {**parts, "Last reply": ending, "Left unanswered": last_prompt}
    return {**parts, "Last asked": last_prompt, "Ended": ending}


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
    if plain.units(text) <= width or width < 200:
        return plain.shorten(text, width)
    end = text[-(width // 3) :]
    end = end.partition(" ")[2] or end
    return f"{plain.shorten(text, width - plain.units(end) - 1)} {end}"


def last_session(history: History, but: str) -> PastSession | None:
    """Choose the latest session of substance, on this branch if it can, or else a slight one."""
    candidates = _latest(history, _HAND_OFF_DAYS, {but})
    candidates.sort(key=lambda session: session.branch != history.folder.branch)
    slight = None
    for session in _whole(history, candidates):
        if has_substance(session):
            return session
        if not slight and _words_asked(session) > _WORDS_IN_A_GREETING:
            slight = session
    return slight


def unsaved(history: History, days: int, but: Collection[str]) -> Iterator[PastSession]:
    candidates = [session for session in _latest(history, days, but) if not session.saved]
    return filter(has_substance, _whole(history, candidates))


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
    typed = [text[:200] for text in session.texts(Said.PROMPT) if not prompts.is_command(text)]
    return len(words.tokens(" ".join(typed[:10])))


def _latest(history: History, days: int, but: Collection[str]) -> list[PastSession]:
    """List the latest sessions without their passages, newest first."""
    ids = sorted(history.ended_since(dates.days_from_now(-days)), key=history.names.__getitem__)
    found = (history.front_matter(id) for id in _cut_at_a_day(history, ids) if id not in but)
    return sorted(filter(None, found), key=lambda session: session.ended, reverse=True)


def _cut_at_a_day(history: History, ids: list[str]) -> list[str]:
    """Keep the last hundred or so. Names do not order one day's sessions, so a day stays whole."""
    if len(ids) <= _MOST_CONSIDERED:
        return ids
    return history.ended_since(history.names[ids[-_MOST_CONSIDERED]][:10])


def _whole(history: History, sessions: list[PastSession]) -> Iterator[PastSession]:
    return filter(None, (history.load(session.id) for session in sessions))
