"""Find the instruction files and the auto memory of a project, which are read in place."""

import os

from memloop.disk import fs
from memloop.model import MemoryFile, files, layers

OWN_SETTINGS = ".claude/settings.local.json"  # unlike the team's, these apply with no trust prompt
_LONGEST_NAME = 200
_MOST_FILES = 500


def claude_folder() -> str:
    return os.path.expanduser(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.join("~", ".claude"))


def auto_memory(root: str) -> str:
    """Return where Claude Code keeps its own memory of a project.

    The team's settings are not asked, or a clone could pass its text off as the user's own.
    """
    for path in (os.path.join(root, OWN_SETTINGS), os.path.join(claude_folder(), "settings.json")):
        chosen = fs.read_object(path).get("autoMemoryDirectory")
        if isinstance(chosen, str) and os.path.isabs(chosen := os.path.expanduser(chosen)):
            return os.path.normpath(chosen)
    return os.path.join(claude_folder(), "projects", _folder_name(root), "memory")


def _folder_name(root: str) -> str:
    """Name a project as Claude Code does, which counts and hashes in UTF-16 units."""
    units = memoryview(root.encode("utf-16", "surrogatepass")[2:]).cast("H")
    name = "".join(chr(unit) if unit < 128 and chr(unit).isalnum() else "-" for unit in units)
    if len(name) <= _LONGEST_NAME:
        return name
    number, digits = 0, ""
    for unit in units:
        number = (number * 31 + unit) % 2**32
    number = min(number, 2**32 - number)
    while number:
        number, digit = divmod(number, 36)
        digits = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + digits
    return f"{name[:_LONGEST_NAME]}-{digits}"


def instruction_files(project: str) -> list[MemoryFile]:
    """List them. One that links to another is listed once, and none is outside the project."""
    rules = fs.files_below(os.path.join(project, files.RULES_FOLDER))[:_MOST_FILES]
    names = [*files.INSTRUCTIONS, *(files.RULES_FOLDER + name for name in rules)]
    paths = {os.path.join(project, name): name for name in names}
    by_target: dict[str, MemoryFile] = {}
    for path in sorted(filter(os.path.isfile, paths), key=os.path.islink):
        if (file := files.instructions(paths[path])) and fs.is_within(path, project):
            by_target.setdefault(os.path.realpath(path), file)
    return list(by_target.values())


def auto_notes(place: str) -> list[MemoryFile]:
    names = [name for name in fs.listing(place) if name.endswith(".md")][:_MOST_FILES]
    return [files.named(layers.AUTO.prefix + name) for name in names]
