"""What a heading means, which depends on the role of the file that it is in."""

from functools import lru_cache

from memloop.model import FIXED_NAMES, Entry, FileRole, MemoryFile, Role, Schema, section_key
from memloop.model.schema import ARCHIVE_HEADING, ARCHIVED_PREFIX, CONVENTIONS, NO_HEADING

CONTEXT_ORDER = (FIXED_NAMES[Role.STATE], CONVENTIONS.name, FIXED_NAMES[Role.LOG], ARCHIVE_HEADING)


def is_log(heading: str) -> bool:
    return section_key(heading) == section_key(FIXED_NAMES[Role.LOG])


def is_personal_archive(file: MemoryFile, heading: str) -> bool:
    return file.role is FileRole.CONTEXT and section_key(heading) == section_key(ARCHIVE_HEADING)


def is_cold(file: MemoryFile, heading: str) -> bool:
    if file.role is FileRole.PENDING:
        return heading.startswith(ARCHIVED_PREFIX)
    return file.role is FileRole.ARCHIVE or is_personal_archive(file, heading)


def heading_for(entry: Entry) -> str:
    """Return the heading that an entry is written under."""
    if not entry.is_cold:
        return entry.section
    if entry.file.role is FileRole.CONTEXT:
        return ARCHIVE_HEADING
    return ARCHIVED_PREFIX + entry.section


@lru_cache(maxsize=1024)
def place(role: FileRole, heading: str, group: str, schema: Schema) -> tuple[str, str]:
    """Return the section that a heading stands for, and the subheading that is left."""
    if role is FileRole.PINNED:
        return FIXED_NAMES[Role.PINNED], group
    if role is FileRole.CHANGES:
        return FIXED_NAMES[Role.CHANGES], group
    if role is FileRole.CONTEXT:
        return _personal_section(heading), group
    if role is FileRole.ARCHIVE:
        heading, group = _archived_place(heading, group)
    if role is FileRole.PENDING:
        heading = heading.removeprefix(ARCHIVED_PREFIX)
    section = schema.find(heading)
    return section.name if section else heading or NO_HEADING, group


def _personal_section(heading: str) -> str:
    for name in CONTEXT_ORDER:
        if section_key(heading) == section_key(name):
            return name
    is_title = not heading or "context" in section_key(heading)
    return FIXED_NAMES[Role.STATE] if is_title else heading


def _archived_place(heading: str, group: str) -> tuple[str, str]:
    """Read the section from `## Archived Decisions`, or `### Decisions` under a batch."""
    if heading.lower().startswith(ARCHIVED_PREFIX.lower()):
        return heading[len(ARCHIVED_PREFIX) :], group
    if not heading or section_key(ARCHIVE_HEADING) in section_key(heading).split():
        return group or ARCHIVE_HEADING, ""
    return heading, group
