"""Tell from a payload whether a shell command failed, at next to no cost if it did not."""

from __future__ import annotations

from memloop.records import TYPE_CHECKING
from memloop.text import failures

if TYPE_CHECKING:
    from typing import Any


def hidden_failure(payload: dict[str, Any]) -> str:
    """The output of a command that failed although its tool did not; otherwise empty."""
    command = _text(payload.get("tool_input"), "command")
    response = payload.get("tool_response")
    output = f"{_text(response, 'stdout')}\n{_text(response, 'stderr')}"
    told = response if isinstance(response, dict) else {}
    if told.get("exit_code_is_unknown"):
        return output if failures.reports_failure(command, output) else ""
    return output if told.get("has_failed") or failures.is_hidden_failure(command, output) else ""


def _text(fields: object, name: str) -> str:
    value = fields.get(name) if isinstance(fields, dict) else None
    return value if isinstance(value, str) else ""
