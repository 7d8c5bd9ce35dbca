"""Reduce an entry to claims: what each sentence is about, the values it gives, and whether it denies."""

from __future__ import annotations

import re
import unicodedata
from typing import NamedTuple

from memloop.text import lexicon
from memloop.text.dates import DAY
from memloop.text.phrasing import canonical, tokens
from memloop.text.words import fold, stem

_MAX_SENTENCES = 4
_MAX_WORDS = 30
_REASON = re.compile(r"(?:\| | (?:because|since|so that|due to|as it|which) |, so | [—–] ).*| \([^()]*\)", re.S)
_LABEL = re.compile(r"(?i)^[-* ]*(?:next|note|todo|why|reason|rejected|fix|rule|decision|important|see|source): ")
_ORDER = re.compile(r"(?i)(.+) (before|after) (.+)")
_NONE: frozenset[str] = frozenset()


class Claim(NamedTuple):
    subject: frozenset[str]
    values: frozenset[tuple[str, str]]  # (kind, value)
    words: frozenset[str]  # the subject and the values
    negated: bool
    says_not: bool  # negated by "not" or "never", rather than by a word such as "disable"
    order: tuple[str, ...]  # the words as they came
    only_order: bool = False  # a whole choice, which is compared with another only for swapped options
    sooner: frozenset[str] = _NONE  # what happens first, in "X before Y" or "Y after X"
    option: frozenset[str] = _NONE  # in a choice between two, the one that this claim is about
    versus: frozenset[str] = _NONE  # and the other
    topic: str = ""  # a gotcha's [module]
    problem: frozenset[str] = _NONE  # what a gotcha's rule is for


def claims(text: str) -> list[Claim]:
    text = unicodedata.normalize("NFKC", text[:600]).replace("’", "'")
    text = re.sub(rf"^{DAY}\s*[|:—-]?\s*", "", text)
    tagged = re.match(r"\[([^\]]+)\] ", text)
    topic, text = (fold(tagged[1]), text[tagged.end() :]) if tagged else ("", text)
    sentences = re.split(r"(?<=[.!;])\s+|[。\n]", text.partition(" | reason:")[0])[:_MAX_SENTENCES]
    first = _of_sentence(_LABEL.sub("", sentences[0]))
    # "Never retry." or "Formula: …" after an opening sentence is about that sentence's subject.
    later = [_of_sentence(sentence) for sentence in sentences[1:] if not re.match(r"[-* ]*\w+: ", sentence)]
    found = first + [claim for group in later for claim in group if len(claim.subject) > 1 and len(claim.words) > 2]
    return [claim._replace(topic=topic) for claim in found if 0 < len(claim.words) <= _MAX_WORDS]


def _of_sentence(sentence: str) -> list[Claim]:
    problem, *rule = re.split(r" (?:→|->|=>) ", sentence, maxsplit=1)
    found = _of_clause(problem)
    if not rule:
        return found
    return [
        found[0],
        *(c._replace(problem=found[0].words, subject=c.subject or frozenset("→")) for c in _of_clause(rule[0])),
    ]


def _of_clause(clause: str) -> list[Claim]:
    clause = canonical(_REASON.sub("", clause))
    chosen, is_choice, rejected = clause.partition(" instead of ")
    whole = _Clause(tokens(clause)).claim()
    if is_choice:
        return [whole._replace(only_order=True), *_of_choice(_Clause(tokens(chosen)), _Clause(tokens(rejected)))]
    if order := _ORDER.fullmatch(clause):
        sooner = _Clause(tokens(order[1 if order[2].lower() == "before" else 3])).claim()
        return [whole._replace(sooner=sooner.words)]
    return [whole]


