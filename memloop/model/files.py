"""The files of a memory, with their roles and limits. No other module knows a file by its name."""

from __future__ import annotations

import re

from memloop.base import Record, Word
from memloop.model import layers
from memloop.model.layers import Layer, Readers

FORMAT_VERSION = 2  # the latest; a memory stays at 1 until its archive is rolled

MAX_ENTRY_CHARS = 200_000
MAX_LABELS = 50
MAX_FILE_BYTES = 64 * 2**20
MAX_FILE_LINES = 1_000_000
MAX_SCHEMA_BYTES = 100_000


class FileRole(Word):
    NOTES = "notes"  # sections of hot entries
    ARCHIVE = "archive"  # cold entries
    CONTEXT = "context"  # one person's state, log and archive
    CHANGES = "changes"  # change records
    PENDING = "pending"  # what one write on a branch added and retired
    PINNED = "pinned"  # given to the model whole
    TOPIC = "topic"  # searched, and never rewritten
    SOURCE = "source"  # an instruction file, or a note of a host's own memory
    SCHEMA = "schema"
    PATCH = "patch"
    GIT = "git"  # tells git how to treat the others


class MemoryFile(Record):
    """`name` is the path from the memory folder."""

    name: str
    role: FileRole
    layer: Layer = layers.TEAM

    @property
    def is_shared(self) -> bool:
        """Whether it is for git to keep."""
        return self.layer.git_may_see

    @property
    def is_held(self) -> bool:
        """Whether it keeps a write that a sandbox did not let reach its target."""
        return self.layer is layers.HELD

    @property
    def target(self) -> MemoryFile:
        """The file that a held one waits to reach. Any other is its own target."""
        return named(self.name.removeprefix(layers.HELD.prefix)) if self.is_held else self

    @property
    def is_for_team(self) -> bool:
        return self.target.layer.readers is Readers.TEAM

    @property
    def is_private(self) -> bool:
        """Whether it is the user's own counterpart of a team file."""
        return self.target.layer is layers.PRIVATE

    @property
    def is_personal(self) -> bool:
        """Whether it is the user's alone, with no counterpart among the team's files."""
        return not self.is_for_team and not self.is_private

    @property
    def public(self) -> MemoryFile:
        """The file that a private or held one is the counterpart of."""
        return named(self.target.name.removeprefix(layers.PRIVATE.prefix))

    @property
    def is_writable(self) -> bool:
        """Whether memloop edits the entries in it. The rest are edited by people alone."""
        return self.role in _WRITABLE_ROLES

    @property
    def is_automatic(self) -> bool:
        """Whether hooks write to it unasked."""
        return self.role is FileRole.CHANGES and self.is_personal

    @property
    def path_in_place(self) -> str:
        """Its path from the folder that its layer lives in."""
        is_source = self.role is FileRole.SOURCE
        return self.name.removeprefix(self.layer.prefix) if is_source else self.target.name

    def __str__(self) -> str:
        """Name it for people."""
        if self.role is not FileRole.SOURCE:
            return self.name
        return "auto memory/" * (self.layer is layers.AUTO) + self.path_in_place


_WRITABLE_ROLES = (
    FileRole.NOTES,
    FileRole.ARCHIVE,
    FileRole.CONTEXT,
    FileRole.CHANGES,
    FileRole.PENDING,
)

MEMORY = MemoryFile("MEMORY.md", FileRole.NOTES)
ARCHIVE = MemoryFile("archive.md", FileRole.ARCHIVE)
CHANGES = MemoryFile("changes.md", FileRole.CHANGES)
PINNED = MemoryFile("PINNED.md", FileRole.PINNED)
CONTEXT = MemoryFile("CONTEXT.md", FileRole.CONTEXT, layers.PERSONAL)
AUTO_CHANGES = MemoryFile(".local/changes.md", FileRole.CHANGES, layers.LOCAL)
SCHEMA = MemoryFile("schema.yaml", FileRole.SCHEMA)
IGNORE = MemoryFile(".gitignore", FileRole.GIT)
ATTRIBUTES = MemoryFile(".gitattributes", FileRole.GIT)
# If the folder were ever empty, git could take it to have been renamed, and report a conflict.
PENDING_KEEPER = MemoryFile(f"{layers.BRANCH.prefix}.gitkeep", FileRole.GIT, layers.BRANCH)

