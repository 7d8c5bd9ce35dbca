"""Work out and make the edits that connect a host, or that let memloop run there unasked."""

import difflib
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from memloop import hosts
from memloop.base import MemloopError
from memloop.disk import fs, home
from memloop.hosts import claude
from memloop.hosts.base import Host
from memloop.places import Folder
from memloop.places.checkout import is_tracked
from memloop.places.locate import find_folder
from memloop.places.sources import OWN_SETTINGS
from memloop.safekeeping import sharing, upkeep
from memloop.setup import commands, json_settings
from memloop.setup.json_settings import member
from memloop.text import plain

_MAX_BYTES = 2**22
_SKILL = "memloop/SKILL.md"
_PER_CLONE = "These files can be committed. Each teammate runs setup once in their own clone."


class FileEdit(NamedTuple):
    """An empty text stands for no file."""

    name: str
    old: str
    new: str

    @property
    def diff(self) -> str:
        if self.name.endswith(_SKILL):
            return f"{'+' if self.new else '-'} {self.name} (the skill)"
        old, new = self.old.splitlines(), self.new.splitlines()
        return "\n".join(difflib.unified_diff(old, new, self.name, self.name, lineterm="", n=1))


def set_up(
    folder: Folder, what: str, *, dry_run: bool, remove: bool, allow: bool
) -> dict[str, Any]:
    """Connect a host, or widen what Claude Code lets memloop do. Return the diffs and advice."""
    if folder.is_user:
        raise MemloopError("setup is for one project; run it there, without --user")
    is_adding = not dry_run and not remove
    if what == "mcp":
        upkeep.keep_program()
        return {"mcpServers": {"memloop": commands.server(folder)}}
    notes = []
    if what in hosts.NAMES:
        host, project = hosts.named(what), folder.project
        edits = _for_host(folder, host, remove=remove, allow=allow)
        notes = [] if remove else [_PER_CLONE, *host.advice(has_allow_rules=allow)]
        if is_adding:
            upkeep.define_alias(folder)
    else:
        project = folder.top
        edits = (allow_rules if what == "permissions" else sandbox)(folder, remove=remove)
        if is_adding:
            sharing.exclude(folder, [sharing.anywhere(OWN_SETTINGS)])
        if is_adding and what == "sandbox":
            home.make(home.path("user"))  # a sandbox can open only what exists
    if not dry_run:
        _carry_out(project, edits)
    return {"files": {edit.name: edit.diff for edit in edits}, "notes": notes}


def _for_host(folder: Folder, host: Host, *, remove: bool, allow: bool) -> list[FileEdit]:
    project = folder.project
    skill = f"{host.skills_folder}/{_SKILL}"
    old = {name: read(project, name) for name in (host.hooks_file, host.servers_file, skill)}
    new = dict(old)

    settings = json_settings.load(host.hooks_file, old[host.hooks_file])
    if remove:
        _remove_hooks(settings, host)
    else:
        _add_hooks(settings, host, folder)
    if host.allow_rules and (allow or remove):
        _set_listed(settings, ["permissions", "allow"], host.allow_rules, remove)
    new[host.hooks_file] = json_settings.dump(host.hooks_file, settings, old[host.hooks_file])

    server = None if remove else host.server_setting(commands.server(folder, host))
    new[host.servers_file] = commands.with_server(host.servers_file, new[host.servers_file], server)

    if not remove:
        new[skill] = fs.read_text(fs.bundled("skills", _SKILL))
    elif not _another_host_uses_the_skill(project, host):
        new[skill] = ""
    return [FileEdit(name, old[name], new[name]) for name in old if old[name] != new[name]]


def _carry_out(project: str, edits: list[FileEdit]) -> None:
    for name, _, new in edits:
        path = os.path.realpath(os.path.join(project, name))
        if new:
            fs.replace(path, new.encode())
            continue
        fs.remove(path)
        with suppress(OSError):  # it stops at the first folder that is not empty
            while (path := os.path.dirname(path)) != project:
                os.rmdir(path)


