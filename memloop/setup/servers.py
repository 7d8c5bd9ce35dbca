"""Put memloop's MCP server into a host's file. None for the server takes it out."""

from __future__ import annotations

from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from memloop.errors import MemloopError
from memloop.setup import json_settings
from memloop.text import plain

_TABLE = "mcp_servers"


def with_server(name: str, text: str, server: dict[str, Any] | None) -> str:
    if name.endswith(".toml"):
        return _in_toml(name, text, server)
    settings = json_settings.load(name, text)
    with (
        json_settings.member(settings, "mcpServers", dict) as servers,
        json_settings.member(servers, "memloop", dict) as ours,
    ):
        if server:
            ours.update(server)
        else:
            ours.clear()
    return json_settings.dump(name, settings, text)


def _in_toml(name: str, text: str, server: dict[str, Any] | None) -> str:
    bare = text.removeprefix("\ufeff").replace("\r\n", "\n")
    try:
        document = tomlkit.parse(bare)
    except TOMLKitError as error:
        raise MemloopError(f"{name}: not valid TOML ({error}); fix it") from None
    before = document.unwrap()
    servers = document.get(_TABLE, {})
    if not isinstance(servers, dict) or not isinstance(servers.get("memloop", {}), dict):
        raise MemloopError(f"{name}: {_TABLE} has an unexpected form; nothing was changed")
    if server:
        _add(document, server)
    elif "memloop" in servers:
        del servers["memloop"]
        if not servers:
            del document[_TABLE]
    if document.unwrap() == before:
        return text
    # It ends as it did, so that taking the server out again restores the file.
    new = tomlkit.dumps(document).strip("\n")
    if new:
        opening = bare[: len(bare) - len(bare.lstrip("\n"))]
        new = opening + new + (bare[len(bare.rstrip("\n")) :] if bare else "\n")
    return plain.saved_like(text, new)


def _add(document: tomlkit.TOMLDocument, server: dict[str, Any]) -> None:
    servers = document.setdefault(_TABLE, tomlkit.table(is_super_table=True))
    if "memloop" in servers:
        servers["memloop"].update(server)
        return
    ours = tomlkit.inline_table() if isinstance(servers, InlineTable) else tomlkit.table()
    ours.update(server)
    servers["memloop"] = ours
