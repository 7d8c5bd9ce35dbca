"""Read and edit the text of schema.yaml."""

from __future__ import annotations

import re
from typing import Any, NoReturn

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from memloop.errors import MemloopError
from memloop.format import names
from memloop.format.schema import RESERVED, Schema, section_key
from memloop.format.settings import SETTINGS, Setting
from memloop.markdown.outline import conflict_markers
from memloop.markdown.splice import line_ending

_COUNT = Setting(0, "", "")


def parse(text: str, default: str) -> Schema:
    """`default` is the schema whose sections apply if the text names none."""
    root = _load(text)
    version = _mapping(root, "memloop").get("format", names.VERSION)
    if str(version) != str(names.VERSION):
        _fail(root["memloop"], "format", f"file format {version} needs a newer memloop")
    layer = _mapping(root, "hot_layer")
    if layer.get("sections") is None:
        layer = _load(default)["hot_layer"]
    return Schema({"sections": _sections(layer), "settings": _settings(root), "grants": _grants(root)})


def with_setting(text: str, name: str, value: int) -> str:
    """The text with one setting changed. Only that line is touched, so comments and layout stay."""
    group, spelled = SETTINGS[name].group, str(value).lower()
    root, newline = _load(text), line_ending(text)
    values = _mapping(root, group)
    lines = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)
    if name in values:
        row, column = values.lc.key(name)
        changed = re.sub(r":[ \t]*(?:[\w\"'.~]|,(?=\d))*", f": {spelled}", lines[row][column:], count=1)
        lines[row] = lines[row][:column] + changed
    elif values:
        row, column = values.lc.key(next(iter(values)))
        added = f"{name}: {spelled}" + (", " if values.fa.flow_style() else newline + " " * column)
        lines[row] = lines[row][:column] + added + lines[row][column:]
    elif group in root:
        lines[root.lc.key(group)[0]] = f"{group}:{newline}  {name}: {spelled}{newline}"
    else:
        gap = newline if text.endswith(("\n", "\r")) else newline * 2
        lines.append(f"{gap}{group}:{newline}  {name}: {spelled}{newline}")
    edited = "".join(lines)
    if _settings(_load(edited)) != {**_settings(root), name: value}:
        raise MemloopError(f"cannot edit {names.SCHEMA} safely; set {name} under {group}: by hand")
    return edited


def _load(text: str) -> Any:
    for start, _ in conflict_markers(text):
        line = text.count("\n", 0, start) + 1
        raise MemloopError(f"{names.SCHEMA}:{line}: merge conflict markers; keep one side and delete them")
    try:
        root = YAML().load(text.removeprefix("\ufeff"))
    except RecursionError:
        raise MemloopError(f"{names.SCHEMA} is nested too deeply; simplify it") from None
    except (YAMLError, ValueError, TypeError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = (getattr(error, "problem", None) or str(error) or "not valid YAML").splitlines()[0]
        raise MemloopError(f"{names.SCHEMA}:{mark.line + 1 if mark else 1}: {problem[:120]}; fix it") from None
    if root is not None and not isinstance(root, dict):
        raise MemloopError(f"{names.SCHEMA}:1: expected keys such as hot_layer; fix it")
    return root or {}


def _sections(layer: Any) -> list[dict[str, Any]]:
    if not isinstance(layer["sections"], list):
        _fail(layer, "sections", "sections must be a list")
    sections: dict[str, dict[str, Any]] = {}
    for at, item in enumerate(layer["sections"]):
        fields = item if isinstance(item, dict) else {"name": item}
        name = " ".join(_text(fields.get("name")).split())
        if not name:
            _fail(layer["sections"], at, "a section needs a name")
        if section_key(name) in sections or section_key(name) in RESERVED:
            _fail(layer["sections"], at, f"the section name {name!r} is already in use")
        limit = _value(fields, "max_items", _COUNT) if fields.get("max_items") is not None else 0
        described = {key: _text(fields.get(key)) for key in ("description", "format")}
        sections[section_key(name)] = {"name": name, "max_items": limit, **described}
    return list(sections.values())


def _settings(root: Any) -> dict[str, Any]:
    return {
        name: _value(root[setting.group], name, setting)
        for name, setting in SETTINGS.items()
        if setting.group and _mapping(root, setting.group).get(name) is not None
    }


def _grants(root: Any) -> dict[str, dict[str, list[str]]]:
    grants = _mapping(root, "grants")
    return {
        str(principal): {mode: _scopes(_mapping(grants, principal), mode) for mode in ("read", "write")}
        for principal in grants
    }


def _scopes(grant: Any, mode: str) -> list[str]:
    given = grant.get(mode) or []
    scopes = given if isinstance(given, list) else [given]
    if not all(isinstance(scope, str) for scope in scopes):
        _fail(grant, mode, f"{mode} must be a list of scopes")
    return [scope.removesuffix("*").strip("/") for scope in scopes]


def _mapping(parent: Any, key: str) -> Any:
    if parent.get(key) is not None and not isinstance(parent[key], dict):
        _fail(parent, key, f"{key} must hold keys and values")
    return parent.get(key) or {}


def _text(value: object) -> str:
    return "" if value is None or isinstance(value, (list, dict)) else str(value)


def _value(parent: Any, key: str, setting: Setting) -> object:
    value = setting.read(_text(parent[key]))
    if not setting.accepts(value):
        _fail(parent, key, f"{key} must be {setting.expected}")
    return value


def _fail(parent: Any, key: str | int, problem: str) -> NoReturn:
    line = (parent.lc.data or {}).get(key, [parent.lc.line])[0]  # a merged key has no line of its own
    raise MemloopError(f"{names.SCHEMA}:{line + 1}: {problem}; fix it")
