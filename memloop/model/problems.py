"""What can be wrong with a file. Reading goes on regardless, and reports it."""

from __future__ import annotations

from memloop.records import Record, Word


class Trouble(Word):
    UNREADABLE = "unreadable"  # its content is missing from every result
    MERGE_DAMAGE = "merge damage"  # its content is there, but a merge has disarranged it


class Problem(Record):
    trouble: Trouble
    message: str
