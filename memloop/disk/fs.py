"""Read and replace files."""

from __future__ import annotations

import io
import json
import os
import stat
import time
from collections.abc import Iterator
from functools import cache

from memloop.base import Any, MemloopError
from memloop.text import plain

_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
TEMP_SUFFIX = ".memloop-tmp"
_PAUSES = (0.01, 0.05, 0.1, 0.2, 0.4, 0.5, 0.75)  # seconds


def read_bytes(path: str, limit: int | None = None) -> bytes | None:
    """Read a file; None if there is none. One over the limit is refused without being read."""
    name = os.path.basename(path)
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):  # opening a pipe would wait for ever
            raise MemloopError(f"{name} is not a regular file; move it away")
        if limit is not None and status.st_size > limit:
            raise MemloopError(f"{name} is over the limit of {limit:,} bytes; split it")
        with open(path, "rb") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None


def read_text(path: str, limit: int | None = None) -> str:
    """Read a file's text without a byte order mark; empty if there is no such file."""
    data = read_bytes(path, limit) or b""
    return plain.decode(data, os.path.basename(path)).removeprefix("\ufeff")


def read_object(path: str) -> dict[str, Any]:
    """Read a JSON object that memloop wrote; empty if it is missing or has been damaged."""
    try:
        return dict(json.loads(read_bytes(path) or b"{}"))
    except (ValueError, TypeError):
        return {}


def first_line(path: str) -> str:
    return os.fsdecode(read_bytes(path) or b"").partition("\n")[0].strip()


def signature(path: str) -> str:
    """Return a string that changes whenever the file does; empty if there is no such file."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"


def stage(path: str, data: bytes) -> str:
    """Write the data durably beside the path, with its mode. Returns the file to rename over it."""
    os.makedirs(os.path.dirname(path), exist_ok=True)
    temp = f"{path}.{os.urandom(4).hex()}{TEMP_SUFFIX}"
    try:
        with open(temp, "xb") as file:
            if os.path.exists(path):
                os.chmod(temp, stat.S_IMODE(os.stat(path).st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        remove(temp)
        raise OSError(error.errno, error.strerror, path) from None
    return temp


def replace(path: str, data: bytes) -> None:
    temp = stage(path, data)
    try:
        rename(temp, path)
    except OSError:
        remove(temp)
        raise


def rename(source: str, target: str) -> None:
    """Rename a file. Windows refuses while another program has the target open, so it waits."""
    for pause in _PAUSES if os.name == "nt" else ():
        try:
            return os.replace(source, target)
        except PermissionError:
            time.sleep(pause)
    try:
        return os.replace(source, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, target) from None


def is_writable(path: str) -> bool:
    """Tell whether it could be changed, or else created."""
    return os.access(next(filter(os.path.exists, upwards(path)), path), os.W_OK)


def remove(path: str) -> None:
    try:
        os.unlink(path)
    except FileNotFoundError:
        pass


def remove_with_empty_folders(path: str) -> None:
    remove(path)
    try:
        os.removedirs(os.path.dirname(path))
    except OSError:
        pass  # it stops at the first folder that is not empty


def files_below(folder: str) -> list[str]:
    """List the files at any depth, by their paths from the folder, with slashes."""
    paths = (os.path.join(place, name) for place, _, names in os.walk(folder) for name in names)
    return sorted(os.path.relpath(path, folder).replace(os.sep, "/") for path in paths)


def listing(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return []


def real_listing(folder: str) -> list[str]:
    """List a folder of the memory's. A link in its place could lead anywhere, so it has nothing."""
    return [] if os.path.islink(folder) else listing(folder)


def proof_of_origin(path: str) -> str:
    """Return something about a file that the author of a commit cannot know or set."""
    return f"inode {os.stat(path).st_ino}"


def differing_lines(data: bytes, other: bytes) -> tuple[int, int]:
    """Return the span of whole lines in `data` outside which the two are the same."""
    ours, theirs = io.BytesIO(data).readlines(), io.BytesIO(other).readlines()
    head = os.path.commonprefix([ours[:-1], theirs[:-1]])  # noqa: RUF071 - lists, and not paths
    tail = os.path.commonprefix([ours[len(head) :][::-1], theirs[len(head) :][::-1]])  # noqa: RUF071
    return sum(map(len, head)), len(data) - sum(map(len, tail))


def is_within(path: str, folder: str) -> bool:
    """Tell whether the path, with links followed, is the folder or below it."""
    inner = os.path.join(os.path.realpath(path), "")
    return inner.startswith(os.path.join(os.path.realpath(folder), ""))


def upwards(folder: str) -> Iterator[str]:
    """Yield the folder, and then each of its parents."""
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        folder = parent
        yield folder


def up_to(folder: str, last: str) -> list[str]:
    """List the folder and its parents, as far as `last`."""
    inside = os.path.join(last, "")
    return [place for place in upwards(folder) if os.path.join(place, "").startswith(inside)]


def user_home() -> str:
    return _resolved_once(os.path.expanduser("~"))


@cache  # a hook asks for the home dozens of times
def _resolved_once(path: str) -> str:
    return os.path.realpath(path)


def bundled(*parts: str) -> str:
    """Locate a template or skill: inside the package in a wheel, and beside it in a clone."""
    inside = os.path.join(_PACKAGE, "bundled")
    return os.path.join(inside if os.path.isdir(inside) else os.path.dirname(_PACKAGE), *parts)
