"""Decide what git sees of a memory: its ignore rules, and private mode.

The folder has its own `.gitignore`, whose first line says which state it is in; only the shared
state has no such line. The personal files are also named in `.git/info/exclude`, which holds on
every branch and which `git stash -u` does not take away. Private entries are kept in `.private/`,
since a pull would overwrite an ignored MEMORY.md.
"""

from __future__ import annotations

import os
from zlib import crc32

from memloop import git
from memloop.base import Word
from memloop.disk import fs, templates
from memloop.model import FileRole, MemoryFile, files, layers
from memloop.model.layers import Place
from memloop.places import Folder, sync_copies
from memloop.places.folder import RELATIVE

_BEGIN = b"# memloop: begin (personal files)\n"
_END = b"# memloop: end\n"
_FOLDERS = [layer.prefix for layer in layers.ALL if layer.prefix and layer.place is Place.OWN]
_EXCLUDED = (
    files.CONTEXT.name,
    *_FOLDERS,
    *(f"{folder.rstrip('/')}?*/" for folder in _FOLDERS),  # a sync tool's copy of one
    *sync_copies.PERSONAL_PATTERNS,
    f"*{fs.TEMP_SUFFIX}",
)


_PERSONAL_RULES = (
    f"/{files.CONTEXT}\n/{layers.LOCAL.prefix}\n/{layers.PRIVATE.prefix}\n"
    f"*{fs.TEMP_SUFFIX}\n/.mm-state\n"
).encode()
_UNUSED_MARK = b"# memloop: nothing saved for the team yet"
_ADOPTED_MARK = b"# memloop made this file, and shares it after the first save for the team\n"

DRIVER = "memloop"
ATTRIBUTES = f"*.md merge={DRIVER}\n".encode()
PRIVATE = b"# memloop: private\n*\n"
SHARED = b"# Personal files. The rest of this folder is the team's.\n" + _PERSONAL_RULES
# Beside files that git may already track, hide only the personal ones, and this file too:
# untracked, it would block the pull or checkout that brings a tracked one.
_ADOPTED = _ADOPTED_MARK + _PERSONAL_RULES + f"/{files.IGNORE}\n".encode()


def exclude(folder: Folder, rules: list[bytes]) -> bool:
    """Hide files from git in this clone alone. Tell whether the rules are in place."""
    if not folder.checkout or not rules:
        return False
    path = os.path.join(folder.checkout.common_dir, "info", "exclude")
    try:
        current = fs.read_bytes(path) or b""
        present = current.splitlines()
        missing = b"".join(rule + b"\n" for rule in rules if rule not in present)
        if missing:
            fs.replace(os.path.realpath(path), _with_rules(current, missing))
    except OSError:
        return False
    return True


def anywhere(path: str) -> bytes:
    """Return the rule that hides a file in the project, or in any package of it."""
    return os.fsencode(f"**/{_escaped(path)}")


def _exclude_rules(folder: Folder) -> list[bytes]:
    place = "**/" + RELATIVE.replace(os.sep, "/")
    real = os.path.realpath(folder.personal)
    if folder.checkout and (folder.is_chosen or real != folder.personal):
        if not fs.is_within(folder.personal, folder.checkout.top):
            return []
        relative = os.path.relpath(real, folder.checkout.top).replace(os.sep, "/")
        place = "/" + _escaped(relative)
    copies = [os.path.basename(path) for _, path in folder.sync_copies()]
    names = [*_EXCLUDED, *(_escaped(name) for name in copies if name.isprintable())]
    return [os.fsencode(f"{place}/{name}") for name in names]


def _escaped(path: str) -> str:
    return "".join("\\" + char if char in "\\*?[" else char for char in path)


def _with_rules(current: bytes, rules: bytes) -> bytes:
    if _BEGIN in current:
        return current.replace(_BEGIN, _BEGIN + rules, 1)
    if current and not current.endswith(b"\n"):
        current += b"\n"
    return current + _BEGIN + rules + _END


def _move_into_private(folder: Folder, candidates: list[MemoryFile]) -> bool:
    """Move those that git does not track. Return whether it tracks any.

    Each is one rename, so this can be interrupted, and can run in two processes at once.
    """
    os.makedirs(folder.private, exist_ok=True)
    tracked = set(git.tracked(folder.team))
    patches = [f"patches/{name}" for name in fs.real_listing(os.path.join(folder.team, "patches"))]
    for file in [*candidates, *map(files.named, patches)]:
        if file.name not in tracked:
            _move(folder, file)
    return any(file.name in tracked for file in candidates)


def _move(folder: Folder, file: MemoryFile) -> None:
    source = os.path.join(folder.team, file.name)
    target = folder.path(files.private(file))
    data = fs.read_bytes(source)
    if data is None:
        return
    is_joined = file.name.endswith(".md") and os.path.exists(target)
    if file == files.SCHEMA and data == templates.schema_text().encode():
        fs.remove(source)  # so that the team's applies, when one arrives
    elif is_joined or os.path.islink(source):
        earlier = fs.read_bytes(target)
        fs.replace(target, earlier + b"\n" + data if earlier else data)
        fs.remove(source)
    else:
        os.makedirs(os.path.dirname(target), exist_ok=True)
        os.replace(source, target)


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


def unused_rules(pristine: list[tuple[MemoryFile, bytes]]) -> bytes:
    """Make rules that ignore everything, and note the team files' checksums to tell a hand edit."""
    checksums = b" ".join(_checksum(file, data) for file, data in pristine)
    return _UNUSED_MARK + b"\n# " + checksums + b"\n*\n"


def for_team_write(folder: Folder, has_branch_file: bool = False) -> dict[MemoryFile, bytes]:
    """Return the git files that must change when something is saved for the team."""
    changes = {}
    rules = _rules(folder.team)
    if not rules or rules.startswith((_UNUSED_MARK, _ADOPTED_MARK)):
        changes[files.IGNORE] = SHARED
    if folder.read(files.ATTRIBUTES) is None:
        changes[files.ATTRIBUTES] = ATTRIBUTES
    if has_branch_file and not folder.has(files.PENDING_KEEPER):
        changes[files.PENDING_KEEPER] = b""
    return changes


def keep(folder: Folder) -> None:
    """Hide personal files that a checkout exposed, and show team files that were edited by hand."""
    is_excluded = exclude(folder, _exclude_rules(folder))
    if os.path.isdir(folder.private):
        remember_private(folder)
    for place in {folder.team, folder.personal}:
        path = os.path.join(place, files.IGNORE.name)
        rules = _rules(place)
        if rules is None and not folder.is_left_out(files.IGNORE):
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
    """Take in what is at the team's paths, such as a file that was typed there."""

    is_the_teams = _move_into_private(folder, _team_files(folder.team))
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
    """Create a file, but never over that of a process which is doing so at the same moment."""
    temp = fs.stage(path, data)
    if os.path.lexists(path):
        fs.remove(temp)
    else:
        os.replace(temp, path)
