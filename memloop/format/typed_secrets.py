"""Find the secrets that people have typed into a memory file."""

from __future__ import annotations

from memloop.format import comment
from memloop.format.page import Page
from memloop.model import files
from memloop.records import replace
from memloop.secrets.finding import Finding
from memloop.secrets.redact import find_secrets, without


def in_source(source: str) -> list[Finding]:
    """Entries' comments are passed over, and no secret is taken to run across one."""
    findings = []
    start = 0
    gaps = [found.span() for found in comment.PATTERN.finditer(source)]
    for gap_start, gap_end in [*gaps, (len(source), len(source))]:
        for found in find_secrets(source[start:gap_start]):
            findings.append(replace(found, start=start + found.start, end=start + found.end))
        start = gap_end
    return findings


def in_page(page: Page) -> list[Finding]:
    """Without those in entries that are marked as holding none."""
    cleared = [slot for slot in page.slots if comment.says_no_secret(slot.raw)]
    return [
        finding
        for finding in in_source(page.source)
        if not any(slot.start <= finding.start < slot.end for slot in cleared)
    ]


def without_certain(source: str) -> str:
    findings = in_source(source)
    if findings and comment.says_no_secret(source):
        findings = in_page(Page(files.CONTEXT, source))
    return without(source, [finding for finding in findings if finding.is_certain])
