"""Keep a secret out of an undo record, and put it back from a file that still has it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from hashlib import sha256

from memloop.secrets.finding import Finding
from memloop.secrets.redact import find_secrets, without

_SEAL = re.compile(r"\[REDACTED:([a-z-]+)#([0-9a-f]{12})\]")


def sealed(text: str) -> str:
    """With each certain secret as a marker that names it by a digest."""

    def seal(finding: Finding) -> str:
        return f"[REDACTED:{finding.kind}#{_digest(text[finding.start : finding.end])}]"

    return without(text, [finding for finding in find_secrets(text) if finding.is_certain], seal)


def unsealed(text: str, sources: Iterable[str]) -> str:
    """A secret that none of the sources has any longer becomes a plain marker."""
    if not _SEAL.search(text):
        return text
    values = [source[f.start : f.end] for source in sources for f in find_secrets(source)]
    by_digest = {_digest(value): value for value in values}
    return _SEAL.sub(lambda seal: by_digest.get(seal[2], f"[REDACTED:{seal[1]}]"), text)


def _digest(value: str) -> str:
    """The same however the value is indented, since a move can change that."""
    return sha256("".join(value.split()).encode("utf-8", "replace")).hexdigest()[:12]
