"""Decide what git sees, through the folder's own `.gitignore`. The project's is never touched.

The file's first line says which state it is in. Only the shared state has no such line.
"""

from __future__ import annotations

import os
from zlib import crc32

from memloop.disk import exclude, fs, sync_copies
from memloop.disk.folder import Folder
from memloop.model import files, layers
from memloop.model.files import FileRole, MemoryFile
from memloop.records import Word

_PERSONAL_RULES = (
    f"/{files.CONTEXT}\n/{layers.LOCAL.prefix}\n/{layers.PRIVATE.prefix}\n"
    f"*{fs.TEMP_SUFFIX}\n/.mm-state\n"
).encode()
_UNUSED_MARK = b"# memloop: nothing saved for the team yet"
_ADOPTED_MARK = b"# memloop made this file, and shares it after the first save for the team\n"

UNION = b"*.md merge=union\n"
PRIVATE = b"# memloop: private\n*\n"
SHARED = b"# Personal files. The rest of this folder is the team's.\n" + _PERSONAL_RULES
# Beside files that git may already track, hide only the personal ones, and this file too:
# untracked, it would block the pull or checkout that brings a tracked one.
_ADOPTED = _ADOPTED_MARK + _PERSONAL_RULES + f"/{files.IGNORE}\n".encode()


class Sharing(Word):
    NOT_CREATED = "not created"
    UNUSED = "unused"  # hidden until something is saved for the team
    SHARED = "shared"
    PRIVATE = "private"

    @property
    def meaning(self) -> str:
        return {
            Sharing.NOT_CREATED: "not created yet",
            Sharing.UNUSED: "hidden from git until something is saved for the team",
            Sharing.SHARED: "team files are visible to git",
            Sharing.PRIVATE: "private: what you save is hidden from git",
        }[self]


def state(folder: Folder) -> Sharing:
    if folder.is_private:
        return Sharing.PRIVATE
    if not folder.exists:
        return Sharing.NOT_CREATED
    rules = _rules(folder.team) or b""
    if rules.startswith(_UNUSED_MARK):
        return Sharing.UNUSED
    return Sharing.PRIVATE if b"*" in rules.split() else Sharing.SHARED


def hides_itself(place: str) -> bool:
    return (_rules(place) or b"").startswith(b"# memloop: ")


def has_shared_entries(place: str) -> bool:
    return os.path.exists(os.path.join(place, files.MEMORY.name)) and not hides_itself(place)


def unused_rules(pristine: list[tuple[MemoryFile, bytes]]) -> bytes:
    """Ignores everything, and notes what the team files hold, so that a hand edit can be told."""
    checksums = b" ".join(_checksum(file, data) for file, data in pristine)
    return _UNUSED_MARK + b"\n# " + checksums + b"\n*\n"


def for_team_write(folder: Folder, has_branch_file: bool = False) -> dict[MemoryFile, bytes]:
    """The git files that must change when something is saved for the team."""
    changes = {}
    rules = _rules(folder.team)
    if not rules or rules.startswith((_UNUSED_MARK, _ADOPTED_MARK)):
        changes[files.IGNORE] = SHARED
    if folder.read(files.ATTRIBUTES) is None:
        changes[files.ATTRIBUTES] = UNION
    if has_branch_file and not folder.has(files.PENDING_KEEPER):
        changes[files.PENDING_KEEPER] = b""
    return changes


def keep(folder: Folder) -> None:
    """Hide personal files that a checkout exposed, and show team files that were edited by hand."""
    is_excluded = exclude.keep(folder)
    if os.path.isdir(folder.private):
        remember_private(folder)
    for place in {folder.team, folder.personal}:
        path = os.path.join(place, files.IGNORE.name)
        rules = _rules(place)
        if rules is None:
            _start_hiding(place, is_excluded=is_excluded)
            rules = _rules(place)
        if rules is None:
            continue
        if rules.split() != PRIVATE.split() and not rules.startswith(_UNUSED_MARK):
            if not _hides_personal(rules):
                fs.replace(path, rules.rstrip(b"\r\n") + b"\n" + SHARED)
        elif place == folder.team:
            _keep_hidden_folder(folder, rules)


def make_private(folder: Folder) -> None:
    """Turn private mode on, and take in the team's files if git tracks none of them yet."""
    from memloop import git

    os.makedirs(folder.private, exist_ok=True)
    remember_private(folder)
    if not git.tracked(folder.team):
        _keep_private(folder)


def remember_private(folder: Folder) -> None:
    """Note under `.git` that private mode is on, as `git clean` would delete any other sign."""
    if folder.checkout and not folder.private_root:
        try:
            folder.checkout.mark_private(folder.project, is_private=True)
        except OSError:
            pass  # a sandbox can forbid it, and the next hook then does it


def _keep_hidden_folder(folder: Folder, rules: bytes) -> None:
    if folder.is_private or not rules.startswith(_UNUSED_MARK):
        is_settled = os.path.isdir(folder.private) and not rules.startswith(_UNUSED_MARK)
        if _team_files(folder.team) or not is_settled:
            _keep_private(folder)
    elif _was_edited(folder, rules):
        for file, data in for_team_write(folder).items():
            fs.replace(folder.path(file), data)


def _start_hiding(place: str, *, is_excluded: bool) -> None:
    path = os.path.join(place, files.IGNORE.name)
    # With only personal files left, this is an old branch or a stash, where a new file would be in
    # git's way.
    was_in_use = os.path.isdir(os.path.join(place, ".local"))
    if _team_files(place):
        _create(path, _ADOPTED)
    elif not (was_in_use and is_excluded):
        _create(path, unused_rules([]))


def _keep_private(folder: Folder) -> None:
    """Take in what is at the team's paths: a store that 0.1 kept private, or a file typed since."""
    from memloop.disk import private  # this loads git

    is_the_teams = private.move_in(folder, _team_files(folder.team))
    fs.replace(folder.location(files.IGNORE), SHARED if is_the_teams else PRIVATE)


def _rules(place: str) -> bytes | None:
    path = os.path.join(place, files.IGNORE.name)
    return b"" if os.path.islink(path) else fs.read_bytes(path)  # git follows no such link either


def _hides_personal(rules: bytes) -> bool:
    patterns = {rule.strip(b"/") for rule in rules.split()}
    return b"*" in patterns or {files.CONTEXT.name.encode(), b".local"} <= patterns


def _team_files(place: str) -> list[MemoryFile]:
    found = []
    for file in map(files.named, fs.listing(place)):
        is_page = file.name.endswith(".md") and not sync_copies.original_of(place, file.name)
        if file.is_shared and (is_page or file.role is FileRole.SCHEMA):
            found.append(file)
    return found


def _was_edited(folder: Folder, rules: bytes) -> bool:
    for file in _team_files(folder.team):
        path = folder.location(file)
        if not os.path.isfile(path) or _checksum(file, fs.read_bytes(path) or b"") not in rules:
            return True
    return False


def _checksum(file: MemoryFile, data: bytes) -> bytes:
    return b"%08x" % crc32(data, crc32(os.fsencode(file.name)))


def _create(path: str, data: bytes) -> None:
    """Never over the file of a process that is creating the folder at the same moment."""
    temp = fs.stage(path, data)
    if os.path.lexists(path):
        fs.remove(temp)
    else:
        os.replace(temp, path)
