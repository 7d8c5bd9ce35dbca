"""Find the secrets that people have typed into a memory's files."""

from __future__ import annotations

from memloop.base import TYPE_CHECKING, replace
from memloop.format import comment
from memloop.model import files
from memloop.secrets.redact import find_secrets, without
from memloop.secrets.values import Finding

if TYPE_CHECKING:
    from memloop.format.page import Page


def secrets_in_source(source: str) -> list[Finding]:
    """Find the secrets outside entries' comments. None is taken to run across a comment."""
    findings = []
    start = 0
    gaps = [found.span() for found in comment.PATTERN.finditer(source)]
    for gap_start, gap_end in [*gaps, (len(source), len(source))]:
        for found in find_secrets(source[start:gap_start]):
            findings.append(replace(found, start=start + found.start, end=start + found.end))
        start = gap_end
    return findings


def secrets_in_page(page: Page) -> list[Finding]:
    """Find a page's secrets, except in entries that are marked as holding none."""
    cleared = [slot for slot in page.slots if comment.says_no_secret(slot.raw)]
    return [
        finding
        for finding in secrets_in_source(page.source)
        if not any(slot.start <= finding.start < slot.end for slot in cleared)
    ]


def without_certain_secrets(source: str) -> str:
    findings = secrets_in_source(source)
    if findings and comment.says_no_secret(source):
        from memloop.format.page import Page  # a hook may get here with no parser installed

        findings = secrets_in_page(Page(files.CONTEXT, source))
    return without(source, [finding for finding in findings if finding.is_certain])
