"""Fill a new memory folder."""

from memloop.disk import templates
from memloop.format import schema_yaml
from memloop.model import FileRole, MemoryFile, files
from memloop.places import Folder
from memloop.safekeeping import sharing
from memloop.safekeeping.sharing import Sharing
from memloop.store import destination
from memloop.store.commit import Replacement, commit
from memloop.store.destination import Destination


def fill(folder: Folder, schema_name: str = "") -> list[MemoryFile]:
    """Write the starting files, and return those that changed. Call it with the lock held.

    Files that are there stay, except the untouched ones of a folder that nobody has used.
    """
    is_unused = sharing.state(folder) is Sharing.UNUSED
    changes = []
    for file, data in _starting_files(folder, schema_name, is_unused=is_unused).items():
        old = folder.read(file)
        if old is None or (is_unused and not file.is_personal):
            changes.append(Replacement(file, old, data))
    if is_unused:
        changes = _still_hidden(folder, changes)
    if folder.is_left_out(files.MEMORY):
        changes = [change for change in changes if not change.file.is_shared]
    changes = [change for change in changes if not folder.is_left_out(change.file)]
    commit(folder, changes)
    return [file for file, old, new in changes if old != new and file.role is not FileRole.GIT]


def _starting_files(
    folder: Folder, schema_name: str, *, is_unused: bool
) -> dict[MemoryFile, bytes]:
    schema_text = folder.text(folder.schema_file)
    if not schema_text or (is_unused and schema_name):
        schema_text = templates.schema_text(schema_name or templates.DEFAULT_SCHEMA)
        if not folder.is_private and not folder.is_user and destination.wants_branch_files(folder):
            schema_text = schema_yaml.with_setting(schema_text, "branch_files", True)
    schema = schema_yaml.parse(schema_text, templates.schema_text())
    wanted = {}
    if schema_name or not folder.is_private:  # or else the team's applies, when one arrives
        wanted[folder.schema_file] = schema_text.encode()
    for file in (files.MEMORY, files.ARCHIVE, files.CONTEXT):
        wanted[Destination(folder).file_for(file)] = templates.blank_page(file, schema).encode()
    return wanted


def _still_hidden(folder: Folder, changes: list[Replacement]) -> list[Replacement]:
    # Both versions count as untouched, since a hook may look between one rename and the next.
    team = [change for change in changes if not change.file.is_personal]
    pristine = [(file, new) for file, _, new in team if new]
    pristine += [(file, old) for file, old, _ in team if old]
    return [
        Replacement(files.IGNORE, folder.read(files.IGNORE), sharing.unused_rules(pristine)),
        *changes,
        Replacement(files.ATTRIBUTES, folder.read(files.ATTRIBUTES), sharing.ATTRIBUTES),
    ]
