"""Describe a change offline, from its paths, the symbols that it touches and the reason given."""

from __future__ import annotations

import re

from memloop.changes.snapshot import FileChange
from memloop.format.change import ARROW, FILE_KINDS, Change
from memloop.text import plain

_MAX_LISTED = 100
_RISKS = {
    "auth": "auth authn authz authentication authorization oauth oauth2 login logout session sessions jwt sso "
    "permission permissions password passwords rbac acl",
    "payments": "payment payments billing invoice invoices checkout stripe refund refunds subscription",
    "migrations": "migration migrations migrate alembic flyway",
    "API": "api apis routes router endpoint endpoints graphql openapi swagger proto",
    "config": "config configs configuration settings env dockerfile",
    "crypto": "crypto cryptography encrypt encryption decrypt cipher hash hashing hmac tls ssl cert certs",
}
_DEPENDENCIES = re.compile(
    r"(?:^|/)(?:requirements[^/]*\.(?:txt|in)|requirements/[^/]+|package(?:-lock)?\.json|pnpm-lock\.yaml|go\.(?:mod|sum)"
    r"|pyproject\.toml|setup\.(?:py|cfg)|pipfile|gemfile|cargo\.toml|composer\.json|pom\.xml|build\.gradle(?:\.kts)?)$"
    r"|\.lockb?$"
)
_TEST_WORDS = {"test", "tests", "spec", "specs", "conftest", "testdata", "e2e"}
_DOCS = re.compile(r"(?:^|/)(?:docs?/|readme|changelog|license)|\.(?:md|mdx|rst|adoc|txt)$")
_CHORE = re.compile(r"(?:^|/)(?:\.[^/]+|dockerfile|makefile|cmakelists\.txt)(?:/|$)|\.(?:ya?ml|toml|ini|cfg|json)$")
_BY_REASON = {
    "fix": r"\b(?:(?:hot|bug)?fix\w*|bugs?|crash\w*|regression|"
    r"broken?|repair\w*|wrong\w*|fail\w*|leak\w*|stop|prevent)\b",
    "refactor": r"\b(?:refactor\w*|renam\w+|extract\w*|simplif\w+|restructur\w+|clean ?up|tidy|move[ds]?)\b",
    "feature": r"\b(?:feat(?:ure)?|add\w*|implement\w*|support\w*|introduc\w+|new)\b",
    "chore": r"\b(?:chore|bump\w*|upgrad\w+)\b",
}
_DEFINITION = re.compile(
    r"[ \t]*(?:(?:export|default|pub|async|public|private|static) ){0,3}"
    r"(?:(?:def|class|function|fn|func(?: \([^)]*\))?|interface|struct|enum) (\w{1,60})"
    r"|const (\w{1,60}) = (?:async )?(?:\(|function))"
)


def describe(files: list[FileChange], patch: str, reason: str) -> Change:
    paths = [file.path for file in files]
    lists = {kind: _listed([file for file in files if file.kind == kind]) for kind in FILE_KINDS}
    return Change(_type(files, patch, reason), _summary(files, patch), reason, risks=risks(paths), **lists)


def risks(paths: list[str]) -> list[str]:
    code = [path for path in paths if _role(path) != "docs"]
    words = {word for path in code for word in _words(path)}
    found = [risk for risk, signs in _RISKS.items() if words & set(signs.split())]
    return found + ["dependencies"] * any(_DEPENDENCIES.search(path.lower()) for path in paths)


def _type(files: list[FileChange], patch: str, reason: str) -> str:
    roles = {_role(file.path) for file in files}
    if "code" not in roles:
        return next(role for role in ("test", "chore", "docs") if role in roles)
    said = [(found.start(), type) for type, signs in _BY_REASON.items() if (found := re.search(signs, reason.lower()))]
    if said:
        return min(said)[1]
    code = {file.kind for file in files if _role(file.path) == "code"}
    if "added" in code or ("modified" in code and patch.count("\n+") > patch.count("\n-")):
        return "feature"
    return "chore" if "modified" in code else "refactor"


def _role(path: str) -> str:
    lower = path.lower()
    if _DEPENDENCIES.search(lower):
        return "chore"
    if _TEST_WORDS & set(_words(path)):
        return "test"
    return "chore" if _CHORE.search(lower) else "docs" if _DOCS.search(lower) else "code"


def _summary(files: list[FileChange], patch: str) -> str:
    clauses = []
    for kind, verb in zip(FILE_KINDS, ("add", "update", "remove", "rename")):
        paths = [file.path.rpartition("/")[2] for file in files if file.kind == kind]
        if paths:
            clauses.append(f"{verb} {', '.join(paths) if len(paths) < 3 else plain.count(len(paths), 'file')}")
    symbols = _touched(patch[:200_000])[:4]
    return plain.shorten(", ".join(clauses) + (f", touching {', '.join(symbols)}" if symbols else ""), 160)


def _touched(patch: str) -> list[str]:
    """For each changed line, the last definition above it: in its hunk, or else in the hunk's header."""
    found, current = [], ""
    for line in patch.split("\n"):
        is_header = line.startswith(("@@ ", "diff --git ", "+++ ", "--- "))
        code = line.partition(" @@ ")[2] if is_header else line[1:]
        if definition := _DEFINITION.match(code):
            current = definition[1] or definition[2]
        elif is_header or code[:1].isalpha() or code.startswith("@"):
            current = ""
        if current and not is_header and line.startswith(("+", "-")) and code.strip():
            found.append(current)
    return list(dict.fromkeys(found))


def _listed(files: list[FileChange]) -> list[str]:
    names = [ARROW.join(filter(None, [file.old_path, file.path])) for file in files[:_MAX_LISTED]]
    return names + [f"… and {len(files) - _MAX_LISTED:,} more"] * (len(files) > _MAX_LISTED)


def _words(path: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z][a-z0-9]*", path)]
