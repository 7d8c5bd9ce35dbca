"""Tell which project a checkout is of, so that what the home keeps for it follows the repository.

The first commit alone would merge projects made from one template, and the remote alone changes
when it is added or renamed. So a project is known by both, and each checkout remembers the answer
under `.git`, where it moves with the folder. In the home, `projects/` has a small file for each
remote and first commit, which names the project for other clones and other machines.
"""

from __future__ import annotations

import json
import os
from functools import lru_cache
from zlib import crc32

from memloop.disk import fs, home
from memloop.disk.checkout import Checkout
from memloop.disk.folder import Folder
from memloop.records import Record, replace

_MOST_PATHS = 20
_MOST_LOCAL_HOPS = 3
_DERIVED = ("index.db", "clones/", "watched/", "not-understood/")  # in a history's folder


class Identity(Record):
    name: str  # of the project's folders in the home
    checkout: str  # tells this clone, on this machine, from the project's others
    first_commit: str = ""  # empty before the first, and in a shallow clone
    remote: str = ""  # a digest of its address
    paths: tuple[str, ...] = ()  # where this clone has been, the latest last


def of(folder: Folder) -> Identity:
    """Identify a folder's project. Outside a repository, its path is all there is to go by."""
    by_path = home.name_for(folder.root, folder.root)
    checkout = folder.checkout
    if not checkout or checkout.top != folder.top:
        return Identity(by_path, _digest(_machine()), paths=(folder.root,))
    known = _remembered(checkout)
    found = _at_present_path(_following_remote(checkout, known), folder.root)
    # With no remote, nothing else could tell after a move whose files the home has.
    has_files = not found.remote and any(map(os.path.exists, _files_of(found.name)))
    if known or folder.exists or has_files:
        _register(found)
        if found != known:
            _remember(checkout, found)
    return found if _carry_over(by_path, found.name) else replace(found, name=by_path)


def is_same_project(one: Folder, other: Folder) -> bool:
    """Tell whether two folders are of one project, asking git only where that is likely."""
    if one.root == other.root:
        return True
    if not (one.checkout and other.checkout):
        return False
    remotes = {normal_remote(each.remote_url) for each in (one.checkout, other.checkout)}
    is_likely = len(remotes) == 1 or any(map(os.path.isabs, remotes)) or _remembered(other.checkout)
    return bool(is_likely) and of(one).name == of(other).name


def normal_remote(url: str) -> str:
    """Spell a remote the same over HTTPS and SSH, and without any user, password or port."""
    url = url.removeprefix("file://").rstrip("/\\")
    if not url or os.path.isabs(url):
        return url
    scheme, _, rest = url.rpartition("://")
    host, _, path = rest.partition("/" if scheme else ":")
    host = host.rpartition("@")[2].partition(":")[0]
    return f"{host}/{path.strip('/').removesuffix('.git')}".lower()


def _following_remote(checkout: Checkout, known: Identity | None, hops: int = 0) -> Identity:
    address = normal_remote(checkout.remote_url)
    source = _local_source(address) if hops < _MOST_LOCAL_HOPS else None
    if source and not known:  # a clone of another checkout on this machine
        theirs = _following_remote(source, _remembered(source), hops + 1)
        return replace(theirs, checkout="", paths=())
    if not known:
        new = _new(checkout, address)
        return replace(new, name=_registered_name(new) or new.name)
    if source or not address:
        return known
    if known.remote != _digest(address):
        return _after_change_of_remote(known, _new(checkout, address))
    return _joined_with_other_clones(known)


def _after_change_of_remote(known: Identity, new: Identity) -> Identity:
    """Keep the name, unless another copy of the same template has already gone off with it."""
    moved = replace(known, remote=new.remote, first_commit=new.first_commit)
    if name := _registered_name(moved):
        if not _is_registered(known.name):
            _carry_over(known.name, name)
        return replace(moved, name=name)
    if known.remote and _registered_name(known) == known.name:
        # Whoever clones the old address next may be starting another project from it.
        _write(_registration(known), home.name_for(known.name, known.name))
    elif _is_registered(known.name):
        return replace(moved, name=new.name)
    return moved


def _joined_with_other_clones(known: Identity) -> Identity:
    """Take the name that another machine gave the project before their homes were synced."""
    name = _registered_name(known)
    if name in ("", known.name) or _is_registered(known.name):
        return known
    return replace(known, name=name) if _carry_over(known.name, name) else known


def _new(checkout: Checkout, address: str) -> Identity:
    first_commit = _first_commit(checkout.top, checkout.common_dir, checkout.state)
    # Two repositories at one path, neither with a commit, were at least made at different times.
    made = (
        "" if first_commit else fs.signature(os.path.join(checkout.common_dir, "objects", "info"))
    )
    seed = f"{first_commit} {address or checkout.main + made}"
    name = home.name_for(address or checkout.main, seed)
    return Identity(name, "", first_commit, _digest(address) if address else "")


