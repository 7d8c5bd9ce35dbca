"""What past sessions say of a prompt: that the person is repeating it, or where it was decided.

The model can see neither for itself. It is left to judge what to make of them.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from zlib import crc32

from memloop.base import Record
from memloop.history import History, index, upkeep
from memloop.history.records import INDEX
from memloop.index import Term
from memloop.model import Kind, Said
from memloop.model.past import SHORT_ID
from memloop.places import Folder
from memloop.recall.notes import Note
from memloop.search.query import Query
from memloop.search.sessions import Listed, standing_out
from memloop.state import ProjectLog, Session
from memloop.store import Store
from memloop.text import plain, prompts, sayings, words
from memloop.text.sayings import Saying

_OPENING = "The user has said this before"
_SAVE = (
    "If that is a standing way of working, save it now, so that they need not say it again: "
    "`memloop save Conventions 'the rule' --personal`. If it is an ordinary request, ignore this."
)
_ADD_A_TRIGGER = (
    "If they are repeating that rule, it has failed. Don't save it again. If a command or an edit "
    "shows the mistake, {}, so that memloop stops it next time. The forms are {}"
)
_MOST_UNINDEXED = 2  # of the latest sessions
_MOST_UNINDEXED_PROMPTS = 30
_MOST_RULES = 12
_MOST_CUES = 2  # on one subject
_LIKENESS_TO_A_RULE_ALONE = 0.5
_NEARLY_THE_SAME = 0.9
_FEWEST_WORDS = 6
_MOST_CHARS = 3000
_MOST_NAMED = 2


class Earlier(Record):
    session: str
    day: str
    saying: Saying


class Cue(Record):
    earlier: Earlier | None
    rule: Note | None


def cue_for(store: Store, prompt: str, session: str) -> Cue | None:
    """Return the cue that is due, and note it. A session gets one on each subject."""
    said, log = sayings.in_prompt(prompt), ProjectLog(store.folder)
    repeat = _best_repeat(History(store.folder), said, session) if said else None
    if repeat:
        ours, earlier = repeat
        rule = _rule_like(store, [ours, earlier.saying], 0)
        shared = {f"{crc32(stem.encode()):x}" for stem in ours.stems & earlier.saying.stems}
        cued_in = [id for id, *its in map(str.split, log.values("cue")) if len(shared & {*its}) > 1]
        # The model has twice taken it for an ordinary request, so another cue would be noise.
        if not rule and (len(cued_in) >= _MOST_CUES or session in cued_in):
            return None
        log.note("cue", " ".join([session or "-", *shared]))
    else:
        orders = [each for each in said if len(each.stems) > 2 or prompts.is_rule(each.text)]
        earlier, rule = None, _rule_like(store, orders, _LIKENESS_TO_A_RULE_ALONE)
    if rule and Session(store.folder, session).first_time(f"said again {rule.entry.id}"):
        log.note("said again", rule.entry.id)
        return Cue(earlier, rule)
    return Cue(earlier, None) if earlier and not rule else None


def _best_repeat(history: History, said: list[Saying], but: str) -> tuple[Saying, Earlier] | None:
    pairs = ((ours, theirs) for theirs in _candidates(history, said, but) for ours in said)
    alike = [(ours, theirs) for ours, theirs in pairs if sayings.likeness(ours, theirs.saying)]
    return max(
        alike, key=lambda two: (sayings.likeness(two[0], two[1].saying), two[1].day), default=None
    )


def _candidates(history: History, said: list[Saying], but: str) -> Iterator[Earlier]:
    """Ask the index as it is, and read the few records that it has not taken in yet."""
    with upkeep.index_as_it_is(history) as db:
        rows = [row for each in said for row in index.sayings_near(db, each, but)] if db else []
    yield from (Earlier(*row) for row in dict.fromkeys(rows) if row[0] in history.names)
    indexed = os.path.getmtime(history.own(INDEX)) if db else 0
    times = {id: history.modified(id) for id in list(history.names)[-20:] if id != but}
    newer = sorted((id for id in times if times[id] >= indexed), key=times.__getitem__)
    for session in filter(None, map(history.load, newer[-_MOST_UNINDEXED:])):
        asked = [p for p in session.passages if p.kind is Said.PROMPT and not session.is_scripted]
        for prompt in asked[-_MOST_UNINDEXED_PROMPTS:]:
            for each in sayings.in_prompt(prompt.text):
                yield Earlier(session.id, prompt.time[:10], each)


def _rule_like(store: Store, said: list[Saying], least: float) -> Note | None:
    stems = {stem for each in said for stem in each.stems}
    stems |= words.content_words("pull request") if "pr" in stems else set()
    # Each counts as a whole message, since few rules are compared and chance likeness is rare.
    said = [Saying(each.text, each.stems) for each in said]
    best, found = least, None
    for each in [store, *store.above()] if stems else []:
        for entry in each.index.sharing_words(stems, _MOST_RULES, Term.RULE_WORD):
            theirs = list(map(sayings.of, entry.sentences))
            likeness = max((sayings.likeness(a, b) for a in said for b in theirs), default=0)
            # Most lines of an instruction file only describe, and a task may name the same things.
            may_describe = least and entry.kind is Kind.SOURCE and not entry.triggers
            may_describe = may_describe and not prompts.is_rule(entry.statement)
            if likeness and likeness >= max(best, _NEARLY_THE_SAME if may_describe else 0):
                best, found = likeness, Note(each, entry)
    return found


def cue_text(cue: Cue) -> str:
    from memloop.rules.triggers import FORMS, inherited

    opening = f"{_OPENING}."
    if earlier := cue.earlier:
        opening = f"{_OPENING}, on {earlier.day}: “{plain.inline(earlier.saying.text, 300)}”."
    if not cue.rule:
        return f"{opening}\n{_SAVE}"
    entry, option = cue.rule.entry, " --user" * cue.rule.store.folder.is_user
    how = f"give `memloop edit {entry.id} TEXT{option}` the rule with a trigger line under it"
    if not entry.file.is_writable:
        how = "offer to type a trigger under it, as an indented bullet"
    elif entry.triggers:  # an edit replaces them all
        how += f", and the lines that it has ({plain.inline(inherited('', [entry.text]), 400)})"
    rule = f"[{entry.id}] in {plain.inline(str(entry.file), 80)}"
    quoted = plain.inline(entry.statement, 200)
    return (
        f"{opening} It is already a rule, {rule}: “{quoted}”.\n{_ADD_A_TRIGGER.format(how, FORMS)}"
    )


def is_worth_a_search(prompt: str) -> bool:
    return len(Query(prompt[:_MOST_CHARS]).terms) >= _FEWEST_WORDS


def sessions_matching(folder: Folder, prompt: str, current: str) -> list[Listed]:
    """List the sessions that stand out, the later first. The index is taken as it is."""
    history = History(folder)
    with upkeep.index_as_it_is(history) as db:
        found = standing_out(db, Query(prompt[:_MOST_CHARS]), but=current) if db else []
    present = [session for session in found[:_MOST_NAMED] if session.id in history.names]
    return sorted(present, key=lambda session: session.ended, reverse=True)


def pointer_text(found: list[Listed]) -> str:
    from memloop.wording.frames import framed

    opening = "An earlier session matches this prompt, and may hold decisions that the code doesn't"
    lines = [f"{opening}:" if len(found) == 1 else f"{opening}. So does one before it:"]
    for session in found:
        command = f"memloop history show {session.id[:SHORT_ID]}"
        lines.append(f"- {session.ended[:10]}, “{plain.inline(session.title, 80)}”: `{command}`")
    return framed("From history (memloop).", "\n".join(lines))
