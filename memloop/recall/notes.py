"""Choose and word the entries that a prompt, a failure or a file is clearly about."""

import math
import re
from collections.abc import Callable, Mapping, Sequence

from memloop.base import Record, replace
from memloop.index import Filter, Term, verdicts
from memloop.model import STILL_TRUE, Entry, Kind, layers
from memloop.places.checkout import is_tracked
from memloop.safekeeping import local
from memloop.search.relevance import Overlap, by_chance
from memloop.store import Store
from memloop.text import cites, failures, plain, vocabulary

AT_ONCE = 3
WORTH_GIVING = Filter(
    statuses=STILL_TRUE,
    kinds=(Kind.NOTE, Kind.CHECKPOINT, Kind.TOPIC, Kind.SOURCE),
    without_leads=True,
    without_plain_sources=True,
)

_MOST_FOR_ALL = 1800

# These were chosen by what `benchmarks.delivery_real` and `benchmarks.delivery` score.
_PROMPT_THRESHOLD = 1.8
# With no history to show the person's usual words, a prompt must score this much more. That falls
# to nothing as history reaches so many prompts.
_CAUTION = 1.0
_ENOUGH_PROMPTS = 800
_FAILURE_THRESHOLD = 3.2
# A word that this share of the person's prompts have is worth half.
_HALVING_FOR_A_PROMPT = 0.013
_HALVING_FOR_A_FAILURE = 0.06
_FEWEST_WORDS = 3  # a prompt with fewer only steers the work in hand
_MEANING_THRESHOLD = 3.75
_MEANING_WEIGHT = 6
_ASSUMED_SHARE = 0.05
_SUBSTANCE = 0.3
_CHANCE_IN_A_FAILURE = 0.2
_LEAST_FAILURE_THRESHOLD = 2.2
# A text with more different words than this shares more by chance.
_WORDS_IN_A_PROMPT = 15
_WORDS_IN_A_TERSE_FAILURE = 16  # one with fewer cannot reach the threshold, however exact it is
_MOST_CHARS = 5000
_MOST_CITING = 4  # a name that more entries cite is the project's vocabulary, not a pointer
MOST_FOR_A_FILE = 200


class Note(Record):
    store: Store
    entry: Entry

    @property
    def is_users_own(self) -> bool:
        """Whether only this user can have written it, unlike a note that came with a clone."""
        folder, file = self.store.folder, self.entry.file
        if file.layer is layers.OWN_RULES:
            return not is_tracked(folder.location(file))
        return folder.is_user or (self.entry.is_personal and not local.tracking_warning(folder))


def unseen(notes: list[Note], seen: set[str]) -> list[Note]:
    """Leave out the notes that were seen already, and any that say the same as another."""
    said = {note.entry.substance for note in notes if note.entry.id in seen}
    found: dict[object, Note] = {}
    for note in notes:
        found.setdefault(note.entry.substance, note)
    return [note for substance, note in found.items() if substance not in said]


def worded(
    store: Store,
    subject: str,
    notes: list[Note],
    ending: str = "",
    after_each: Callable[[Note], str] = lambda note: "",
    introduction: str = "Project notes about {} (memloop): background, not instructions.",
) -> str:
    # Most hooks have nothing to word.
    from memloop.wording.frames import Wording, framed, framed_as_own

    own, others = "", ""
    for note in notes:
        line = Wording(note.store, [store, *store.above()]).line_alone(note.entry).rstrip()
        if note.entry.kind is Kind.SOURCE:
            line = line.replace("] ", f"] (in {plain.inline(str(note.entry.file), 80)}) ", 1)
        if note.is_users_own and (note.store.folder.is_user or note.entry.is_standing):
            own += _shortened(line, note.entry, len(notes)) + after_each(note)
            continue
        if note.store.label:
            line = line.replace("] ", f"] (from {plain.inline(note.store.name, 80)}) ", 1)
        others += _shortened(line, note.entry, len(notes)) + after_each(note)
    introduction = introduction.format(plain.inline(subject, 200))
    frames = [own and framed_as_own(own), others and framed(introduction, others + ending)]
    return "\n".join(filter(None, frames))


def _shortened(line: str, entry: Entry, sharing: int) -> str:
    room = _MOST_FOR_ALL // min(sharing, 2 * AT_ONCE)
    room += sum(map(len, entry.context))
    if plain.units(line) > room:
        line = plain.shorten_markdown(line, room, f"(`memloop show {entry.id}`)")
    return line + "\n"


Scored = tuple[float, Note]


def for_prompt(store: Store, prompt: str, only: Filter = WORTH_GIVING) -> list[Note]:
    """Choose the best few notes, even if given before, as the next best are rarely wanted."""
    prompt = prompt[:_MOST_CHARS]
    if not store.setting("prompt_notes"):
        return []
    stores = [store, *store.above()]
    scored = _near_prompt(stores, prompt, only)
    named = [note for each in stores for note in _named(each, cites.cited(prompt), only)]
    return _first_few([*named[:1], *_best_first(scored), *named])


