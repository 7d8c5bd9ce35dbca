"""SessionStart: create the memory on first use, give the brief, and tell the user in one line."""

from memloop import libraries, state
from memloop.anchors.staleness import Staleness
from memloop.history import History, progress
from memloop.hooks import briefing, lost_brief, recording
from memloop.hooks.call import Call
from memloop.model import files
from memloop.places import locate
from memloop.places.folder import OUTSIDE_THE_CHECKOUT
from memloop.recall.brief import Brief
from memloop.safekeeping import local, upkeep
from memloop.text import plain

_WITHOUT_LIBRARIES = (
    "memloop cannot run here; this project's notes are in .claude/memory/MEMORY.md."
)
_SECONDS_FOR_RENAMES = 0.3

_SECONDS_TO_LOOK = 0.5


def handle(call: Call) -> None:
    call.host.prepare_session()
    is_new = not call.folder.exists
    if is_new and not locate.may_create_unasked(call.folder):
        _give_users_part(call)
        return
    try:
        libraries.require("core")
    except libraries.MissingLibraries as error:
        call.context.append(_WITHOUT_LIBRARIES)
        call.messages.append(f"{error}.")
        return
    notices = _create(call) if is_new else []
    state.prune_sessions(call.folder)
    if call.text("source") == "fork":
        call.session.note("forked")
    history = History(call.folder)
    recording.at_start(call, history)
    lost_brief.note_start(call)
    if call.host.loses_the_brief and call.text("source") == "clear":
        call.session.note("lost", "clear")
        call.messages.insert(0, "the memory will arrive with your next prompt.")
        return
    brief = briefing.give_brief(call, call.text("source"), history)
    if not call.store.is_behind:
        Staleness(call.store, _SECONDS_FOR_RENAMES).follow_renames()
    call.messages[:0] = filter(None, [_summary(brief, is_new), *notices])
    welcome(call, history)
    call.messages += _needing_attention(brief)
    if call.store.uses_history and (count := progress.sessions_to_remind_of(history)):
        how = call.host.how_to_learn
        call.messages.append(f"{count} sessions are not gone through; {how} finds what you repeat.")
    call.messages += [problem.message for problem in call.store.problems()[:1]]
    missing = upkeep.files_to_bring_back(call.folder, locate.used_here(call.folder))
    warnings = [*missing[:3], local.tracking_warning(call.folder), _on_uncommitted(call)]
    if call.folder.is_left_out(files.MEMORY):
        warnings.append(f"Not loaded: {OUTSIDE_THE_CHECKOUT}")
    call.messages += [f"{warning}." for warning in warnings if warning]


def _give_users_part(call: Call) -> None:
    if locate.user_folder(call.folder.start).exists:
        libraries.require("core")
        brief = Brief(call.store, call.store.setting("brief_budget"), call.host)
        if text := brief.users_part:
            call.give(text)


def _on_uncommitted(call: Call) -> str:
    checkout, pending = call.folder.checkout, call.folder.pending()
    tracked = checkout.memory_files() if checkout and pending else {}
    count = sum(call.folder.location(file) not in tracked for file in pending) if checkout else 0
    if not count or call.text("source") == "compact":
        return ""
    return f"Not committed yet: {plain.count(count, 'file')} in .claude/memory/pending"


def _create(call: Call) -> list[str]:
    from memloop.ops.config import init  # this loads the write path

    return list(init(call.store)["notes"])


def _summary(brief: Brief, is_new: bool) -> str:
    if is_new:
        return "created .claude/memory; /save keeps a note."
    if brief.is_empty:
        return "the memory is empty; /save keeps what matters from this session."
    parts = [
        plain.count(len(brief.shown), "entry") if brief.shown else "",
        files.PINNED.name if brief.has_pinned_text else "",
        "recent changes" if brief.changes and not brief.shown else "",
        "the names of the topic files" if brief.topics else "",
        "the last session" if brief.hand_off else "",
    ]
    if not any(parts):
        return ""
    summary = f"loaded {' and '.join(filter(None, parts))}"
    if brief.omitted:
        summary += f"; {brief.omitted:,} more through /recall"
    return summary + "."


def _needing_attention(brief: Brief) -> list[str]:
    messages = []
    if brief.to_review:
        messages.append(f"To review: {brief.to_review} (/memloop:review).")
    if count := brief.standing_left_out:
        messages.append(f"{count} of the pinned entries and conventions did not fit the brief.")
    return messages


def welcome(call: Call, history: History) -> None:
    """Tell the user, once, what this project has already that memloop could take in."""
    if not state.ProjectLog(call.folder).first_time("import"):
        return
    from memloop.history import discovery
    from memloop.importers import nearby

    # Where the team has a memory already, one of them has had this offer.
    is_shared = call.folder.checkout and call.folder.checkout.memory_files()
    found = [] if is_shared else [find.what for find in nearby.importable(call.folder)]
    if call.store.uses_history:
        count, is_all = discovery.count_unrecorded(history, call.session.name, _SECONDS_TO_LOOK)
        if count:
            found.insert(0, f"{'' if is_all else 'at least '}{plain.count(count, 'past session')}")
    if found:
        call.messages.append(f"Found {', '.join(found)}; {call.host.how_to_import}.")
