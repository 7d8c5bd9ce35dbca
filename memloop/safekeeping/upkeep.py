"""What is seen to before each use of a folder and its clone, which git may have changed."""

import os
import shlex
from contextlib import suppress

from memloop import __version__, git, libraries
from memloop.disk import fs, home
from memloop.places import Checkout, Folder
from memloop.places.locate import user_folder
from memloop.safekeeping import local, sharing, spare
from memloop.text import plain

_PARTS = ("bin", "hooks", "memloop", "skills", "templates")
_STAMP = "memloop-driver"
# memloop changes nothing when it fails, so git's own merge by lines can follow, with its markers.
_DRIVER = "{} merge-driver %O %A %B %P || git merge-file -L ours -L base -L theirs %A %O %B"


def prepare(folder: Folder) -> None:
    sharing.keep(folder)
    local.claim(folder)
    spare.keep(folder)


def files_to_bring_back(folder: Folder, memories: list[Folder]) -> list[str]:
    """Say which of the memories' files were lost, and which of this one's have a sync copy."""
    copies = [
        f"{plain.inline(os.path.basename(path), 120)} is a sync tool's copy of {file}, and is not "
        f"read; `memloop import {plain.inline(shlex.quote(path), 400)}"
        f"{' --user' if memory.is_user else ''}` merges it, and then you can delete it"
        for memory in (folder, user_folder(folder.start))
        for file, path in memory.sync_copies()
    ]
    return [*map(spare.advice, find_losses(memories)), *dict.fromkeys(copies)]


def find_losses(memories: list[Folder]) -> list[Folder]:
    """List those of the memories that have lost a file of which there is a spare copy."""
    for memory in memories:
        if os.path.isdir(memory.local) and fs.is_writable(memory.local):
            local.claim(memory)
        spare.keep(memory)
    return [memory for memory in memories if spare.lost(memory)]


def define_alias(folder: Folder) -> None:
    """Define `git memloop`, so that a committed file can run it without naming a path."""
    keep_program()
    if folder.checkout:
        _set(folder.checkout, "alias.memloop", f"!{_for_sh(lasting_command())}")


def register_driver(folder: Folder) -> None:
    """Have git merge the memory's files by entry. That is redone if the program has gone."""
    keep_program()
    checkout = folder.checkout
    if not checkout:
        return
    stamp = os.path.join(checkout.common_dir, _STAMP)
    config = os.path.join(checkout.common_dir, "config")
    signature, _, program = fs.first_line(stamp).partition("\t")
    if signature == fs.signature(config) and os.path.exists(program):
        return
    words = lasting_command()
    with suppress(OSError):  # as in a sandbox
        _overrule_attributes(checkout)
        if _set(
            checkout,
            f"merge.{sharing.DRIVER}.driver",
            _DRIVER.format(_for_sh(words).replace("%", "%%")),
        ):
            fs.replace(stamp, os.fsencode(f"{fs.signature(config)}\t{words[-1]}"))


def _overrule_attributes(checkout: Checkout) -> None:
    """Name the driver for every branch, whatever its `.gitattributes` says."""
    path = os.path.join(checkout.common_dir, "info", "attributes")
    line = b"**/.claude/memory/**/" + sharing.ATTRIBUTES
    present = fs.read_bytes(path) or b""
    if line.strip() not in present.splitlines():
        fs.replace(os.path.realpath(path), line + present)  # the user's own lines still win


def _set(checkout: Checkout, name: str, value: str) -> bool:
    is_set = git.own_setting(checkout.top, name) == value
    return is_set or git.set_own_setting(checkout.top, name, value)


def _for_sh(words: list[str]) -> str:
    return shlex.join(word.replace("\\", "/") for word in words)


def lasting_command() -> list[str]:
    """Return the start of a command line that runs memloop, even after an update of the plugin."""
    words = libraries.lasting_command()
    if _is_plugins_copy():
        return [word.replace(_root(), home.path("program")) for word in words]
    return words


def keep_program() -> None:
    """Copy the plugin to the home, since its host deletes the plugin's folder after an update."""
    source = home.path("program", "source")
    if not _is_plugins_copy() or fs.first_line(source) == __version__:
        return
    import shutil  # a slow import

    home.make(home.path("program"))
    for part in _PARTS:
        shutil.copytree(os.path.join(_root(), part), home.path("program", part), dirs_exist_ok=True)
    fs.replace(source, __version__.encode())


def _is_plugins_copy() -> bool:
    return f"{os.sep}plugins{os.sep}cache{os.sep}" in _root() and libraries.is_launched()


def _root() -> str:
    return os.path.dirname(libraries.folder_of_command())
