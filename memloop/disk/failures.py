"""Keep the traceback of an unexpected error."""

from __future__ import annotations

import traceback

from memloop.disk import local
from memloop.disk.folder import Folder
from memloop.secrets.redact import scrub
from memloop.text import plain


def log_failure(folder: Folder, error: Exception) -> str:
    """Returns the one line that the user sees."""
    line = scrub(f"unexpected {type(error).__name__}: {plain.one_line(str(error))}")[:200]
    trace = "".join(traceback.format_exception(type(error), error, error.__traceback__))
    path = folder.own(local.ERRORS)
    try:
        with open(path, "w", encoding="utf-8", errors="replace") as log:
            log.write(scrub(trace))
    except OSError:
        return line
    return f"{line}; the traceback is in {path}"
