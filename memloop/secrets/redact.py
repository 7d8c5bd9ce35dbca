"""Replace secrets with a marker."""

import re
from collections.abc import Callable, Iterable

from memloop.secrets import noise, places, private, providers
from memloop.secrets.values import Finding

_SECRET_FILE = r"""(?x)
    (?:^|/) (?: \.env(?:rc|[.-][^/]*)? | id_(?:rsa|dsa|ecdsa|ed25519)[^/.]*
        | \.(?:netrc|npmrc|pypirc|pgpass|htpasswd) | service[-_]account[^/]*\.json
        | (?:credentials|secrets?)(?:\.(?:json|ya?ml|toml))? ) $
    | \.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfstate) $
"""


def find_secrets(text: str, more: Iterable[Finding] = ()) -> list[Finding]:
    """Find the secrets, in order. Those that overlap are joined, under the kind of the surest."""
    joined: list[Finding] = []
    findings = [*private.find(text), *providers.find(text), *places.find(text), *more]
    for found in sorted(findings, key=lambda found: found.start):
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
    """Return the text with each secret replaced, and the kind of each that was found."""
    findings = find_secrets(text)
    return without(text, findings), [finding.kind for finding in findings]


def scrub(text: str) -> str:
    return without(text, find_secrets(text))


def scrub_record(text: str) -> str:
    """Redact what was said in a session. A record is not a note, so this errs towards more."""
    return without(text, find_secrets(text, noise.find(text)))


def holds_secrets(path: str) -> bool:
    """Tell whether a file is, by its name, one that people keep secrets in."""
    return re.search(_SECRET_FILE, path.lower()) is not None
