"""The text that a new memory starts from."""

import os

from memloop.base import unknown
from memloop.disk import fs
from memloop.model import FileRole, MemoryFile, Schema, files
from memloop.text import plain

DEFAULT_SCHEMA = "software"


def schema_text(name: str = DEFAULT_SCHEMA) -> str:
    if name == DEFAULT_SCHEMA:
        return _read(files.SCHEMA.name)
    others = [file.removesuffix(".yaml") for file in fs.listing(fs.bundled("templates", "schemas"))]
    if name not in others:
        raise unknown("schema", name, [DEFAULT_SCHEMA, *others])
    return _read(f"schemas/{name}.yaml")


def blank_page(file: MemoryFile, schema: Schema) -> str:
    text = _template(file)
    if file.role is FileRole.NOTES:
        for section in schema.sections:
            hint = plain.one_line(section.description.replace("--", "-")) or section.name
            text += f"\n## {section.name}\n\n<!-- {hint} -->\n"
    return text


def is_blank(file: MemoryFile, data: bytes) -> bool:
    return data == _template(file).encode()


def _template(file: MemoryFile) -> str:
    if file.role is FileRole.ARCHIVE:
        return _read(files.ARCHIVE.name)
    return _read("pending.md" if file.role is FileRole.PENDING else os.path.basename(file.name))


def _read(name: str) -> str:
    return fs.read_text(fs.bundled("templates", name))