# Not the memory's: hosts load these by themselves, from the project's root.
INSTRUCTIONS = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "GEMINI.md")
RULES_FOLDER = ".claude/rules/"

PERSONAL = (CONTEXT, AUTO_CHANGES)
_GIT_FILES = (IGNORE, ATTRIBUTES, PENDING_KEEPER)
_FIXED = {
    file.name: file for file in (MEMORY, ARCHIVE, CHANGES, PINNED, SCHEMA, *PERSONAL, *_GIT_FILES)
}
USUAL_CASE = {file.name.casefold(): file.name for file in (MEMORY, ARCHIVE, CHANGES, PINNED)}
_PATCH_SUFFIX = ".patch.gz"
_ARCHIVE_PART = r"archive/part-[0-9a-f]{12}\.md"


def named(name: str) -> MemoryFile:
    if name in _FIXED:
        return _FIXED[name]
    for layer in layers.SOURCES:
        if name.startswith(layer.prefix):
            return MemoryFile(name, FileRole.SOURCE, layer)
    if name.startswith(layers.HELD.prefix):
        return held(named(name.removeprefix(layers.HELD.prefix)))
    if name.endswith(_PATCH_SUFFIX):
        is_local = name.startswith(layers.LOCAL.prefix)
        return MemoryFile(name, FileRole.PATCH, layers.LOCAL if is_local else layers.TEAM)
    if name.startswith(layers.PRIVATE.prefix):
        return private(named(name.removeprefix(layers.PRIVATE.prefix)))
    if (
        name.startswith(layers.BRANCH.prefix)
        and name.removeprefix(layers.BRANCH.prefix)[:4].isdecimal()
    ):
        return MemoryFile(name, FileRole.PENDING, layers.BRANCH)
    is_part = name.startswith("archive/") and re.fullmatch(_ARCHIVE_PART, name)
    return MemoryFile(name, FileRole.ARCHIVE if is_part else FileRole.TOPIC)


def private(file: MemoryFile) -> MemoryFile:
    """Return the user's own counterpart of a team file."""
    if file.is_private:
        return file
    if file.role is FileRole.PATCH:
        return named(layers.LOCAL.prefix + file.name)
    return MemoryFile(layers.PRIVATE.prefix + file.name, file.role, layers.PRIVATE)


def held(file: MemoryFile) -> MemoryFile:
    if file.is_held:
        return file
    return MemoryFile(layers.HELD.prefix + file.name, file.role, layers.HELD)


def patch(digest: str, *, is_personal: bool) -> MemoryFile:
    folder = ".local/patches" if is_personal else "patches"
    return named(f"{folder}/{digest}{_PATCH_SUFFIX}")


def archive_part(digest: str) -> MemoryFile:
    return named(f"archive/part-{digest[:12]}.md")


def instructions(path: str) -> MemoryFile | None:
    """Return the instruction file at a path from the project's root, if that is where one goes."""
    is_rule = path.startswith(RULES_FOLDER) and path.endswith(".md") and ".." not in path.split("/")
    if not (is_rule or path in INSTRUCTIONS):
        return None
    return named((layers.OWN_RULES if path.endswith(".local.md") else layers.RULES).prefix + path)


def is_topic_name(name: str) -> bool:
    """Tell whether a name from outside, as in a backup, is a topic file's in the folder."""
    *folders, _ = name.split("/")
    if name.casefold() in map(str.casefold, _FIXED) or not all(map(holds_topics, folders)):
        return False
    is_plain = name.isprintable() and set(name).isdisjoint("\\:")
    return name.endswith(".md") and is_plain and named(name).role is FileRole.TOPIC


def holds_topics(folder: str) -> bool:
    return not folder.startswith(".") and folder not in ("", "patches", "node_modules")


def is_ours(name: str) -> bool:
    """Tell whether memloop could have written a file that an undo record names."""
    if named(name).role is FileRole.SOURCE:
        return named(name) == instructions(named(name).path_in_place)
    name = name.removeprefix(layers.HELD.prefix)
    digest = name.rpartition("/")[2].removesuffix(_PATCH_SUFFIX)
    patches = [patch(digest, is_personal=personal).name for personal in (True, False)]
    if digest.isalnum() and name in patches:
        return True
    inner = name.removeprefix(layers.PRIVATE.prefix)
    is_part = named(inner).role is FileRole.ARCHIVE
    return is_part or inner in _FIXED or is_topic_name(inner.removeprefix(layers.BRANCH.prefix))
