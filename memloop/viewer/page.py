"""Gather what the page shows, and put that in one file with its style and script."""

import base64
import hashlib
import json
import os
import re
import sys
import webbrowser
from collections import Counter
from pathlib import Path
from typing import Any

from mistune import BlockParser, HTMLRenderer, InlineParser, InlineState, Markdown
from mistune.plugins.table import table

from memloop import state
from memloop.base import MemloopError
from memloop.disk import fs
from memloop.history import History, upkeep
from memloop.index import EVERYTHING
from memloop.model import Entry, Kind, Passage, PastSession, Result, Said, layers
from memloop.ops import rules as rules_op
from memloop.ops.brief import SHORTENED, explain
from memloop.ops.status import stale
from memloop.safekeeping import local
from memloop.store import Store, overrides, patches
from memloop.text import dates, plain, vocabulary, words
from memloop.text.vocabulary import stem
from memloop.wording import report

_MOST_SESSIONS = 500
_MOST_CHARS_OF_SESSIONS = 20_000_000
_MOST_CHARS_OF_DIFFS = 5_000_000
_MOST_CHARS_OF_A_DIFF = 100_000
_OF_A_RULE = ("id", "stops", "heeded", "overridden", "said_again")
_MOST_CHARS = 20_000
_SIGNS = '<span class="sign">{0}</span>{1}<span class="sign">{0}</span>'
_MAY_HAVE_MARKUP = re.compile(r"`|\*\*|~~~|\]\(http|^[#|]", re.M)
# mistune's own rules would also take `__init__.py` for bold, and `![](url)` for a picture to load.
_BOLD = r"(?<![\w*/.])\*\*(?P<bold_text>[\w`][^*\n]{0,300})(?<![\s/])\*\*(?![\w*/])"
_LINK = r"\[(?P<label>[^\[\]\n]{1,300})\]\((?P<address>https?://[^\s()]+)\)"
_HERE = Path(__file__).parent
_SCRIPTS = "parts search marks links detail session review rules views main".split()


def gather(store: Store, *, with_history: bool, is_a_copy: bool = False) -> dict[str, Any]:
    brief = explain(store, with_history=with_history)
    placings = {row["id"]: row for row in brief.pop("entries")}
    stores = [store, *store.above()]
    rules = {rule["id"]: rule for rule in rules_op.rules(store)}
    entries = [entry for each in stores for entry in _entries(each, stores, placings, is_a_copy)]
    history = upkeep.current(store.folder) if with_history and store.uses_history else None
    sessions = (
        [_session(store, each, is_a_copy) for each in _latest_sessions(history)] if history else []
    )
    return {
        "project": os.path.basename(store.folder.project),
        "made": dates.now(),
        "brief": {**brief, "lacking": _lacking(brief, entries)},
        "entries": entries,
        "rules": [
            {name: rules[entry["id"]][name] for name in _OF_A_RULE}
            for entry in entries
            if entry["id"] in rules
        ],
        "month": report.month(rules_op.this_month(store)),
        "disputes": [(d.one, d.other, d.why) for each in stores for d in each.index.disputes()],
        "problems": [problem.message for problem in store.problems()],
        "hasHistory": history is not None,
        "lacksLastSession": store.uses_history and not with_history,
        "sessions": sessions,
        "olderSessions": len(history.names) - len(sessions) if history else 0,
        "search": {
            "stems": _stems([entries, sessions]),
            "stopWords": sorted(vocabulary.STOP_WORDS),
            "unspaced": words.UNSPACED,
            "russianEnding": words.RUSSIAN_ENDING,
        },
    }


def _entries(
    store: Store, stores: list[Store], placings: dict[str, dict[str, Any]], is_a_copy: bool
) -> list[dict[str, Any]]:
    stale_by_id = {result.entry.id: result for result in stale(store, diff=True)}
    uses = state.ProjectLog(store.folder).use_counts() if not store.principal else Counter()
    times_given = state.times_given(stores[0].folder) if not store.principal else Counter()
    found = []
    room = 0 if store.folder.is_for_sharing else _MOST_CHARS_OF_DIFFS
    for entry in store.index.select(EVERYTHING):
        if is_a_copy and entry.file.layer is layers.AUTO:
            continue
        patch = _patch(store, entry) if entry.patch and room > 0 else ""
        room -= len(patch)
        overriding = overrides.overriding(stores, store, entry) if store.folder.is_user else []
        text = plain.visible(entry.text)
        placing = placings.get(entry.id, {})
        fields = {
            **stale_by_id.get(entry.id, Result(entry, memory=store.label)).to_dict(),
            "text": text,
            "html": as_html(text),
            "statement": plain.inline(entry.statement, 300),
            "triggers": [plain.visible(trigger.line) for trigger in entry.triggers],
            "timesGiven": times_given[entry.id],
            "hasPatch": bool(entry.patch),
            "patch": patch,
            "overriddenBy": [other.id for other in overriding if entry.is_current],
            "kind": entry.kind,
            "personal": entry.is_personal or store.folder.is_user,
            "flags": _flags(store),
            "successor": entry.successor,
            "uses": uses[entry.id],
            "included": placing.get("included"),
            "placing": placing.get("why"),
            "remarks": placing.get("remarks"),
            "isLead": entry.is_lead,
        }
        given = {name: value for name, value in fields.items() if value}
        found.append(
            given if entry.confidence is None else {**given, "confidence": entry.confidence}
        )
    return found


def _flags(store: Store) -> list[str]:
    """List what a command needs, to reach this memory from where the page was made."""
    if store.folder.is_user:
        return ["--user"]
    return ["-C", os.path.relpath(store.folder.project, store.folder.start)] if store.label else []


