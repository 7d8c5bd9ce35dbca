"""Where each file of one memory is."""

from __future__ import annotations

import os

from memloop.base import MemloopError, Record
from memloop.disk import fs
from memloop.model import FileRole, MemoryFile, files, layers
from memloop.model.layers import Layer, Place
from memloop.places import links, sources, sync_copies
from memloop.places.checkout import Checkout
from memloop.text import plain

RELATIVE = os.path.join(".claude", "memory")
OUTSIDE_THE_CHECKOUT = (
    "the team's memory is outside this sparse checkout; "
    "`git sparse-checkout add .claude/memory` brings it in"
)
_DEEPEST_TOPIC = 4  # folders


class Folder(Record):
    start: str  # where the user is
    project: str  # where the code is
    team: str  # holds the shared files
    personal: str  # holds the rest; only a linked worktree has the two apart
    checkout: Checkout | None = None
    is_chosen: bool = False  # the user named it, so it may be anywhere
    is_user: bool = False  # it is the user's own, for every project
    is_for_sharing: bool = False  # only what the team can read is to be seen in it

    @property
    def exists(self) -> bool:
        return os.path.isdir(self.team) or os.path.isdir(self.personal)

    @property
    def private(self) -> str:
        return os.path.join(self.personal, layers.PRIVATE.prefix.rstrip("/"))

    @property
    def is_private(self) -> bool:
        """Whether what would be saved for the team is kept from git."""
        return os.path.isdir(self.private) or bool(self.private_root)

    @property
    def private_root(self) -> str:
        """The project, this one or one around it, that private mode was turned on for; or empty."""
        checkout = self.checkout
        if not checkout or not fs.is_within(self.project, checkout.top):
            return ""
        marked = checkout.private_projects()
        for project in reversed(fs.up_to(self.project, self.top)):
            is_outer = project != self.project and not self.is_chosen
            own_files = os.path.join(checkout.in_main(project), RELATIVE, layers.PRIVATE.prefix)
            if project in marked or (is_outer and os.path.isdir(own_files)):
                return project
        return ""

    @property
    def local(self) -> str:
        """The folder for what belongs to this machine."""
        return os.path.join(self.personal, ".local")

    @property
    def held(self) -> str:
        """The folder where a sandboxed worktree's writes wait to reach the main checkout."""
        if not self.checkout or self.is_chosen:
            return ""
        name = self.project[len(self.checkout.top) :].replace(os.sep, "-")
        return os.path.join(self.checkout.common_dir, f"memloop-held{name}")

    @property
    def top(self) -> str:
        """The top of this checkout; or the project, if there is none or it is all of the home."""
        checkout = self.checkout
        return checkout.top if checkout and checkout.top != fs.user_home() else self.project

    @property
    def root(self) -> str:
        """What all of a project's worktrees and subfolders have in common."""
        return self.checkout.main if self.checkout and self.worktree else self.top

    @property
    def lasting_project(self) -> str:
        """The project's directory in the main checkout."""
        return self.checkout.in_main(self.project) if self.checkout else self.project

    @property
    def worktree(self) -> str:
        return self.checkout.worktree if self.checkout else ""

    @property
    def branch(self) -> str:
        return self.checkout.branch if self.checkout else ""

    @property
    def line_of_work(self) -> str:
        """What state saved in a linked worktree is tied to."""
        return self.branch or self.worktree

    @property
    def schema_file(self) -> MemoryFile:
        """The schema that applies. In private mode that is the team's until the user has one."""
        own = files.private(files.SCHEMA)
        is_own = self.has(own) or (not self.has(files.SCHEMA) and self.is_private)
        return own if is_own else files.SCHEMA

    def own(self, name: str) -> str:
        """Return the path of a file in `.local/` of which each worktree has its own."""
        if self.worktree:
            return os.path.join(self.local, "worktrees", self.worktree, name)
        return os.path.join(self.local, name)

    def location(self, file: MemoryFile) -> str:
        if file == files.CONTEXT and self._has_teams_context():
            return os.path.join(self.local, file.name)
        if file.is_automatic:
            return self.own(os.path.basename(file.name))
        if file.name in files.USUAL_CASE.values():
            return _as_on_disk(self.team, file.name)
        return os.path.join(self.place_of(file.layer), *file.path_in_place.split("/"))

    def place_of(self, layer: Layer) -> str:
        if layer.place is Place.GIT:
            return self.held
        if layer in layers.SOURCES:
            return self.project if layer.place is Place.PROJECT else sources.auto_memory(self.root)
        return self.team if layer.place is Place.TEAM else self.personal

    def _has_teams_context(self) -> bool:
        """Tell whether a team's `context.md` has the personal file's place, as case is ignored."""
        if os.path.exists(os.path.join(self.local, files.CONTEXT.name)):
            return True
        return not _as_on_disk(self.personal, files.CONTEXT.name).endswith(files.CONTEXT.name)

    def path(self, file: MemoryFile) -> str:
        """Return where to read or write a file: its location, or a safe link's target."""
        path = self.location(file)
        if file.is_held or file.layer is layers.AUTO or os.path.realpath(path) == path:
            return path
        self.check_inside(path, file.name)
        return links.followed(path, file, self.place_of(file.layer))

    def has(self, file: MemoryFile) -> bool:
        return os.path.lexists(self.location(file))

    def is_left_out(self, file: MemoryFile) -> bool:
        """Tell whether git has a file that this sparse checkout lacks. A new one would erase it."""
        if not self.checkout or not file.is_shared or self.has(file):
            return False
        return self.checkout.memory_files().get(self.location(file), False)

    def read(self, file: MemoryFile) -> bytes | None:
        limit = files.MAX_SCHEMA_BYTES if file.role is FileRole.SCHEMA else files.MAX_FILE_BYTES
        data = fs.read_bytes(self.path(file), limit)
        if data and data.count(b"\n") > files.MAX_FILE_LINES:
            raise MemloopError(
                f"{file} is over the limit of {files.MAX_FILE_LINES:,} lines; split it"
            )
        return data

    def text(self, file: MemoryFile) -> str:
        return plain.decode(self.read(file) or b"", file.name)

    def pages(self) -> list[MemoryFile]:
        """List the Markdown files that there are."""
        shared = [file for file in _below(self.team, "") if file.is_shared]
        if self.is_for_sharing:
            return shared
        personal = [file for file in files.PERSONAL if self.has(file)]
        return shared + _below(self.private, layers.PRIVATE.prefix) + personal + self.held_pages()

    def sources(self) -> list[MemoryFile]:
        """List the files that are read in place. What is to be passed on has none."""
        if self.is_user or self.is_for_sharing:
            return []
        place = self.place_of(layers.AUTO)
        has_auto = self.project == self.top and place not in (self.team, self.personal)
        return sources.instruction_files(self.project) + (
            sources.auto_notes(place) if has_auto else []
        )

    def signatures(self) -> dict[MemoryFile, str]:
        """Return the signature of each page and each source."""
        found = {file: fs.signature(self.location(file)) for file in self.pages()}
        places = {layer: self.place_of(layer) for layer in layers.SOURCES}
        for file in self.sources():
            found[file] = fs.signature(os.path.join(places[file.layer], file.path_in_place))
        return found

    def spared(self) -> list[MemoryFile]:
        """List the files that there are in the layers that have a spare copy."""
        single = [files.CONTEXT, files.private(files.SCHEMA)]
        found = [*filter(self.has, single), *_below(self.private, layers.PRIVATE.prefix)]
        return [file for file in found if file.layer.has_spare_copy]

    def sync_copies(self) -> list[tuple[MemoryFile, str]]:
        """List each copy that a sync tool has made, as the file that it is of and its own path."""
        found = []
        for place in dict.fromkeys([self.team, self.personal, self.private]):
            is_private = place == self.private
            for name in fs.real_listing(place) if is_private else fs.listing(place):
                if original := sync_copies.original_of(place, name):
                    is_counterpart = is_private and original.is_shared
                    file = files.private(original) if is_counterpart else original
                    found.append((file, os.path.join(place, name)))
        return found

    def held_pages(self) -> list[MemoryFile]:
        if not self.held or not os.path.isdir(self.held):
            return []
        private = _below(os.path.join(self.held, layers.PRIVATE.prefix), layers.PRIVATE.prefix)
        return [files.held(file) for file in _below(self.held, "") + private if file.is_writable]

    def pending(self) -> list[MemoryFile]:
        listed = _below(os.path.join(self.team, layers.BRANCH.prefix), layers.BRANCH.prefix)
        return [file for file in listed if file.role is FileRole.PENDING]

    def relative(self, path: str) -> str | None:
        """Return a path as entries name it, from the project's root; None if it is outside."""
        path = os.path.realpath(os.path.join(self.project, path))
        root = os.path.join(self.project, "")
        return path[len(root) :].replace(os.sep, "/") if path.startswith(root) else None

    def check_inside(self, path: str, name: str) -> None:
        """Refuse a path that a link leads out of the project."""
        roots = [self.project]
        if self.checkout:
            roots += [self.checkout.top, self.checkout.main]
        if self.is_chosen:
            roots.append(self.team)
        links.check_inside(path, name, roots)


