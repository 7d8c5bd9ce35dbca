"""A past session as Markdown: front matter, then a heading and a quotation for each passage.

Every line of a passage is quoted, so nothing that was said can pass for a heading.
"""

from __future__ import annotations

import json
from collections.abc import Iterable

from memloop.model.past import Passage, PastSession, Said
from memloop.records import replace

_FENCE = "---"
_WORDS = ("host", "title", "branch", "started", "ended", "directory")
_KINDS = {str(kind): kind for kind in Said}


def render(session: PastSession) -> str:
    fields = {name: getattr(session, name) for name in ("id", *_WORDS, "saved", "offset")}
    fields["files"] = dict(session.files)
    if session.has_gap:
        fields["has_gap"] = True
    lines = [f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in fields.items()]
    lines = [_FENCE, *lines, _FENCE]
    for passage in session.passages:
        lines += ["", f"## {passage.kind} {passage.time} <!-- {passage.key} -->", ""]
        lines.append("> " + passage.text.replace("\n", "\n> "))
    return "\n".join(lines) + "\n"


def parse(id: str, text: str) -> PastSession:
    head, *sections = text.split("\n## ")
    passages = filter(None, map(_passage, sections))
    return replace(front_matter(id, head.split("\n")), passages=tuple(passages))


def front_matter(id: str, lines: Iterable[str]) -> PastSession:
    """The session without its passages. A field that a hand edit has broken is left out."""
    fields: dict[str, object] = {}
    for number, line in enumerate(lines):
        if number and line.startswith(_FENCE):
            break
        name, _, value = line.partition(": ")
        try:
            fields[name] = json.loads(value)
        except ValueError:
            fields[name] = value.strip()
    files, saved, offset = map(fields.get, ("files", "saved", "offset"))
    words = {name: str(fields.get(name) or "") for name in _WORDS}
    return PastSession(
        id=id,
        files=tuple(files.items()) if isinstance(files, dict) else (),
        saved=tuple(map(str, saved)) if isinstance(saved, list) else (),
        offset=max(offset, 0) if isinstance(offset, int) else 0,
        has_gap=fields.get("has_gap") is True,
        passages=(),
        **words,
    )


def keys(data: bytes) -> set[str]:
    """Those of its passages, without the cost of parsing it."""
    headings = (section.partition(b"\n")[0] for section in data.split(b"\n## ")[1:])
    return {heading.partition(b"<!--")[2].strip(b" ->\r").decode("latin-1") for heading in headings}


def _passage(section: str) -> Passage | None:
    heading, _, body = section.partition("\n")
    label, _, comment = heading.partition("<!--")
    kind, _, time = label.strip().partition(" ")
    lines = [line.removeprefix(">").removeprefix(" ") for line in body.strip().split("\n")]
    if kind not in _KINDS:  # a heading that a person added
        kind, time, lines = Said.SUMMARY, "", [heading, *lines]
    text = "\n".join(lines)
    return Passage(comment.strip(" ->"), _KINDS[kind], time, text) if text else None
