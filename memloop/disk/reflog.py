"""What has happened to HEAD lately, read straight from its log. A reftable repository has none."""

from __future__ import annotations

import os

from memloop.disk.checkout import Checkout
from memloop.text import dates

_ENOUGH = 50_000  # bytes from its end
_NEW_WORK = ("commit", "merge", "pull", "cherry-pick", "revert", "am")


def head(checkout: Checkout) -> str:
    return next((commit for commit, _, _ in _moves(checkout)), "")


def has_commits_since(checkout: Checkout, time: str, commit: str) -> bool:
    """`commit` is where HEAD was then, which orders what happened within that second."""
    for moved_to, moment, what in _moves(checkout):
        if moment < time or (moment == time and moved_to.startswith(commit)):
            return False
        if what.startswith(_NEW_WORK):
            return True
    return False


def _moves(checkout: Checkout) -> list[tuple[str, str, str]]:
    """The commit, the time and the reason; newest first."""
    try:
        with open(os.path.join(checkout.git_dir, "logs", "HEAD"), "rb") as log:
            log.seek(max(log.seek(0, os.SEEK_END) - _ENOUGH, 0))
            lines = log.read().decode("utf-8", "replace").split("\n")
    except OSError:
        return []
    moves = []
    for line in reversed(lines):
        stamp, _, what = line.partition("\t")
        fields = stamp.split(" ")
        if len(fields) >= 5 and fields[-2].isdecimal():
            moves.append((fields[1], dates.moment(int(fields[-2])), what))
    return moves
