"""What the index holds for one file, and for each of its entries."""

from __future__ import annotations

import json
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

from memloop.base import MemloopError, replace
from memloop.conflicts import contradiction
from memloop.disk import templates
from memloop.format import comment, headings, typed_secrets
from memloop.format.page import Page
from memloop.format.reading import read_entry
from memloop.format.slots import Slot, as_part
from memloop.index import verdicts
from memloop.index.database import Facts, Problem, Term, lines_in_log
from memloop.markdown.outline import conflict_markers
from memloop.model import Change, FileRole, MemoryFile, Role, Schema, files, settle
from memloop.model.context import without_steps
from memloop.model.entry import Entry, Kind, Status, saying
from memloop.model.fields import to_json
from memloop.model.schema import NO_HEADING
from memloop.places import Folder
from memloop.places.checkout import NO_BRANCH
from memloop.rules import matching
from memloop.rules.triggers import Cue, split
from memloop.secrets.redact import scrub, without
from memloop.text import cites, dates, failures, plain, words

_MAX_CHARS_FOR_NAMES = 5000


INSERT = f"""INSERT INTO copies (
    row, file, digest, rank,
    written_id, id, status, kind, section, role,
    scope, expires, branch, only_on, author, moment,
    doubtful, strayed, typed, lead,
    text, fields, original, shown
) VALUES ({"?, " * 23}1)"""
_as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def load(folder: Folder, file: MemoryFile) -> tuple[str, Problem | None]:
    """Return the text, or else no text and the reason."""
    try:
        return folder.text(file), None
    except MemloopError as error:
        return "", Problem(str(error), is_unread=file.role is not FileRole.SOURCE)
    except OSError as error:
        return "", Problem(f"{file} cannot be read: {error.strerror}", is_unread=True)


def load_schema(folder: Folder) -> tuple[Schema, Problem | None]:
    """Load the project's schema; or the default, with what is wrong with the project's."""
    from memloop.format import schema_yaml  # only a change to the schema needs a YAML parser

    default = templates.schema_text()
    text, problem = load(folder, folder.schema_file)
    try:
        return schema_yaml.parse(text, default), problem
    except MemloopError as error:
        return schema_yaml.parse(default, default), Problem(scrub(str(error)), is_unread=True)


def safe_entry(file: MemoryFile, slot: Slot, schema: Schema) -> Entry:
    """Read an entry redacted. A secret typed by hand stays in its file, but goes no further."""
    entry = read_entry(file, slot, schema).with_labels(_safe_label)
    return entry if entry.has_no_secret else replace(entry, text=scrub(entry.text))


def facts_of(page: Page) -> Facts:
    facts = Facts(problems=_unresolved_conflicts(page))
    if page.file.role is FileRole.NOTES:
        return replace(facts, chars=len(_content(page.source)), headings=_headings(page))
    if page.file.role is FileRole.PINNED:
        safe = without(page.source, typed_secrets.secrets_in_page(page))
        return replace(facts, text=plain.for_model(safe)[: files.MAX_ENTRY_CHARS])
    if page.file.role is FileRole.TOPIC:
        return replace(facts, text=scrub(_description(page))[:200])
    if page.file.role is FileRole.SOURCE:
        return Facts(text="\n".join(page.globs))
    if page.file.role is FileRole.CONTEXT:
        log = [slot for slot in page.slots if headings.is_log(slot.heading)]
        return replace(facts, checkpoints=len(log), log_lines=_log_lines(log))
    return facts


def _headings(page: Page) -> tuple[str, ...]:
    parts = (part for part in page.parts if part.level > 1 or part.slots)
    return tuple(dict.fromkeys(_safe_label(part.heading) or NO_HEADING for part in parts))


def _description(page: Page) -> str:
    titles = (part.heading for part in page.parts if part.level == 1)
    return page.front.get("description") or next(titles, "")


def _content(source: str) -> str:
    return plain.for_model(comment.PATTERN.sub("", source))


def _log_lines(log: list[Slot]) -> int:
    return sum(lines_in_log(comment.PATTERN.sub("", slot.raw).strip()) for slot in log)


def _unresolved_conflicts(page: Page) -> tuple[Problem, ...]:
    remedy = "run `memloop doctor --fix`" if page.file.is_writable else "edit the file"
    return tuple(
        Problem(f"{page.file}:{page.line_at(start)}: merge conflict markers; {remedy}")
        for start, _ in conflict_markers(page.source)[:1]
    )


@lru_cache(maxsize=1024)
def _safe_label(text: str) -> str:
    return scrub(text)


class Placed(NamedTuple):
    entry: Entry
    digest: str
    rank: str
    original: Entry | None = None  # as its file has it, if settling has changed it


def moment(entry: Entry) -> str:
    """Return the most exact time known, unless the text gives another date."""
    return entry.time if entry.time.startswith(entry.date) else entry.date


