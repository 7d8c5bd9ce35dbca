"""Read and edit the text of schema.yaml."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any, NoReturn

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from memloop.base import MemloopError
from memloop.markdown.outline import conflict_markers
from memloop.markdown.splice import LINE, line_ending
from memloop.model import Role, Schema, Section, files, schema
from memloop.model.files import SCHEMA
from memloop.model.schema import SETTINGS, Grant, Setting, section_key

_COUNT = Setting(0, "any whole number")
_SCALAR_AFTER_KEY = re.compile(r":[ \t]*(?:[\w\"'.~]|,(?=\d))*")


@lru_cache(maxsize=4)  # creating a memory parses the same text several times
def parse(text: str, default: str) -> Schema:
    """Parse a schema. The sections of `default` apply if it names none."""
    root = _load(text)
    version = _mapping(root, "memloop").get("format", 1)
    if str(version) not in map(str, range(1, files.FORMAT_VERSION + 1)):
        _fail(root["memloop"], "format", f"file format {version} needs a newer memloop")
    layer = _mapping(root, "hot_layer")
    if layer.get("sections") is None:
        layer = _load(default)["hot_layer"]
    return Schema(_sections(layer), _settings(root), _grants(root))


def with_setting(text: str, name: str, value: int, group: str = "") -> str:
    """Change one setting, touching only its line, so that the layout stays."""
    root = _load(text)
    group = group or SETTINGS[name].group
    values = _mapping(root, group)
    spelled = str(value).lower()
    newline = line_ending(text)
    new_group = f"{group}:{newline}  {name}: {spelled}{newline}"
    lines = LINE.findall(text)
    if name in values:
        row, column = values.lc.key(name)
        changed = _SCALAR_AFTER_KEY.sub(f": {spelled}", lines[row][column:], count=1)
        lines[row] = lines[row][:column] + changed
    elif values:
        row, column = values.lc.key(next(iter(values)))
        separator = ", " if values.fa.flow_style() else newline + " " * column
        lines[row] = f"{lines[row][:column]}{name}: {spelled}{separator}{lines[row][column:]}"
    elif group in root:
        row, _ = root.lc.key(group)
        lines[row] = new_group
    else:
        gap = newline if text.endswith(("\n", "\r")) else newline * 2
        lines.append(gap + new_group)
    edited = "".join(lines)
    if _load(edited) != {**root, group: {**values, name: value}}:
        raise MemloopError(f"cannot edit {SCHEMA} safely; set {name} under {group}: by hand")
    return edited


def _load(text: str) -> Any:
    if markers := conflict_markers(text):
        line = text.count("\n", 0, markers[0][0]) + 1
        raise MemloopError(
            f"{SCHEMA}:{line}: merge conflict markers; keep one side and delete them"
        )
    try:
        root = YAML().load(text.removeprefix("\ufeff"))
    except RecursionError:
        raise MemloopError(f"{SCHEMA} is nested too deeply; simplify it") from None
    except (YAMLError, ValueError, TypeError) as error:
        mark = getattr(error, "problem_mark", None)
        line = mark.line + 1 if mark else 1
        problem = getattr(error, "problem", None) or str(error) or "not valid YAML"
        raise MemloopError(f"{SCHEMA}:{line}: {problem.splitlines()[0][:120]}; fix it") from None
    if root is not None and not isinstance(root, dict):
        raise MemloopError(f"{SCHEMA}:1: expected keys such as hot_layer; fix it")
    return root or {}


def _sections(layer: Any) -> list[Section]:
    listed = layer["sections"]
    if not isinstance(listed, list):
        _fail(layer, "sections", "sections must be a list")
    found: dict[str, Section] = {}
    for at, item in enumerate(listed):
        section = _section(item if isinstance(item, dict) else {"name": item})
        if not section.name:
            _fail(listed, at, "a section needs a name")
        if section_key(section.name) in found or schema.is_reserved(section.name):
            _fail(listed, at, f"the section name {section.name!r} is already in use")
        found[section_key(section.name)] = section
    return list(found.values())


def _section(fields: Any) -> Section:
    name = " ".join(_text(fields.get("name")).split())
    has_limit = fields.get("max_items") is not None
    # The key may be the user's own, so a value that is no role is harmless.
    role = _text(fields.get("role")).lower()
    return Section(
        name=name,
        role=Role(role) if role in schema.USUAL_NAMES else schema.usual_role(name),
        description=_text(fields.get("description")),
        format=_text(fields.get("format")),
        max_items=_value(fields, "max_items", _COUNT) if has_limit else 0,
    )


def _settings(root: Any) -> dict[str, int]:
    return {
        name: _value(root[setting.group], name, setting)
        for name, setting in SETTINGS.items()
        if setting.group and _mapping(root, setting.group).get(name) is not None
    }


def _grants(root: Any) -> list[Grant]:
    grants = _mapping(root, "grants")
    found = []
    for principal in grants:
        modes = _mapping(grants, principal)
        found.append(Grant(str(principal), _scopes(modes, "read"), _scopes(modes, "write")))
    return found


def _scopes(modes: Any, mode: str) -> tuple[str, ...]:
    given = modes.get(mode) or []
    scopes = given if isinstance(given, list) else [given]
    if not all(isinstance(scope, str) for scope in scopes):
        _fail(modes, mode, f"{mode} must be a list of scopes")
    return tuple(scope.removesuffix("*").strip("/") for scope in scopes)


def _mapping(parent: Any, key: str) -> Any:
    if parent.get(key) is not None and not isinstance(parent[key], dict):
        _fail(parent, key, f"{key} must hold keys and values")
    return parent.get(key) or {}


def _text(value: object) -> str:
    return "" if value is None or isinstance(value, (list, dict)) else str(value)


def _value(parent: Any, key: str, setting: Setting) -> int:
    value = setting.parse(_text(parent[key]))
    if value is None:
        _fail(parent, key, f"{key} must be {setting.expected}")
    return value


def _fail(parent: Any, key: str | int, problem: str) -> NoReturn:
    # A merged key has no line of its own.
    row = (parent.lc.data or {}).get(key, [parent.lc.line])[0]
    raise MemloopError(f"{SCHEMA}:{row + 1}: {problem}; fix it")
