"""The version and the size limits that the file format fixes."""

FORMAT_VERSION = 1

MAX_ENTRY_CHARS = 200_000
MAX_LABELS = 50
MAX_FILE_BYTES = 64 * 2**20
MAX_FILE_LINES = 1_000_000
MAX_SCHEMA_BYTES = 100_000
