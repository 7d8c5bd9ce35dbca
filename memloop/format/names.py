"""The names and limits that the file format fixes."""

VERSION = 1

SCHEMA = "schema.yaml"
MEMORY = "MEMORY.md"
ARCHIVE = "archive.md"
CHANGES = "changes.md"
PINNED = "PINNED.md"
CONTEXT = "CONTEXT.md"
AUTO_CHANGES = ".local/changes.md"

WRITABLE = (ARCHIVE, MEMORY, CHANGES, CONTEXT, AUTO_CHANGES, SCHEMA)
PERSONAL = (CONTEXT, AUTO_CHANGES)

STATE_SECTION = "Current State"
LOG_SECTION = "Checkpoint Log"
ARCHIVE_SECTION = "Archive"
CHANGES_SECTION = "Changes"
PINNED_SECTION = "Pinned"
NO_SECTION = "Notes"

GOALS = "Active Goals"
DECISIONS = "Decisions"
GOTCHAS = "Gotchas"
COMPLETED = "Completed"

MAX_ENTRY_CHARS = 200_000
MAX_FILE_BYTES = 64 * 2**20
MAX_FILE_LINES = 1_000_000
MAX_SCHEMA_BYTES = 100_000


def log_lines(checkpoint: str) -> int:
    """What a checkpoint counts for against the log's limit: its text and the blank line after it."""
    return checkpoint.count("\n") + 2


def is_topic(name: str) -> bool:
    """Whether a name from outside, such as a backup, is that of a topic file directly in the folder."""
    is_own = name.casefold() in map(str.casefold, (*WRITABLE, PINNED))
    return name.endswith(".md") and not is_own and name.isprintable() and not set(name) & set("/\\:")
