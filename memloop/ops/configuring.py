"""Create a memory, and read and change its settings."""

from __future__ import annotations

from typing import Any

from memloop import git, libraries
from memloop.disk import machine, patches, sharing
from memloop.errors import MemloopError, unknown
from memloop.format import names
from memloop.format.settings import SETTINGS
from memloop.store.store import Store


def init(store: Store, *, schema: str = "", private: bool | None = None) -> dict[str, Any]:
    """Create the memory. Files that are there are kept. `private` keeps all of it out of git, or ends that."""
    libraries.provide()
    from memloop.store import commit, create

    folder = store.folder
    create.schema_text(schema or create.DEFAULT_SCHEMA)  # an unknown name is refused before anything is made
    if private is not None or schema:
        store.require_everything("change how the memory is set up")
    with commit.locked(create.lock_path(folder)):
        if schema and sharing.state(folder) != "unused" and folder.read(names.SCHEMA):
            raise MemloopError(f"this memory is in use and has its own schema; edit {names.SCHEMA} instead")
        created = create.fill(folder, schema)
        if private is not None and private != (sharing.state(folder) == "private"):
            ignore = sharing.PRIVATE if private else sharing.SHARED
            commit.commit(folder, [commit.Replacement(sharing.IGNORE, folder.read(sharing.IGNORE), ignore)])
    notes = []
    if private and git.tracked(folder.team):
        notes.append("git still tracks files here; `git rm -r --cached .claude/memory` stops that.")
    return {"folder": folder.team, "created": created, "sharing": sharing.state(folder), "notes": notes}


def settings(store: Store) -> dict[str, int]:
    """Every setting, with its present value."""
    return {name: store.setting(name) for name in SETTINGS}


def configure(store: Store, name: str, value: int | str) -> int:
    """Change a setting: the team's in schema.yaml, or this machine's in `.local/`."""
    name = setting_named(name)
    setting, wanted = SETTINGS[name], SETTINGS[name].read(value)
    if not isinstance(wanted, int) or not setting.accepts(wanted):
        raise MemloopError(f"{name} must be {setting.expected}")
    with store.write("config") as write:
        from memloop.format import schema_yaml
        from memloop.store import create

        store.require_everything("change settings")
        if setting.group:
            text = write.text(names.SCHEMA) or create.template(names.SCHEMA)
            write.set_text(names.SCHEMA, schema_yaml.with_setting(text, name, wanted))
        else:
            machine.store(store.folder, name, wanted)
    if name == "share_patches" and wanted:
        for entry in store.index.select("n IN (SELECT n FROM terms WHERE kind = 'patch')"):
            if not entry.is_personal and (diff := patches.read(store.folder, entry.patch)):
                patches.write(store.folder, entry.patch, diff, shared=True)
    return wanted


def setting_named(name: str) -> str:
    if (plain := name.lower().replace("-", "_").rpartition(".")[2]) not in SETTINGS:
        raise unknown("setting", name, SETTINGS)
    return plain