def copy_row(row: int, placed: Placed) -> tuple[object, ...]:
    """Return the values for `INSERT`, in the plain types that SQLite takes most quickly."""
    entry = placed.entry
    fields = to_json(entry, with_defaults=False)
    fields.pop("text", None)
    only_on = entry.branch if entry.role is Role.STATE and entry.branch != NO_BRANCH else ""
    original = placed.original and _as_json([placed.original.id, placed.original.text])
    return (
        *(row, entry.file.name, placed.digest, placed.rank),
        *(
            entry.id,
            entry.id,
            entry.status.value,
            entry.kind.value,
            entry.section,
            entry.role.value,
        ),
        *(entry.scope, entry.expires, entry.branch, only_on, entry.author, moment(entry)),
        *map(int, (entry.is_doubtful, entry.is_strayed, entry.is_typed, entry.is_lead)),
        *(entry.text, _as_json(fields), original),
    )


def folded(entry: Entry) -> str:
    """Return what a substring search looks in."""
    return words.fold("\n".join([*without_steps(entry.context), entry.text, *entry.reasons]))


def search_row(entry: Entry) -> tuple[str, ...]:
    """Return the first line, the rest, the pieces of identifiers, labels, and when it applies."""
    statement, triggers = split(entry.text)
    head, _, body = statement.partition("\n")
    headings = entry.whole_context if entry.is_typed else entry.context
    labels = [*without_steps(headings), *entry.tags, *entry.targets, *entry.reasons]
    labels += [trigger.text for trigger in triggers if trigger.cue is not Cue.PROMPT]
    applies = "; ".join(trigger.text for trigger in triggers if trigger.cue is Cue.PROMPT)
    parts = " ".join(words.identifier_parts(" ".join([statement, *labels, applies])))
    return tuple(map(words.searchable, [head, body, parts, " ".join(labels), applies]))


def terms(placed: Placed) -> set[tuple[str, str]]:
    entry = placed.entry
    triggers = entry.triggers
    found = {
        Term.KIN: [entry.id, *settle.copy_keys(placed.original or entry)],
        Term.TAG: [tag.casefold() for tag in entry.tags],
        Term.ANCHOR: [anchor.path for anchor in entry.anchors],
        Term.LINK: [*entry.supersedes, *entry.sources],
        Term.PATCH: [entry.patch],
        Term.TRIGGERS: [trigger.cue.value for trigger in triggers],
        Term.ERROR: [failures.as_printed(t.text) for t in triggers if t.cue is Cue.ERROR],
        Term.COMMAND: [key for trigger in triggers for key in matching.keys_of(trigger)],
    }
    if entry.status is Status.LIVE:
        found.update(_terms_while_live(entry))
    if entry.kind is Kind.CHANGE:
        found[Term.CHANGED] = Change.parse(entry.text).files
    elif entry.kind is Kind.SOURCE:
        found[Term.SAYING] = list(map(saying, entry.sentences))
    else:
        found.update(_names(entry))
    named = ((term.value, values) for term, values in found.items() if values)
    return {(term, value) for term, values in named for value in values if value}


def _terms_while_live(entry: Entry) -> dict[Term, list[str]]:
    places = (entry.context[: length + 1] for length in range(len(entry.context)))
    found = {
        Term.CONTEXT: list(map(entry.key_of, places)),
        Term.GIST: [gist(entry.text)],
        Term.DEPENDS: list(map(verdicts.key, entry.dependencies)),
    }
    if entry.is_lead:
        found[Term.LEADS] = [entry.key_of((*entry.context, as_part(entry.text)))]
    if entry.kind in (Kind.NOTE, Kind.SOURCE):
        found[Term.CLAIM] = list(contradiction.dispute_keys(entry))
        found[Term.STANDING] = [
            "pinned" * entry.is_pinned,
            "convention" * (entry.role is Role.CONVENTIONS),
        ]
    if entry.kind in (Kind.NOTE, Kind.SOURCE, Kind.PINNED):
        stems = list(words.content_words(dates.undated(entry.statement[:1000])))
        is_note = entry.kind is Kind.NOTE
        found[Term.WORD] = stems if is_note else []
        found[Term.RULE_WORD] = stems if entry.is_standing or entry.triggers or not is_note else []
    return found


def gist(text: str) -> str:
    """Return the same for a text and its repeat, on whatever day that was saved."""
    return blake2b(plain.as_said(dates.undated(text)).encode(), digest_size=8).hexdigest()


def _names(entry: Entry) -> dict[Term, list[str]]:
    text = entry.statement[:_MAX_CHARS_FOR_NAMES]
    anchored = " ".join(f"{a.path} {a.symbol.rpartition('.')[2]}" for a in entry.anchors)
    about = [*cites.stressed(text), *cites.cited(anchored)]
    cited = cites.cited(text)
    return {
        Term.ABOUT: about,
        Term.CITES: [*cited, *about],
        Term.PATH: cites.paths_it_is_about(text),
    }
