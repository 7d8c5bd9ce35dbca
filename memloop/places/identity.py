"""Tell which project a checkout is of, so that what the home keeps for it follows the repository.

The first commit alone would merge projects made from one template, and a remote has many spellings.
So a project is known by its first commit and its remote's path. In the home, `projects/` has a
small file for each such pair, which names the project for other clones and other machines.

Each checkout remembers its project under `.git`, where that moves with the folder. When it becomes
another project's, as by a new remote, it takes along the sessions that were made in it.
"""

from __future__ import annotations

import json
import os
import re
from contextlib import suppress
from zlib import crc32

from memloop.base import Record, replace
from memloop.disk import fs, home
from memloop.places.checkout import Checkout
from memloop.places.folder import Folder

CLONES = "clones"  # in a history's folder, with a folder for what each checkout alone uses
FORGOTTEN = "forgotten"
_MOST_PATHS = 20
_PATH = "path"  # in a memory's spare folder, it names the directory that the memory is of
# What Azure and Bitbucket Server put in some spellings of a path, and not in others.
_NOT_OF_THE_PATH = r"^(?:v3|scm|defaultcollection)/|(?<=/)_git/|^_git/"


class Identity(Record):
    name: str  # of the project's folders in the home
    checkout: str  # tells this clone, on this machine, from the project's others
    first_commit: str = ""  # empty before the first, and in a shallow clone
    remote: str = ""  # a digest of its address
    paths: tuple[str, ...] = ()  # where this clone has been, the latest last
    route: str = ""  # a digest of the remote's path, which an alias for its host leaves the same
    first_name: str = ""  # if the name has changed; the clone's spare copies are filed under it

    def has_remote(self, url: str) -> bool:
        return self.remote == _digest(normal_remote(url))


def of(folder: Folder) -> Identity:
    """Identify a folder's project. Outside a repository, its path is all there is to go by."""
    by_path = Identity(
        home.name_for(folder.root, folder.root), _digest(_machine()), paths=(folder.root,)
    )
    checkout = folder.checkout
    if not checkout or checkout.top != folder.top:
        return by_path
    known = _remembered(checkout)
    before = _at_present_path(known or _first_seen(checkout), folder.root)
    found = _following_remote(checkout, before)
    try:
        if not known:  # it may have been used before it was a repository
            _hand_over(by_path, found.name, is_all=True)
            fs.remove(_places(by_path.name)[1])
        if found.name != before.name:
            _hand_over(before, found.name, is_all=_has_been_alone(before))
    except OSError:  # as in a sandbox; the next call from outside it does this
        return before if known else replace(before, name=by_path.name)
    is_in_use = known or folder.exists or any(map(os.path.exists, _places(found.name)))
    if is_in_use:
        _register(found)
    if is_in_use and found != known:
        _write(_place(checkout), json.dumps(found.as_dict()))
    return found


def is_same_project(one: Folder, other: Folder) -> bool:
    if one.root == other.root:
        return True
    return bool(one.checkout and other.checkout) and of(one).name == of(other).name


def normal_remote(url: str) -> str:
    """Spell a remote the same over HTTPS and SSH, and without any user, password or port."""
    url = url.removeprefix("file://").rstrip("/\\")
    if not url or os.path.isabs(url):
        return url
    scheme, _, rest = url.rpartition("://")
    host, _, path = rest.partition("/" if scheme else ":")
    host = host.rpartition("@")[2].partition(":")[0]
    return f"{host}/{path.strip('/').removesuffix('.git')}".lower()


def _route(address: str) -> str:
    """Return the part of an address that is the same however the host is reached."""
    host, _, path = address.replace("%20", " ").partition("/")
    route = re.sub(_NOT_OF_THE_PATH, "", path)
    if host.endswith(".visualstudio.com") and not path.startswith("v3/"):
        return f"{host.partition('.')[0]}/{route}"
    return route


