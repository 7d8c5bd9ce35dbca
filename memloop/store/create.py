"""Create the memory folder."""

from __future__ import annotations

import os

from memloop.disk import files, local, sharing
from memloop.disk.folder import Folder
from memloop.errors import unknown
from memloop.format import names
from memloop.format.schema import Schema
from memloop.store.commit import Replacement, commit

DEFAULT_SCHEMA = "software"


def schema_names() -> list[str]:
    others = files.listing(files.bundled("templates", "schemas"))
    return [DEFAULT_SCHEMA, *(name.removesuffix(".yaml") for name in others)]


def schema_text(name: str) -> str:
    if name not in schema_names():
        raise unknown("schema", name, schema_names())
    return template(names.SCHEMA if name == DEFAULT_SCHEMA else f"schemas/{name}.yaml")


def template(name: str) -> str:
    return files.read_text(files.bundled("templates", name))


def blank_page(name: str, schema: Schema) -> str:
    # Four fixed lines between sections keep git from treating additions to two of them as one conflict.
    hints = (" ".join(section.description.replace("--", "-").split()) or section.name for section in schema.sections)
    headings = "".join(f"\n## {section.name}\n\n<!-- {hint} -->\n" for section, hint in zip(schema.sections, hints))
    return template(name.removeprefix(".local/")) + (headings if name == names.MEMORY else "")


def lock_path(folder: Folder) -> str:
    os.makedirs(folder.team, exist_ok=True)
    sharing.keep(folder)
    local.claim(folder)
    return os.path.join(folder.local, "lock")


def is_blank(folder: Folder) -> bool:
    """Whether nothing has been put in the folder but memloop's own bookkeeping."""
    return not folder.pages() and not os.path.lexists(folder.location(names.SCHEMA))


def fill(folder: Folder, schema_name: str = "") -> list[str]:
    """Write the starting files and return their names. Call it with the lock held.

    Files that are there stay, except the untouched ones of a folder that nobody has used.
    """
    from memloop.format import schema_yaml

    unused = sharing.state(folder) == "unused"
    own = None if unused and schema_name else folder.read(names.SCHEMA)
    text = files.decode(own, names.SCHEMA) if own else schema_text(schema_name or DEFAULT_SCHEMA)
    schema = schema_yaml.parse(text, template(names.SCHEMA))
    team = {names.SCHEMA: text, **{name: blank_page(name, schema) for name in (names.MEMORY, names.ARCHIVE)}}
    pristine = {name: content.encode() for name, content in team.items()}
    wanted = {**pristine, names.CONTEXT: template(names.CONTEXT).encode()}
    changes = [Replacement(name, folder.read(name), data) for name, data in wanted.items()]
    changes = [change for change in changes if change.old is None or (unused and change.name in team)]
    if unused:
        # Both versions count as untouched, since a hook may look between one rename and the next.
        known = [*pristine.items(), *((name, old) for name, old, _ in changes if old)]
        changes.insert(0, Replacement(sharing.IGNORE, folder.read(sharing.IGNORE), sharing.unused(known)))
        changes.append(Replacement(sharing.ATTRIBUTES, folder.read(sharing.ATTRIBUTES), sharing.UNION))
    commit(folder, changes)
    return [name for name, old, new in changes if old != new and name in wanted]