def _of_choice(left: _Clause, right: _Clause) -> list[Claim]:
    """A choice of X over Y is two claims: X, and not Y."""
    cut = right.phrase_end(0)
    start, end, _ = left.slot()
    if not end:
        size = len(_Clause(right.typed[:cut]).claim().words)  # the options are taken to be of a length
        start, end = max(len(left.typed) - size, 0), len(left.typed)
    before, chosen, after = left.typed[:start], left.typed[start:end], left.typed[end:] + right.typed[cut:]
    yes, no = (_Clause(before + option + after).claim()._replace(order=()) for option in (chosen, right.typed[:cut]))
    taken, left_out = yes.words - no.words, no.words - yes.words
    return [
        yes._replace(option=taken, versus=left_out),
        no._replace(option=left_out, versus=taken, negated=not no.negated, says_not=True),
    ]


class _Clause:
    def __init__(self, typed: list[str]) -> None:
        self.typed = typed
        self.plain = [fold(token) for token in typed]
        self.stems = [stem(lexicon.IRREGULAR.get(word, word)) for word in self.plain]
        self.is_foreign = any(
            word > "\u0400" or (word in lexicon.FOREIGN and word not in lexicon.FILLER and not token.isupper())
            for word, token in zip(self.plain, typed)
        )

    def phrase_end(self, start: int) -> int:
        """Where the next preposition is, past the first word."""
        stops = lexicon.PREPOSITIONS | lexicon.FOREIGN if self.is_foreign else lexicon.PREPOSITIONS
        return next((at for at in range(start + 1, len(self.plain)) if self.plain[at] in stops), len(self.plain))

    def claim(self) -> Claim:
        values: dict[int, tuple[str, str]] = {}
        used = {at for at, word in enumerate(self.plain) if word in lexicon.NEGATIONS}
        negated = says_not = bool(used)
        for at in range(len(self.plain)):
            if at in used:
                continue
            if self.stems[at] in lexicon.REVERSALS or self.plain[at].startswith(lexicon.FOREIGN_REVERSALS):
                negated = not negated
                used.add(at)
            elif value := self._number(at) or self._listed(at):
                values[at] = value
                used |= {at, at + 1} if value[0] in ("duration", "bytes", "share") else {at}
        start, end, kind = self.slot()
        named = [word for at in range(start, end) if at not in used and (word := self._content(at))]
        subject = {word for at in range(len(self.plain)) if at not in used and (word := self._content(at))}
        words = subject | {value for _, value in values.values()}
        if named and kind and not any(at < end for at in values):
            choice = next((lexicon.CHOICES[word] for word in named if word in lexicon.CHOICES), None)
            values[start] = choice or (kind, " ".join(named))
            subject -= set(named)
        order = tuple(word for word in self.stems if word not in ("the", "a", "an"))
        return Claim(frozenset(subject), frozenset(values.values()), frozenset(words), negated, says_not, order)

    def slot(self) -> tuple[int, int, str]:
        """Where the clause names a choice ("use X", "stored in X", "the region is X"), and its kind."""
        if self.is_foreign:
            return self._foreign_slot()
        for at in range(len(self.plain) - 1):
            if cue := self._cue(at):
                end = self.phrase_end(at + 1)
                kind = self._slot_kind(cue, at, end)
                return at + 1, len(self.plain) if kind == "place" else end, kind
        return 0, 0, ""

    def _cue(self, at: int) -> str:
        word, following = self.plain[at], self.plain[at + 1]
        if following in lexicon.PREPOSITIONS or self.stems[at + 1] in lexicon.CHOOSING:
            return ""
        if self.stems[at] in lexicon.CHOOSING:
            return "choice"
        if word in lexicon.PREPOSITIONS - {"for", "when", "during"}:
            placed = not lexicon.PLACING.isdisjoint(self.stems[:at])
            return "place" if placed else ""
        if word in ("named", "called"):
            return "identity"
        is_passive = self.stems[at + 1] in lexicon.PLACING and (
            following.endswith("ed") or self.stems[at + 1] not in lexicon.ATTRIBUTES
        )
        return "identity" if word in lexicon.COPULAS and not is_passive else ""

    def _slot_kind(self, cue: str, at: int, end: int) -> str:
        content = [i for i in range(at + 1, end) if self._content(i)]
        if any(self.stems[i] in lexicon.CHOICES for i in content):
            return "name"
        is_name = any(not (self.typed[i].isalpha() and self.typed[i].islower()) for i in content)
        if cue == "identity" and len(content) > 2:  # a description, and a thing can have many
            return ""
        if cue == "identity":
            return "name" if is_name or not lexicon.ATTRIBUTES.isdisjoint(self.stems[: at + 1]) else ""
        if cue == "place":
            return "name" if is_name else "place"
        has_purpose = end < len(self.plain)  # without one, a thing may use any number of others
        is_single = len(content) == 1 and not self.plain[content[0]].endswith("s")
        return "name" if has_purpose and (is_name or is_single) else ""

    def _foreign_slot(self) -> tuple[int, int, str]:
        for at, word in enumerate(self.stems):
            is_object = self.plain[at + 1 : at + 2] in (["を"], ["를"], ["을"])
            is_last_path = at == len(self.plain) - 1 and "/" in word
            if (word in lexicon.CHOICES and (at or is_object)) or is_last_path:
                return at, at + 1, "name"
        return 0, 0, ""

    def _number(self, at: int) -> tuple[str, str] | None:
        number = lexicon.NUMBERS.get(self.plain[at], self.plain[at]).removeprefix("v").replace(",", "")
        if not re.fullmatch(r"[0-9]{1,15}(?:[.:][0-9]+)*", number):
            return None
        before = self.stems[at - 1] if at else ""
        after = self.plain[at + 1] if at + 1 < len(self.plain) else ""
        if stem(after) in lexicon.UNITS and re.fullmatch(r"\d+(?:\.\d+)?", number):
            kind, size = lexicon.UNITS[stem(after)]
            return kind, f"{float(number) * size:g}"
        if before in lexicon.LABELS or before == "第":
            return None
        is_value = (
            self.is_foreign
            or not number.isdigit()
            or (int(number) > 12 and at > 1 and not after)  # things are numbered from one; values seldom are
            or before in lexicon.ATTRIBUTES | lexicon.FILLER | lexicon.COPULAS | lexicon.PLACING
            or after.endswith("s") > (after in lexicon.FILLER)
            or (at > 1 and self.typed[at - 1][0].isupper() and after not in lexicon.COPULAS)
        )
        return ("time" if ":" in number else "number", number) if is_value else None

    def _listed(self, at: int) -> tuple[str, str] | None:
        word = self.stems[at]
        ends_phrase = at + 1 == len(self.plain) or not self._content(at + 1)
        in_predicate = ends_phrase or self.plain[at].endswith("ly") or self.plain[at - 1] in lexicon.COPULAS
        # "Use absolute paths" is a choice; "the public bucket", and "… for absolute paths", name a thing.
        is_chosen = at > 0 and not {"for", "of"} & set(self.plain[max(at - 2, 0) : at]) and self.plain[:at] != ["the"]
        in_predicate = in_predicate or (is_chosen and lexicon.OPPOSITES.get(word, "?")[0] in lexicon.MANNERS)
        if word in lexicon.TIMES and (lexicon.TIMES[word][0] != "period" or ends_phrase):
            return lexicon.TIMES[word]
        return lexicon.OPPOSITE_VERBS.get(word) or (lexicon.OPPOSITES.get(word) if in_predicate else None)

    def _content(self, at: int) -> str:
        """The word's stem, or nothing if it only holds the sentence together."""
        word, root = self.plain[at], self.stems[at]
        if root in lexicon.CHOICES and (root != "go" or self.typed[at] == "Go"):
            return root
        if root in lexicon.OPPOSITES:  # the same word, whether or not it stands as a value
            return lexicon.OPPOSITES[root][1]
        if word in lexicon.FILLER or root in lexicon.FILLER or word in ":=":
            return ""
        if self.is_foreign and (word in lexicon.FOREIGN or word.startswith(lexicon.FOREIGN_FILLER)):
            return ""
        if "\u3040" <= word[0] <= "\u309f" or word in ("를", "을", "은", "는", "이", "가"):
            return ""
        if "\uac00" <= word[0] <= "\ud7af":
            return word[:2]
        # Without a stemmer for the language, the start of a word stands for it.
        return word.removeprefix("ge")[:5] if self.is_foreign and word.isalpha() else root
