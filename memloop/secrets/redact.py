"""Replace secrets with a marker."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from hashlib import sha256

from memloop.secrets import places, providers
from memloop.secrets.values import Finding

_SECRET_FILE = r"""(?x)
    (?:^|/) (?: \.env(?:rc|[.-][^/]*)? | id_(?:rsa|dsa|ecdsa|ed25519)[^/.]*
        | \.(?:netrc|npmrc|pypirc|pgpass|htpasswd) | service[-_]account[^/]*\.json
        | (?:credentials|secrets?)(?:\.(?:json|ya?ml|toml))? ) $
    | \.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfstate) $
"""


_SEAL = re.compile(r"\[REDACTED:([a-z-]+)#([0-9a-f]{12})\]")


def find_secrets(text: str) -> list[Finding]:
    """In order. Those that overlap are joined, under the kind of the surest."""
    joined: list[Finding] = []
    for found in sorted([*providers.find(text), *places.find(text)], key=lambda f: f.start):
        if joined and found.start < joined[-1].end:
            last = joined.pop()
            surest = found if found.is_certain > last.is_certain else last
            found = Finding(last.start, max(last.end, found.end), surest.kind, surest.is_certain)
        joined.append(found)
    return joined


def marker(finding: Finding) -> str:
    return f"[REDACTED:{finding.kind}]"


def without(text: str, findings: Iterable[Finding], mark: Callable[[Finding], str] = marker) -> str:
    pieces = []
    at = 0
    for finding in findings:
        pieces += [text[at : finding.start], mark(finding)]
        at = finding.end
    return "".join([*pieces, text[at:]])


def redact(text: str) -> tuple[str, list[str]]:
    """The text with each secret replaced, and the kind of each that was found."""
    findings = find_secrets(text)
    return without(text, findings), [finding.kind for finding in findings]


def scrub(text: str) -> str:
    return without(text, find_secrets(text))


def holds_secrets(path: str) -> bool:
    """Whether a file is, by its name, one that people keep secrets in."""
    return re.search(_SECRET_FILE, path.lower()) is not None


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
