"""Describe a change from its files and its diff, as a record that has no reason yet."""

from __future__ import annotations

import re

from memloop.base import Record
from memloop.changes import diff
from memloop.changes.diff import COMMIT_DIGITS, FileChange, Snapshot
from memloop.model import FIXED_NAMES, Change, Entry, Kind, Role
from memloop.model.change import ARROW, MORE, as_code
from memloop.places import Folder
from memloop.text import plain

_MAX_LISTED = 100
_VERBS = {"added": "add", "modified": "update", "removed": "remove", "renamed": "rename"}
_RISKS = {
    "auth": """auth authn authz authentication authorization oauth oauth2 login logout session
        sessions jwt sso permission permissions password passwords rbac acl""",
    "payments": """payment payments billing invoice invoices checkout stripe refund refunds
        subscription""",
    "migrations": "migration migrations migrate alembic flyway",
    "API": "api apis routes router endpoint endpoints graphql openapi swagger proto",
    "config": "config configs configuration settings env dockerfile",
    "crypto": """crypto cryptography encrypt encryption decrypt cipher hash hashing hmac tls ssl
        cert certs""",
}
_DEPENDENCIES = re.compile(
    r"(?:^|/)(?:requirements[^/]*\.(?:txt|in)|requirements/[^/]+|package(?:-lock)?\.json"
    r"|pnpm-lock\.yaml|go\.(?:mod|sum)|pyproject\.toml|setup\.(?:py|cfg)|pipfile|gemfile"
    r"|cargo\.toml|composer\.json|pom\.xml|build\.gradle(?:\.kts)?)$|\.lockb?$"
)
_TEST_WORDS = {"test", "tests", "spec", "specs", "conftest", "testdata", "e2e"}
_DOCS = re.compile(r"(?:^|/)(?:docs?/|readme|changelog|license)|\.(?:md|mdx|rst|adoc|txt)$")
_CHORE = re.compile(
    r"(?:^|/)(?:\.[^/]+|dockerfile|makefile|cmakelists\.txt)(?:/|$)|\.(?:ya?ml|toml|ini|cfg|json)$"
)
_BY_REASON = {
    "fix": r"\b(?:(?:hot|bug)?fix\w*|bugs?|crash\w*|regression|"
    r"broken?|repair\w*|wrong\w*|fail\w*|leak\w*|stop|prevent)\b",
    "refactor": r"\b(?:refactor\w*|renam\w+|extract\w*|simplif\w+|"
    r"restructur\w+|clean ?up|tidy|move[ds]?)\b",
    "feature": r"\b(?:feat(?:ure)?|add\w*|implement\w*|support\w*|introduc\w+|new)\b",
    "chore": r"\b(?:chore|bump\w*|upgrad\w+)\b",
}


def describe(files: list[FileChange], patch: str, reason: str) -> Change:
    return Change(
        type=_type(files, patch, reason),
        summary=_summary(files),
        reason=reason,
        added=_listed(files, "added"),
        modified=_listed(files, "modified"),
        removed=_listed(files, "removed"),
        renamed=_listed(files, "renamed"),
        risks=_risks([file.path for file in files]),
    )


def _risks(paths: list[str]) -> tuple[str, ...]:
    words = {word for path in paths if _purpose(path) != "docs" for word in _words(path)}
    found = [risk for risk, signs in _RISKS.items() if words.intersection(signs.split())]
    if any(_DEPENDENCIES.search(path.lower()) for path in paths):
        found.append("dependencies")
    return tuple(found)


def _type(files: list[FileChange], patch: str, reason: str) -> str:
    purposes = {_purpose(file.path) for file in files}
    if "code" not in purposes:
        return next(purpose for purpose in ("test", "chore", "docs") if purpose in purposes)
    return _type_in_reason(reason) or _type_of_code_change(files, patch)


def _type_of_code_change(files: list[FileChange], patch: str) -> str:
    kinds = {file.kind for file in files if _purpose(file.path) == "code"}
    grows = patch.count("\n+") > patch.count("\n-")
    if "added" in kinds or ("modified" in kinds and grows):
        return "feature"
    return "chore" if "modified" in kinds else "refactor"


def _type_in_reason(reason: str) -> str:
    """Return the type whose sign comes first."""
    positions = []
    for change_type, signs in _BY_REASON.items():
        if found := re.search(signs, reason.lower()):
            positions.append((found.start(), change_type))
    return min(positions)[1] if positions else ""


def _purpose(path: str) -> str:
    if _DEPENDENCIES.search(path.lower()):
        return "chore"
    if _TEST_WORDS.intersection(_words(path)):
        return "test"
    if _CHORE.search(path.lower()):
        return "chore"
    return "docs" if _DOCS.search(path.lower()) else "code"


def _summary(files: list[FileChange]) -> str:
    clauses = []
    for kind, verb in _VERBS.items():
        names = [as_code(file.path.rpartition("/")[2]) for file in files if file.kind == kind]
        if len(names) >= 3:
            clauses.append(f"{verb} {plain.count(len(names), 'file')}")
        elif names:
            clauses.append(f"{verb} {', '.join(names)}")
    return plain.shorten(", ".join(clauses), 160)


def _listed(files: list[FileChange], kind: str) -> tuple[str, ...]:
    names = [ARROW.join(filter(None, [f.old_path, f.path])) for f in files if f.kind == kind]
    if len(names) > _MAX_LISTED:
        names[_MAX_LISTED:] = [f"{MORE}and {len(names) - _MAX_LISTED:,} more"]
    return tuple(names)


def _words(path: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z][a-z0-9]*", path)]


class Observation(Record):
    record: Entry
    diff: str


def observe(folder: Folder, snapshot: Snapshot, reason: str = "") -> Observation | None:
    """Describe the working tree's change; None if the tree is clean."""
    if not snapshot.files:
        return None
    patch = diff.of_snapshot(folder, snapshot)
    record = Entry(
        kind=Kind.CHANGE,
        section=FIXED_NAMES[Role.CHANGES],
        text=describe(snapshot.files, patch, reason).text,
        branch=folder.branch,
        commit=snapshot.commit[:COMMIT_DIGITS],
        patch=snapshot.digest,
    )
    return Observation(record, patch)
