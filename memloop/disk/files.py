"""Read and replace files."""

from __future__ import annotations

import os

from memloop.errors import MemloopError

_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
TEMP_SUFFIX = ".memloop-tmp"


def read_bytes(path: str, limit: int = -1) -> bytes | None:
    """None if there is no such file. A file over the limit is refused without being read."""
    try:
        status = os.stat(path)
        if status.st_mode & 0o170000 != 0o100000:  # opening a pipe would wait for ever
            raise MemloopError(f"{os.path.basename(path)} is not a regular file; move it away")
        if 0 <= limit < status.st_size:
            raise MemloopError(f"{os.path.basename(path)} is over the limit of {limit:,} bytes; split it")
        with open(path, "rb") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None


def decode(data: bytes, name: str) -> str:
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise MemloopError(f"{name}:{line}: not UTF-8; save the file as UTF-8") from None


def read_text(path: str, limit: int = -1) -> str:
    """The text without a byte order mark; empty if there is no such file."""
    return decode(read_bytes(path, limit) or b"", os.path.basename(path)).removeprefix("\ufeff")


def stage(path: str, data: bytes) -> str:
    """Write the data, durably, beside the path and with its mode. Renaming the result replaces the file."""
    os.makedirs(os.path.dirname(path), exist_ok=True)
    temp = f"{path}.{os.urandom(4).hex()}{TEMP_SUFFIX}"
    try:
        with open(temp, "xb") as file:
            if os.path.exists(path):
                os.chmod(temp, os.stat(path).st_mode & 0o7777)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        remove(temp)
        raise OSError(error.errno, error.strerror, path) from None
    return temp


def replace(path: str, data: bytes) -> None:
    os.replace(stage(path, data), path)


def remove(path: str) -> None:
    try:
        os.unlink(path)
    except FileNotFoundError:
        pass


def listing(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return []


def signature(path: str) -> str:
    """Changes whenever the file does; empty if there is no such file."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"


def is_within(path: str, folder: str) -> bool:
    """Whether the path, with links followed, is the folder or below it."""
    return os.path.join(os.path.realpath(path), "").startswith(os.path.join(os.path.realpath(folder), ""))


def bundled(*parts: str) -> str:
    """The path of a template or skill, which a wheel has inside the package and a clone has beside it."""
    inside = os.path.join(_PACKAGE, "bundled")
    return os.path.join(inside if os.path.isdir(inside) else os.path.dirname(_PACKAGE), *parts)
