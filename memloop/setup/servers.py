"""Put memloop's MCP server into a host's file. None for the server takes it out."""

from __future__ import annotations

import json
import re
from typing import Any

from memloop.errors import MemloopError
from memloop.setup import json_settings

_BLOCK = re.compile(r"(?:\r?\n)?# memloop: begin\r?\n.*?# memloop: end(?:\r?\n)?", re.S)
_OWN_DEFINITION = re.compile(r'(?m)^\s*(?:\[mcp_servers\."?memloop"?\]|mcp_servers\s*=)')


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
    rest = _BLOCK.sub("", text)
    if not server:
        return rest
    if _OWN_DEFINITION.search(rest):
        raise MemloopError(
            f"{name} already defines the server in its own way; remove that, or keep it"
        )
    # A JSON string or list of strings is valid TOML as it stands.
    values = [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in server.items()]
    newline = "\r\n" if "\r\n" in text else "\n"
    block = newline.join(
        ["# memloop: begin", "[mcp_servers.memloop]", *values, "# memloop: end", ""]
    )
    if block in text:
        return text
    return rest + newline + block if rest else block