def _as_on_disk(place: str, name: str) -> str:
    """Return the path of a file, in the case that it has on a disk that ignores case."""
    path = os.path.join(place, *name.split("/"))
    if not os.path.exists(path) or not os.path.exists(os.path.join(place, name.swapcase())):
        return path
    names = fs.listing(place)
    alike = [found for found in names if found.casefold() == name.casefold()]
    return path if name in names or not alike else os.path.join(place, alike[0])


def _named(place: str, prefix: str, name: str) -> MemoryFile:
    """Name a file. On a disk that ignores case, `memory.md` is MEMORY.md."""
    usual = (
        files.USUAL_CASE.get(name.casefold(), name)
        if prefix in ("", layers.PRIVATE.prefix)
        else name
    )
    is_that_file = usual != name and _as_on_disk(place, usual).endswith(name)
    return files.named(prefix + (usual if is_that_file else name))


def _below(place: str, prefix: str) -> list[MemoryFile]:
    """List the Markdown files in a folder and then its subfolders, following no link."""
    names = fs.real_listing(place) if prefix else fs.listing(place)
    pages = [name for name in names if name.endswith((".md", ".MD"))]
    if prefix in ("", layers.PRIVATE.prefix):
        pages = [name for name in pages if not sync_copies.original_of(place, name)]
    found = [_named(place, prefix, name) for name in pages]
    for name in names if prefix.count("/") < _DEEPEST_TOPIC else ():
        if _is_folder_of_topics(place, name):
            found += _below(os.path.join(place, name), f"{prefix}{name}/")
    return found


def _is_folder_of_topics(place: str, name: str) -> bool:
    if not files.holds_topics(name) or name.endswith((".md", ".yaml")):
        return False
    path = os.path.join(place, name)
    return os.path.isdir(path) and not os.path.islink(path)