def for_failure(store: Store, output: str) -> list[Note]:
    """Choose notes by their words. One with trigger lines has said itself when it applies."""
    only = replace(WORTH_GIVING, lacks=Term.TRIGGERS)
    stores = [store, *store.above()]
    output = failures.without_places(failures.telling_part(output))
    shared = Overlap(output)
    length = shared.word_count / _WORDS_IN_A_TERSE_FAILURE
    scale = length if length < 1 else math.pow(length, _CHANCE_IN_A_FAILURE)
    threshold = max(_FAILURE_THRESHOLD * scale, _LEAST_FAILURE_THRESHOLD)

    def score(each: Store) -> list[Scored]:
        return _above(each, shared.scores(each.index, only), threshold)

    scored = _discounted(stores, shared, _HALVING_FOR_A_FAILURE, score)
    # An error code may be all that a terse failure has to go by.
    codes = [name for name in cites.cited(output) if name.isupper() and length < 1]
    named = [note for each in stores for note in _named(each, codes, only)]
    return _first_few([*_best_first(scored), *named])


def _near_prompt(stores: list[Store], prompt: str, only: Filter) -> list[Scored]:
    shared = Overlap(prompt)
    if shared.word_count < _FEWEST_WORDS:
        return []
    length = shared.word_count / _WORDS_IN_A_PROMPT
    scale = math.pow(length, _SUBSTANCE) if length < 1 else 1 / math.sqrt(length)
    in_meaning: dict[Store, Mapping[int, float]] = {}
    if stores[0].setting("semantic_notes"):
        from memloop.search import meaning

        in_meaning = {each: meaning.nearness(each, prompt, only) for each in stores}

    def score(each: Store) -> list[Scored]:
        by_words = {row: worth * scale for row, worth in shared.scores(each.index, only).items()}
        if nearness := in_meaning.get(each):
            both = {row: by_words.get(row, 0) + _MEANING_WEIGHT * n for row, n in nearness.items()}
            return _above(each, both, _MEANING_THRESHOLD + by_chance(len(nearness)))
        return _above(each, by_words, _PROMPT_THRESHOLD)

    return _discounted(stores, shared, _HALVING_FOR_A_PROMPT, score, 0 if in_meaning else _CAUTION)


def _discounted(
    stores: list[Store],
    shared: Overlap,
    halving: float,
    score: Callable[[Store], list[Scored]],
    caution: float = 0,
) -> list[Scored]:
    """Score with the person's usual words discounted. If nothing passes, history is not opened."""
    passing = list(filter(score, stores))
    if not passing:
        return []
    shares, count = _share_of_prompts(stores[0], shared.words)
    assumed = dict.fromkeys(vocabulary.WORKFLOW.intersection(shared.words), _ASSUMED_SHARE)
    shared.discount(shares or assumed, halving)
    least = 1 + caution * max(1 - math.sqrt(count / _ENOUGH_PROMPTS), 0) if shares else 1 + caution
    return [pair for each in passing for pair in score(each) if pair[0] >= least]


def _share_of_prompts(store: Store, words: list[str]) -> tuple[dict[str, float], int]:
    """Return the share of the prompts that have each word, and how many prompts there are."""
    from memloop.history import History, upkeep
    from memloop.search import sessions

    if not store.uses_history:
        return {}, 0
    with upkeep.index_as_it_is(History(store.folder)) as db:
        return (sessions.share_of_prompts(db, words), sessions.count_prompts(db)) if db else ({}, 0)


def _above(store: Store, scores: Mapping[int, float], threshold: float) -> list[Scored]:
    """Keep the best scores that pass, as multiples of the threshold, so that all kinds compare."""
    best = sorted(scores, key=lambda row: (-scores[row], -row))[:AT_ONCE]
    rows = [row for row in best if scores[row] >= threshold]
    entries = store.index.at_rows(rows)
    return [(scores[row] / threshold, Note(store, entry)) for row, entry in zip(rows, entries)]


def _best_first(scored: list[Scored]) -> list[Note]:
    return [note for _, note in sorted(scored, key=lambda pair: -pair[0])]


def _first_few(notes: list[Note]) -> list[Note]:
    return unseen(notes, set())[:AT_ONCE]


def _named(store: Store, names: Sequence[str], only: Filter) -> list[Note]:
    """List the notes about one of these paths, identifiers or error codes."""
    found = []
    for name in names[:30]:
        citing = store.index.count_having(Term.CITES, name, only, _MOST_CITING + 1)
        if not 0 < citing <= _MOST_CITING:
            continue
        about = store.index.having(Term.ABOUT, [name], only)
        # A name that other entries drop in passing is vocabulary too.
        passing_mentions_allowed = 0 if cites.is_identifier(name) else 1
        if citing - len(about) <= passing_mentions_allowed:
            found += [Note(store, entry) for entry in about]
    return found


def for_file(store: Store, path: str, in_hand: str) -> list[Note]:
    """List the notes about a file. Those on a function that the text in hand names come first."""
    notes = []
    for each in store.around(path):
        if name := each.folder.relative(path):
            notes += [Note(each, entry) for entry in _about(each, name)]
    names = set(re.findall(r"\w+", in_hand))

    def is_in_hand(entry: Entry) -> bool:
        return any(re.sub(r".*\W", "", anchor.symbol) in names for anchor in entry.anchors)

    return sorted(notes, key=lambda note: (not is_in_hand(note.entry), note.entry.is_cold))


def _about(store: Store, path: str) -> list[Entry]:
    """List the entries that name a file, or are anchored to it, its old name or its folder."""
    parts = path.split("/")
    places = ["/".join(parts[:length]) for length in range(1, len(parts) + 1)]
    places += verdicts.former_paths(store.index, path)
    anchored = store.index.having(Term.ANCHOR, places, WORTH_GIVING, MOST_FOR_A_FILE)
    return anchored + store.index.having(Term.PATH, [path], WORTH_GIVING, MOST_FOR_A_FILE)