def read(project: str, name: str) -> str:
    path = os.path.join(project, name)
    if not fs.is_within(path, project):
        raise MemloopError(f"{name} links outside the project and is not changed; edit it by hand")
    target = os.path.basename(os.path.realpath(path))
    if target.lstrip(".") != os.path.basename(name).lstrip("."):
        raise MemloopError(f"{name} links to {target} and is not changed; edit it by hand")
    return plain.decode(fs.read_bytes(path, _MAX_BYTES) or b"", name)


def _add_hooks(settings: dict[str, Any], host: Host, folder: Folder) -> None:
    for key, value in host.required_settings().items():
        settings.setdefault(key, value)
    with member(settings, "hooks", dict) as hooks:
        for binding in host.bindings:
            wanted = host.hook_setting(binding, commands.hook(host, binding.hook, folder))
            with member(hooks, binding.event, list) as groups:
                if wanted not in groups:
                    groups[:] = [*_without_ours(groups), wanted]
        # An earlier release may have hooked an event that this one does not.
        _remove_from(hooks, set(hooks) - {binding.event for binding in host.bindings})


def _remove_hooks(settings: dict[str, Any], host: Host) -> None:
    with member(settings, "hooks", dict) as hooks:
        _remove_from(hooks, set(hooks))
    if settings == host.required_settings():
        settings.clear()


def _remove_from(hooks: dict[str, Any], events: set[str]) -> None:
    for event in events:
        if commands.OUR_HOOK.search(json.dumps(hooks[event])):
            with member(hooks, event, list) as groups:
                groups[:] = _without_ours(groups)


def _without_ours(groups: list[Any]) -> list[Any]:
    """Remove memloop's hooks. Any that a user has put in the same group stay."""
    kept = []
    for group in groups:
        inner = group.get("hooks") if isinstance(group, dict) else None
        if not commands.OUR_HOOK.search(json.dumps(group)):
            kept.append(group)
        elif isinstance(inner, list) and (theirs := _without_ours(inner)):
            kept.append({**group, "hooks": theirs})
    return kept


def _another_host_uses_the_skill(project: str, host: Host) -> bool:
    for other in map(hosts.named, hosts.NAMES):
        shares_folder = other is not host and other.skills_folder == host.skills_folder
        if shares_folder and commands.OUR_HOOK.search(read(project, other.hooks_file)):
            return True
    return False


def allow_rules(folder: Folder, *, remove: bool) -> list[FileEdit]:
    return _listing(folder, ["permissions", "allow"], claude.HOST.allow_rules, remove)


def sandbox(folder: Folder, *, remove: bool) -> list[FileEdit]:
    """Let commands write the memory from anywhere in the project, and the user's own."""
    if not remove and is_tracked(os.path.join(folder.top, OWN_SETTINGS)):
        raise MemloopError(
            f"git tracks {OWN_SETTINGS}, and this would add paths of this machine to it; "
            "`git rm --cached` that file first"
        )
    outermost = find_folder(folder.top)
    places = dict.fromkeys([outermost.personal, outermost.team, folder.personal, home.path()])
    return _listing(folder, claude.WRITABLE_IN_SANDBOX.split("."), list(places), remove)


def _listing(
    folder: Folder, path: list[str], values: Sequence[str], remove: bool
) -> list[FileEdit]:
    old = read(folder.top, OWN_SETTINGS)
    settings = json_settings.load(OWN_SETTINGS, old)
    _set_listed(settings, path, values, remove)
    new = json_settings.dump(OWN_SETTINGS, settings, old)
    return [FileEdit(OWN_SETTINGS, old, new)] if new != old else []


def _set_listed(parent: Any, path: list[str], values: Sequence[str], remove: bool) -> None:
    with member(parent, path[0], dict if path[1:] else list) as found:
        if path[1:]:
            _set_listed(found, path[1:], values, remove)
        elif remove:
            found[:] = [value for value in found if value not in values]
        else:
            found += [value for value in values if value not in found]
