"""Keep what is not an entry, such as a comment, from a file whose entries were merged elsewhere."""

import os

from memloop.disk import fs
from memloop.format import typed_secrets
from memloop.format.page import read_page
from memloop.markdown.splice import Edit, apply
from memloop.model import MemoryFile
from memloop.model.ids import random_id
from memloop.places import Folder


def new_place(folder: Folder) -> str:
    return os.path.join(folder.local, "merged", random_id())


def keep(folder: Folder, file: MemoryFile, text: str, merged_into: str) -> list[str]:
    """Keep any such text that the other file lacks. If there was any, return a note of it."""
    page = read_page(file, text)
    rest = apply(text, [Edit(slot.start, slot.end) for slot in page.slots])
    known = set(merged_into.split("\n"))
    if all(line in known or not line.strip() for line in rest.split("\n")):
        return []
    path = os.path.join(new_place(folder), file.public.name)
    fs.replace(path, typed_secrets.without_certain_secrets(rest).encode())
    return [f"What it had besides entries is in {path}."]