def _local_source(address: str) -> Checkout | None:
    top = address.removesuffix(f"{os.sep}.git")
    is_checkout = os.path.isabs(top) and Checkout.is_top(top)
    return Checkout(os.path.realpath(top)) if is_checkout else None


@lru_cache(maxsize=8)
def _first_commit(top: str, common_dir: str, state: str) -> str:
    """Ask git, once for each state that it is in. A shallow clone does not know."""
    from memloop import git

    is_shallow = os.path.exists(os.path.join(common_dir, "shallow"))
    return "" if is_shallow else git.first_commit(top)[:12]


def _at_present_path(identity: Identity, root: str) -> Identity:
    """Note a move. A copy, whose original is still in its place, is a checkout of its own."""
    last = identity.paths[-1] if identity.paths else ""
    if last == root:
        return identity
    is_copy = Checkout.is_top(last) and not os.path.samefile(last, root) if last else False
    original = _remembered(Checkout(last)) if is_copy else None
    if not last or (original and original.checkout == identity.checkout):
        own = _digest(f"{identity.name} {_machine()} {root}")
        return replace(identity, checkout=own, paths=(root,))
    earlier = [path for path in identity.paths if path != root]
    return replace(identity, paths=(*earlier[-_MOST_PATHS:], root))


def _register(identity: Identity) -> None:
    if identity.remote and not _registered_name(identity):
        _write(_registration(identity), identity.name)


def _is_registered(name: str) -> bool:
    files = fs.listing(home.path("projects"))
    return any(fs.first_line(home.path("projects", file)) == name for file in files)


def _registration(identity: Identity) -> str:
    return home.path("projects", f"{identity.remote}-{identity.first_commit}")


def _registered_name(identity: Identity) -> str:
    """Look a project up. Where either side lacks the first commit, the remote alone decides."""
    paths = [_registration(identity), _registration(replace(identity, first_commit=""))]
    if not identity.first_commit:
        names = fs.listing(home.path("projects"))
        paths += [home.path("projects", n) for n in names if n.startswith(f"{identity.remote}-")]
    return os.path.basename(next(filter(None, map(fs.first_line, paths)), ""))


def _files_of(name: str) -> tuple[str, str]:
    return home.path("history", name), home.path("settings", f"{name}.json")


def _carry_over(old_name: str, new_name: str) -> bool:
    """Move a project's history and settings to another name, and tell whether that is done."""
    (old_history, old_settings), (history, settings) = _files_of(old_name), _files_of(new_name)
    try:
        if os.path.exists(old_settings):
            _join_settings(old_settings, settings)
        for name in fs.files_below(old_history) if os.path.isdir(old_history) else ():
            source, target = os.path.join(old_history, name), os.path.join(history, name)
            if not name.startswith(_DERIVED) and not os.path.exists(target):
                home.make(os.path.dirname(target))
                os.replace(source, target)
            fs.remove_with_empty_folders(source)
    except FileNotFoundError:
        pass  # another process is doing the same
    except OSError:
        return False  # as in a sandbox
    return True


def _join_settings(old_path: str, path: str) -> None:
    """Keep every pause of both, and of two values the one that keeps less."""
    joined = fs.read_object(path)
    for name, value in fs.read_object(old_path).items():
        if name in joined and type(value) is type(joined[name]):
            is_list = isinstance(value, list)
            value = sorted(value + joined[name]) if is_list else min(value, joined[name])
        joined[name] = value
    fs.replace(path, json.dumps(joined, indent=2).encode())
    fs.remove(old_path)


def _place(checkout: Checkout) -> str:
    return os.path.join(checkout.common_dir, "info", "memloop-project")


def _remembered(checkout: Checkout) -> Identity | None:
    fields = fs.read_object(_place(checkout))
    try:
        known = Identity(**{**fields, "paths": tuple(fields["paths"])})
    except (KeyError, TypeError):
        return None
    is_plain = f"{known.name}{known.checkout}{known.remote}".replace("-", "").isalnum()
    return known if is_plain else None


def _remember(checkout: Checkout, identity: Identity) -> None:
    try:
        fs.replace(_place(checkout), json.dumps(identity.as_dict()).encode())
    except OSError:
        pass  # it is worked out again next time


def _write(path: str, text: str) -> None:
    try:
        home.make(os.path.dirname(path))
        fs.replace(path, text.encode())
    except OSError:
        pass  # the next call from outside the sandbox does it


def _machine() -> str:
    return os.environ.get("COMPUTERNAME", "") if os.name == "nt" else os.uname().nodename


def _digest(text: str) -> str:
    return f"{crc32(os.fsencode(text)):08x}"
