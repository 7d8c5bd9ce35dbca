"""Put memloop's entries into a host's files, or take them out, and keep the rest of each file."""

from __future__ import annotations

import difflib
import json
import os
import re
from contextlib import suppress
from typing import Any, NamedTuple

from memloop.disk import files
from memloop.errors import MemloopError
from memloop.hosts import catalogue
from memloop.hosts.catalogue import HOSTS

_OURS = re.compile(r"memloop\S* hook [a-z_]+ [a-z]+")
_BLOCK = re.compile(r"(?:\r?\n)?# memloop: begin\r?\n.*?# memloop: end(?:\r?\n)?", re.S)
_MAX_BYTES = 2**22


class FileEdit(NamedTuple):
    """An empty text is no file."""

    name: str
    old: str
    new: str

    @property
    def diff(self) -> str:
        if self.name.endswith("SKILL.md"):
            return f"{'+' if self.new else '-'} {self.name} (the skill)"
        old, new = self.old.splitlines(), self.new.splitlines()
        return "\n".join(difflib.unified_diff(old, new, self.name, self.name, lineterm="", n=1))


def plan(project: str, name: str, *, remove: bool, allow: bool) -> list[FileEdit]:
    host, skill = HOSTS[name], f"{HOSTS[name].skills}/memloop/SKILL.md"
    old = {file: _read(project, file) for file in (host.hooks_file, host.mcp_file, skill)}
    new = dict(old)
    settings = _load(host.hooks_file, old[host.hooks_file])
    _set_hooks(settings, name, remove=remove)
    if name == "claude" and (allow or remove):
        _set_list(settings, "permissions", "allow", [] if remove else catalogue.ALLOW_RULES)
    new[host.hooks_file] = _dump(host.hooks_file, settings, old[host.hooks_file])
    with_server = _toml_server if host.mcp_file.endswith(".toml") else _json_server
    new[host.mcp_file] = with_server(host.mcp_file, new[host.mcp_file], None if remove else catalogue.server(project))
    sharing = [other for key, other in HOSTS.items() if key != name and other.skills == host.skills]
    if not remove:
        new[skill] = files.read_text(files.bundled("skills", "memloop", "SKILL.md"))
    elif not any(_OURS.search(_read(project, other.hooks_file)) for other in sharing):
        new[skill] = ""
    return [FileEdit(file, old[file], new[file]) for file in old if old[file] != new[file]]


def carry_out(project: str, edits: list[FileEdit]) -> None:
    for name, _, new in edits:
        path = os.path.realpath(os.path.join(project, name))
        if new:
            files.replace(path, new.encode())
            continue
        files.remove(path)
        with suppress(OSError):  # it stops at the first folder that is not empty
            while (path := os.path.dirname(path)) != project:
                os.rmdir(path)


def _read(project: str, name: str) -> str:
    path = os.path.join(project, name)
    if not files.is_within(path, project):
        raise MemloopError(f"{name} links outside the project and is not changed; edit it by hand")
    return files.decode(files.read_bytes(path, _MAX_BYTES) or b"", name)


def _load(name: str, text: str) -> dict[str, Any]:
    try:
        settings = json.loads(text.removeprefix("\ufeff").strip() or "{}")
    except json.JSONDecodeError as error:
        raise MemloopError(f"{name}:{error.lineno}: not plain JSON ({error.msg}); fix it, or edit it by hand") from None
    if not isinstance(settings, dict):
        raise MemloopError(f"{name} is not a JSON object; fix it")
    return settings


def _dump(name: str, settings: dict[str, Any], old: str) -> str:
    """In the file's own indent and line ends; and untouched if nothing in it changed."""
    if settings == _load(name, old):
        return old
    if settings in ({}, {"version": 1}):
        return ""
    indent = re.search(r"\n([ \t]+)", old)
    text = json.dumps(settings, indent=indent[1] if indent else 2, ensure_ascii=False)
    text = "\ufeff" * old.startswith("\ufeff") + text + "\n" * (not old or old.endswith("\n"))
    return text.replace("\n", "\r\n") if "\r\n" in old else text


def _member(parent: dict[str, Any], key: str, kind: type) -> Any:
    if not isinstance(parent.setdefault(key, kind()), kind):
        raise MemloopError(f"the host's {key!r} setting has an unexpected form; nothing was changed")
    return parent[key]


def _drop_if_empty(parent: dict[str, Any], key: str) -> None:
    if not parent[key]:
        del parent[key]


def _set_hooks(settings: dict[str, Any], host: str, *, remove: bool) -> None:
    if host == "cursor" and not remove:
        settings.setdefault("version", 1)
    hooks = _member(settings, "hooks", dict)
    for event in HOSTS[host].events:
        wanted = [] if remove else [catalogue.hook(host, event)]
        if not wanted or wanted[0] not in _member(hooks, event, list):
            hooks[event] = [*filter(None, map(_without_ours, _member(hooks, event, list))), *wanted]
            _drop_if_empty(hooks, event)
    _drop_if_empty(settings, "hooks")


def _without_ours(group: object) -> object:
    """A user may have put hooks of their own in memloop's group, and those stay."""
    if not _OURS.search(json.dumps(group)):
        return group
    inner = group.get("hooks") if isinstance(group, dict) else None
    theirs = list(filter(None, map(_without_ours, inner))) if isinstance(inner, list) else []
    return {**group, "hooks": theirs} if theirs and isinstance(group, dict) else None


def _set_list(settings: dict[str, Any], group: str, key: str, rules: list[str]) -> None:
    parent = _member(settings, group, dict)
    parent[key] = [rule for rule in _member(parent, key, list) if rule not in catalogue.ALLOW_RULES] + rules
    _drop_if_empty(parent, key)
    _drop_if_empty(settings, group)


def _json_server(name: str, text: str, server: dict[str, Any] | None) -> str:
    settings = _load(name, text)
    servers = _member(settings, "mcpServers", dict)
    if server:
        servers["memloop"] = {**_member(servers, "memloop", dict), **server}
    else:
        servers.pop("memloop", None)
    _drop_if_empty(settings, "mcpServers")
    return _dump(name, settings, text)


def _toml_server(name: str, text: str, server: dict[str, Any] | None) -> str:
    rest = _BLOCK.sub("", text)
    if not server:
        return rest
    if re.search(r"(?m)^\s*(?:\[mcp_servers\.\"?memloop\"?\]|mcp_servers\s*=)", rest):
        raise MemloopError(f"{name} already defines the server in its own way; remove that, or keep it")
    # A JSON string or list of strings is valid TOML as it stands.
    values = [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in server.items()]
    newline = "\r\n" if "\r\n" in text else "\n"
    block = newline.join(["# memloop: begin", "[mcp_servers.memloop]", *values, "# memloop: end", ""])
    return text if block in text else rest + newline * bool(rest) + block
