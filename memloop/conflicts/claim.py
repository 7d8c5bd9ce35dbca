"""What one sentence asserts."""

from __future__ import annotations

from typing import NamedTuple

Words = frozenset[str]

# The kinds of value that the rules single out. The lexicon's groups are kinds too.
NAME = "name"  # a product or a setting, which could be the rival of anything
PLACE = "place"


class Value(NamedTuple):
    kind: str
    text: str


class Claim(NamedTuple):
    """For example, "the API port is 8080" has the subject {api, port} and the value 8080."""

    subject: Words
    values: frozenset[Value]
    words: Words  # the subject and the values together
    is_negated: bool
    says_not: bool  # negated by "not" or "never", rather than by a word such as "disable"
    sequence: tuple[str, ...]  # the words as they came
    is_whole_choice: bool = False  # "X instead of Y", compared with another only for a swap
    sooner: Words = frozenset()  # what happens first, in "X before Y" or "Y after X"
    option: Words = frozenset()  # in a choice between two, the one that this claim is about
    versus: Words = frozenset()  # and the other
    topic: str = ""  # a gotcha's [module]
    problem: Words = frozenset()  # what a gotcha's rule is for