def _first_seen(checkout: Checkout) -> Identity:
    first_commit = _first_commit(checkout)
    # Two repositories at one path, neither with a commit, were at least made at different times.
    made = first_commit or fs.signature(os.path.join(checkout.common_dir, "objects", "info"))
    return Identity(home.name_for(checkout.main, f"{made} {checkout.main}"), "", first_commit)


def _following_remote(checkout: Checkout, known: Identity) -> Identity:
    url = checkout.remote_url
    if url is None:
        return known
    address = normal_remote(url)
    if source := _local_source(checkout, address):
        theirs = of(Folder(source.top, source.top, source.top, source.top, source))
        return _renamed(replace(known, remote=theirs.remote, route=theirs.route), theirs.name)
    if not address:
        name = home.name_for(checkout.main, known.checkout) if known.remote else known.name
        return _renamed(replace(known, remote="", route=""), name)
    found = replace(known, remote=_digest(address), route=_digest(_route(address)))
    if found.remote != known.remote:
        found = replace(found, first_commit=_first_commit(checkout))
    new_name = home.name_for(_route(address), f"{found.first_commit} {_route(address)}")
    is_unchanged = found.remote == known.remote
    return _renamed(found, _registered_name(found) or (known.name if is_unchanged else new_name))


def _renamed(identity: Identity, name: str) -> Identity:
    if name == identity.name:
        return identity
    return replace(identity, name=name, first_name=identity.first_name or identity.name)


def _local_source(checkout: Checkout, address: str) -> Checkout | None:
    """Find the checkout on this machine that this one is a clone of, through any between them."""
    chain = [checkout.main]
    while os.path.isabs(top := address.removesuffix(f"{os.sep}.git")) and Checkout.is_top(top):
        source = Checkout(os.path.realpath(top))
        if source.main in chain:  # they are each other's remotes, so the first by name leads
            chain.append(min(chain[chain.index(source.main) :]))
            break
        chain.append(source.main)
        address = normal_remote(source.remote_url or "")
    return None if chain[-1] == checkout.main else Checkout(chain[-1])


def _first_commit(checkout: Checkout) -> str:
    from memloop import git

    is_shallow = os.path.exists(os.path.join(checkout.common_dir, "shallow"))
    return "" if is_shallow else git.first_commit(checkout.top)[:12]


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


def _registrations(identity: Identity) -> list[str]:
    """Name a project's files in `projects/`. A route says too little without the first commit."""
    keys = [identity.route if identity.first_commit else "", identity.remote]
    return [home.path("projects", f"{key}-{identity.first_commit}") for key in keys if key]


def _register(identity: Identity) -> None:
    for path in _registrations(identity):
        if not os.path.exists(path):
            with suppress(OSError):
                home.make(home.path("projects"))
            _write(path, identity.name)


def _registered_name(identity: Identity) -> str:
    """Look a project up. Where either side lacks the first commit, the address alone decides."""
    paths = _registrations(identity) + _registrations(replace(identity, first_commit=""))
    if not identity.first_commit:
        names = fs.listing(home.path("projects"))
        paths += [home.path("projects", n) for n in names if n.startswith(f"{identity.remote}-")]
    return os.path.basename(next(filter(None, map(fs.first_line, paths)), ""))


def _places(name: str) -> tuple[str, str]:
    return home.path("history", name), home.path("settings", f"{name}.json")


def _has_been_alone(identity: Identity) -> bool:
    """Tell whether this is the only checkout that has used its project's history."""
    return fs.listing(home.path("history", identity.name, CLONES)) == [identity.checkout]


