"""The brief's list of topic files, so that the model knows that they exist."""

from __future__ import annotations

from memloop.brief.share import Measure
from memloop.model.files import FileRole
from memloop.store.store import Store
from memloop.text import plain

TITLE = "Topic Files"
MOST_CHARS = 700


def topic_files(store: Store, room: int, size: Measure) -> str:
    """With what each is about, if that fits; or else as many names as do."""
    if store.principal:
        return ""
    facts = store.index.facts()
    topics = sorted((file.name, facts[file].text) for file in facts if file.role is FileRole.TOPIC)
    heading = f"\n## {TITLE} (in .claude/memory)\n"
    names = [plain.inline(name, 100) for name, _ in topics[:100]]
    abouts = [plain.inline(about, 100) for _, about in topics[:100]]
    described = "".join(f"- {n}: {a}\n" if a else f"- {n}\n" for n, a in zip(names, abouts))
    if names and size(heading + described) <= room:
        return heading + described
    while names:
        more = f" and {len(topics) - len(names)} more" if len(names) < len(topics) else ""
        text = f"{heading}{', '.join(names)}{more}\n"
        if size(text) <= room:
            return text
        names.pop()
    return ""
