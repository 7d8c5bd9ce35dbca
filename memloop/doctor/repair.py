"""What `doctor --fix` does."""

from __future__ import annotations

from memloop.doctor import recovery, splices
from memloop.format import reading
from memloop.format.page import Page
from memloop.index import health
from memloop.index.filter import Filter
from memloop.markdown.outline import without_conflict_markers
from memloop.model.entry import distinct
from memloop.model.events import Action
from memloop.model.files import MemoryFile
from memloop.secrets.redact import without
from memloop.store.destination import Mode
from memloop.store.store import Store
from memloop.store.write import Write, writing
from memloop.text import plain

_ACTION = "doctor --fix"


def repair(store: Store) -> list[str]:
    """Returns what was done, in words. Each step can read the entries only after the last."""
    done = recovery.bring_into_reach(store) + recovery.restore_lost_files(store)
    if not store.folder.exists:
        return done
    done += recovery.merge_sync_copies(store)
    with writing(store, _ACTION, Mode.IN_PLACE) as write:
        for file in store.folder.pages():
            if file.is_writable:
                done += _repair_text(write, file)
    if not any(facts.has_splices for facts in store.index.facts().values()):
        with writing(store, _ACTION, Mode.IN_PLACE) as write:
            done += _write_each_entry_once(write)
        with writing(store, _ACTION) as write:
            done += _restore_orphans(write)
    return done


def _repair_text(write: Write, file: MemoryFile) -> list[str]:
    source = without_conflict_markers(write.text(file))
    done = []
    if source != write.text(file):
        done.append(f"{file}: removed conflict markers, keeping both sides.")
    mending = splices.mend(write.store.folder, Page(file, source))
    if mending.left:
        return []  # with its markers, if any, which show a person where each side ends
    page = Page(file, mending.source).unshared()
    secrets = [finding for finding in reading.secrets_in_page(page) if finding.is_certain]
    if secrets:
        done.append(f"{file}: redacted {plain.count(len(secrets), 'secret')}.")
    write.mend(file, without(page.source, secrets))
    return [*done, *mending.done]


def _write_each_entry_once(write: Write) -> list[str]:
    index = write.store.index
    done = []
    for entry in distinct(
        health.with_several_copies(index) + index.select(Filter(is_strayed=True))
    ):
        if entry.file.is_writable:
            write.replace(entry, index.as_settled(entry))
            done.append(f"{entry.id} is now written once, as {entry.status} in {entry.section}.")
    return done


def _restore_orphans(write: Write) -> list[str]:
    done = []
    for entry in health.orphaned(write.store.index):
        event = write.event(Action.RESTORED, f"{entry.successor} is gone")
        write.replace(entry, entry.with_event(event).at_home())
        done.append(f"{entry.id} is live again, as {entry.successor}, which replaced it, is gone.")
    return done
