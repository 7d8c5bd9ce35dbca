"""Reduce an entry to claims: what each sentence is about, what it says of it, and if it denies."""

from __future__ import annotations

import re
import unicodedata

from memloop.conflicts.claim import Claim
from memloop.conflicts.clause import Clause
from memloop.conflicts.phrasing import canonical, tokens
from memloop.text.dates import DAY
from memloop.text.words import fold

_MAX_CHARS = 600
_MAX_SENTENCES = 4
_MAX_WORDS = 30
_LEADING_DATE = re.compile(rf"^{DAY}\s*[|:—-]?\s*")
_TOPIC = re.compile(r"\[([^\]]+)\] ")
_SENTENCE_END = re.compile(r"(?<=[.!;])\s+|[。\n]")
_STOCK_LABEL = re.compile(
    r"(?i)^[-* ]*(?:next|note|todo|why|reason|rejected|fix|rule|decision|important|see|source): "
)
_ANY_LABEL = re.compile(r"[-* ]*\w+: ")
_ARROW = re.compile(r" (?:→|->|=>) ")
_REASON_OR_ASIDE = re.compile(
    r"(?s)(?:\| | (?:because|since|so that|due to|as it|which) |, so | [—–] ).*| \([^()]*\)"
)
_ORDER = re.compile(r"(?i)(?P<left>.+) (?P<word>before|after) (?P<right>.+)")
_THE_PROBLEM = frozenset("→")  # the subject of a rule that names none


def claims(text: str) -> list[Claim]:
    text = unicodedata.normalize("NFKC", text[:_MAX_CHARS]).replace("’", "'")
    text = _LEADING_DATE.sub("", text)
    topic = ""
    if tagged := _TOPIC.match(text):
        topic, text = fold(tagged[1]), text[tagged.end() :]
    opening, *later = _SENTENCE_END.split(text.partition(" | reason:")[0])[:_MAX_SENTENCES]

    found = _of_sentence(_STOCK_LABEL.sub("", opening))
    for sentence in later:
        if not _ANY_LABEL.match(sentence):
            found += filter(_stands_alone, _of_sentence(sentence))
    return [claim._replace(topic=topic) for claim in found if 0 < len(claim.words) <= _MAX_WORDS]


def _stands_alone(claim: Claim) -> bool:
    """A short sentence such as "Never retry." is about the subject of the one before it."""
    return len(claim.subject) > 1 and len(claim.words) > 2


def _of_sentence(sentence: str) -> list[Claim]:
    """A gotcha is written "problem → rule", and its rule holds only for that problem."""
    parts = _ARROW.split(sentence, maxsplit=1)
    if len(parts) == 1:
        return _of_clause(sentence)
    problem = _of_clause(parts[0])[0]
    rules = [
        rule._replace(problem=problem.words, subject=rule.subject or _THE_PROBLEM)
        for rule in _of_clause(parts[1])
    ]
    return [problem, *rules]


def _of_clause(text: str) -> list[Claim]:
    text = canonical(_REASON_OR_ASIDE.sub("", text))
    whole = _clause(text).claim()
    chosen, is_choice, rejected = text.partition(" instead of ")
    if is_choice:
        options = _of_choice(_clause(chosen), _clause(rejected))
        return [whole._replace(is_whole_choice=True), *options]
    if order := _ORDER.fullmatch(text):
        sooner = order["left"] if order["word"].lower() == "before" else order["right"]
        return [whole._replace(sooner=_clause(sooner).claim().words)]
    return [whole]


def _of_choice(left: Clause, right: Clause) -> list[Claim]:
    """A choice of X over Y for Z is two claims: X for Z, and not Y for Z."""
    rejected_end = right.phrase_end(0)
    rejected = right.typed[:rejected_end]
    if choice := left.choice():
        start, end = choice.start, choice.end
    else:  # take the two options to be of a length
        end = len(left.typed)
        start = max(end - len(Clause(rejected).claim().words), 0)

    before = left.typed[:start]
    after = left.typed[end:] + right.typed[rejected_end:]
    yes = Clause(before + left.typed[start:end] + after).claim()
    no = Clause(before + rejected + after).claim()
    taken, left_out = yes.words - no.words, no.words - yes.words
    return [
        yes._replace(sequence=(), option=taken, versus=left_out),
        no._replace(
            sequence=(), option=left_out, versus=taken, is_negated=not no.is_negated, says_not=True
        ),
    ]


def _clause(text: str) -> Clause:
    return Clause(tokens(text))