def _hand_over(old: Identity, name: str, *, is_all: bool) -> None:
    """Move a checkout's sessions to another project, with its settings and what it forgot."""
    (old_history, old_settings), (history, settings) = _places(old.name), _places(name)
    if os.path.exists(old_settings):
        _join_settings(old_settings, settings)
    for file in fs.files_below(old_history):
        source, target = os.path.join(old_history, file), os.path.join(history, file)
        is_own = file.startswith(f"{CLONES}/{old.checkout}/")
        is_session = "/" not in file and file.endswith(".md")
        with suppress(FileNotFoundError):  # another process is doing the same
            if file.startswith(f"{FORGOTTEN}/"):
                home.make(os.path.dirname(target))
                fs.replace(target, fs.read_bytes(source) or b"")
            elif is_own or (is_session and _was_made_in(old, source, is_assumed=is_all)):
                home.make(os.path.dirname(target))
                os.replace(source, target)
            elif file.rpartition("/")[2].startswith("index"):  # it has those sessions' words
                os.unlink(source)


def _was_made_in(identity: Identity, record: str, *, is_assumed: bool) -> bool:
    """Tell whether a session is a checkout's own. With `is_assumed`, one of a gone folder is."""
    front_matter = fs.read_text(record).partition("\n---")[0]
    fields = dict(re.findall(r'(?m)^(checkout|directory): (".*")\s*$', front_matter))
    directory = json.loads(fields.get("directory", '""'))
    there = Checkout.around(directory) if os.path.isdir(directory) else None
    if there and there.main == identity.paths[-1]:
        return True
    is_on_its_paths = any(fs.is_within(directory, path) for path in identity.paths)
    if there and not is_on_its_paths:
        return False
    if "checkout" in fields:
        return bool(json.loads(fields["checkout"]) == identity.checkout)
    return is_on_its_paths or is_assumed


def _join_settings(old_path: str, path: str) -> None:
    """Keep every pause of both, and of two values the one that keeps less."""
    joined = fs.read_object(path)
    for name, value in fs.read_object(old_path).items():
        if name in joined and type(value) is type(joined[name]):
            if isinstance(value, list):
                value = joined[name] + [pause for pause in value if pause not in joined[name]]
            else:
                value = min(value, joined[name])
        joined[name] = value
    fs.replace(path, json.dumps(joined, indent=2).encode())


def _place(checkout: Checkout) -> str:
    return os.path.join(checkout.common_dir, "info", "memloop-project")


def _remembered(checkout: Checkout) -> Identity | None:
    fields = fs.read_object(_place(checkout))
    try:
        known = Identity(**{**fields, "paths": tuple(fields["paths"])})
    except (KeyError, TypeError):
        return None
    is_plain = f"{known.name}{known.checkout}{known.first_name}".replace("-", "").isalnum()
    return known if is_plain else None


def _write(path: str, text: str) -> None:
    with suppress(OSError):  # as in a sandbox; it is worked out again next time
        fs.replace(path, text.encode())


def _machine() -> str:
    return os.environ.get("COMPUTERNAME", "") if os.name == "nt" else os.uname().nodename


def _digest(text: str) -> str:
    return f"{crc32(os.fsencode(text)):08x}"


def spare_place(folder: Folder) -> str:
    """Locate a memory's folder in the home. Each clone has its own, which moves with it."""
    if folder.is_chosen or not folder.checkout:
        return home.path("spare", home.name_for(folder.lasting_project, folder.personal))
    project = of(folder)
    name = project.first_name or project.name
    package = os.path.relpath(folder.project, folder.top).replace(os.sep, "/")
    return home.path("spare", home.name_for(name, f"{project.checkout} {package}"))


def register_memory(folder: Folder) -> None:
    path = os.path.join(spare_place(folder), _PATH)
    if not folder.is_chosen and fs.first_line(path) != folder.lasting_project:
        home.make(spare_place(folder))
        fs.replace(path, os.fsencode(folder.lasting_project))


def known_projects(folder: Folder | None = None) -> list[str]:
    """List the directories whose memories have been used, even if gone; or a repository's."""
    label = os.path.basename(spare_place(folder)).rpartition("-")[0] if folder else ""
    names = [name for name in fs.listing(home.path("spare")) if name.startswith(label)]
    paths = [fs.first_line(home.path("spare", name, _PATH)) for name in names]
    return list(dict.fromkeys(filter(None, paths)))