def _patch(store: Store, entry: Entry) -> str:
    try:
        whole = patches.read(store.folder, entry.patch) or ""
    except MemloopError as error:
        return str(error)
    return plain.shorten(plain.visible(whole), _MOST_CHARS_OF_A_DIFF)


def _stems(items: object) -> dict[str, str]:
    """Map each word on the page to its stem, so that the page finds what `recall` does."""
    pieces = " ".join(set(json.dumps(items, ensure_ascii=False).replace("\\n", " ").split()))
    found = {*words.tokens(pieces), *map(str.lower, words.identifier_parts(pieces))}
    return {word: stem(word) for word in sorted(found) if word.isascii() and word.isalpha()}


def _lacking(brief: dict[str, Any], entries: list[dict[str, Any]]) -> list[str]:
    """List all that the brief could have had, and does not have whole."""
    placed = [entry for entry in entries if "placing" in entry and "isLead" not in entry]
    out = Counter(entry["kind"] for entry in placed if not entry.get("included"))
    shortened = sum(SHORTENED in entry.get("placing", "") for entry in entries)
    counts = [
        (max(brief["omitted"], out[Kind.NOTE]), "entry", "left out"),
        (shortened, "entry", "shortened"),
        (out[Kind.PINNED], "pinned line", "cut"),
        (out[Kind.CHANGE], "change", "left out"),
    ]
    return [f"{plain.count(count, noun)} {what}" for count, noun, what in counts if count]


def _latest_sessions(history: History) -> list[PastSession]:
    """List as many whole sessions as a page can hold, newest first."""
    ids = sorted(history.names, key=history.names.__getitem__, reverse=True)
    room = _MOST_CHARS_OF_SESSIONS
    found = []
    for session in filter(None, map(history.load, ids[:_MOST_SESSIONS])):
        room -= sum(len(passage.text) for passage in session.passages)
        if room < 0:
            break
        found.append(session)
    return sorted(found, key=lambda session: session.ended, reverse=True)


def _session(store: Store, session: PastSession, is_a_copy: bool) -> dict[str, Any]:
    log = state.Session(store.folder, session.id)
    return {
        "id": session.id,
        "kind": "session",
        "text": plain.inline(session.title or session.subject, 300),
        "time": session.ended,
        "host": session.host,
        "branch": session.branch,
        "files": session.paths,
        "saved": session.saved,
        "passages": list(map(_passage, session.passages)),
        # It was given personal entries and auto memory, and in words that may since have gone.
        "given": list(log.given().items()) if log.began and not is_a_copy else None,
    }


def _passage(passage: Passage) -> dict[str, str]:
    text = plain.visible(passage.text)
    html = "" if passage.kind in (Said.PROMPT, Said.FAILURE) else as_html(text)
    return {"kind": passage.kind.lower(), "time": passage.time, "text": text, "html": html}


def as_html(text: str) -> str:
    """Return nothing for a text that is as well shown plain."""
    if len(text) > _MOST_CHARS or not _MAY_HAVE_MARKUP.search(text):
        return ""
    return str(_MARKDOWN(text))


class _WithSigns(HTMLRenderer):
    """An entry shows its signs faintly, since the model gets them. A reply hides them."""

    def codespan(self, text: str) -> str:
        return _SIGNS.format("`", super().codespan(text))

    def strong(self, text: str) -> str:
        return _SIGNS.format("**", super().strong(text))


def _bold(inline: InlineParser, found: re.Match[str], state: InlineState) -> int:
    state.append_token({"type": "strong", "children": inline(found["bold_text"], state.env)})
    return found.end()


def _link(inline: InlineParser, found: re.Match[str], state: InlineState) -> int:
    label: list[dict[str, Any]] = [{"type": "text", "raw": found["label"]}]
    state.append_token({"type": "link", "children": label, "attrs": {"url": found["address"]}})
    return found.end()


def _markdown() -> Markdown:
    block, inline = BlockParser(), InlineParser()
    block.rules = ["fenced_code", "atx_heading", "blank_line"]
    inline.rules = ["codespan"]
    inline.register("bold", _BOLD, _bold)
    inline.register("web_link", _LINK, _link)
    return Markdown(_WithSigns(escape=True), block, inline, [table])


_MARKDOWN = _markdown()


def write(store: Store, path: str = "", *, history: bool = False, personal: bool = False) -> str:
    if not path and not store.folder.exists:
        raise MemloopError("there is no memory here yet; `memloop init` or the first save makes it")
    if not path and not store.prepare():
        raise MemloopError("there is no writable memory folder to put the page in; give --output")
    # A page that is put elsewhere may be shared.
    source = store if personal or not path else store.as_the_team_sees_it()
    data = source.run(
        lambda source: gather(source, with_history=history or not path, is_a_copy=bool(path))
    )
    if not path:  # it has the sessions, which only their user may read
        path = store.folder.own(local.PAGE)
        Path(path).touch()
        os.chmod(path, 0o600)
    path = os.path.abspath(path)
    fs.replace(path, render(data).encode("utf-8", "replace"))
    return path


def open_in_browser(path: str) -> None:
    # With no display, `webbrowser` would take over the terminal with a text browser.
    if sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & set(os.environ):
        webbrowser.open(Path(path).as_uri())


def render(data: dict[str, Any]) -> str:
    """Make the page. Entries travel as JSON with no `<`, and only its own script may run."""
    script = "".join((_HERE / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
    parts = {
        "style": (_HERE / "page.css").read_text("utf-8"),
        "script": script,
        "hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "data": json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
    }
    return re.sub(
        r"\{\{(\w+)\}\}", lambda found: parts[found[1]], (_HERE / "page.html").read_text("utf-8")
    )
