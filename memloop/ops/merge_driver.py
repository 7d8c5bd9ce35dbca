"""What git runs to merge one of a memory's files."""

import os

from memloop.disk import fs
from memloop.format.merge import merge
from memloop.model import files
from memloop.places.folder import RELATIVE
from memloop.text import plain


def merge_files(base: str, ours: str, theirs: str, path: str) -> None:
    """Write the result over `ours`, or else raise and leave it. `path` is where it belongs."""
    _, folder, name = path.rpartition(RELATIVE.replace(os.sep, "/") + "/")
    file = files.named(name if folder else os.path.basename(path))
    versions = (fs.read_bytes(each, files.MAX_FILE_BYTES) or b"" for each in (base, ours, theirs))
    merged = merge(file, *(plain.decode(data, path) for data in versions))
    fs.replace(os.path.abspath(ours), merged.encode())
