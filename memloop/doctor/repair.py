"""What `doctor --fix` does."""

from __future__ import annotations

from memloop.doctor import splices
from memloop.format.comment import redact_source
from memloop.format.page import Page
from memloop.index import health
from memloop.index.filter import Filter
from memloop.markdown.outline import conflict_markers
from memloop.markdown.splice import Edit, apply
from memloop.model.entry import distinct
from memloop.model.files import MemoryFile
from memloop.store.store import Store
from memloop.store.write import Write, writing
from memloop.text import plain


def repair(store: Store) -> list[str]:
    """Returns what was done, in words."""
    done = []
    with writing(store, "doctor --fix") as write:
        for file in store.folder.pages():
            if file.is_writable:
                done += _repair_text(write, file)
    # The entries can be read only once the text is whole.
    with writing(store, "doctor --fix") as write:
        done += _write_each_entry_once(write)
    return done


def _repair_text(write: Write, file: MemoryFile) -> list[str]:
    source = write.text(file)
    done = []
    if markers := conflict_markers(source):
        lines = [Edit(start, source.find("\n", start) + 1 or len(source)) for start, _ in markers]
        source = apply(source, lines)
        done.append(f"{file}: removed conflict markers, keeping both sides.")
    source, mended = splices.mend(write.store, Page(file, source).unshared())
    done += mended
    source, secrets = redact_source(source)
    if secrets:
        done.append(f"{file}: redacted {plain.count(len(secrets), 'secret')}.")
    write.set_text(file, source)
    return done


def _write_each_entry_once(write: Write) -> list[str]:
    index = write.store.index
    done = []
    for entry in distinct(
        health.with_several_copies(index) + index.select(Filter(is_strayed=True))
    ):
        if entry.file.is_writable:
            is_in_its_layer = entry.is_current or entry.is_cold
            write.replace(entry, entry if is_in_its_layer else entry.in_archive())
            done.append(f"{entry.id} is now written once, as {entry.status} in {entry.section}.")
    return done
