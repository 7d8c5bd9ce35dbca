"""Put entries to a model: with ids and warnings, inside a frame that none of them can close."""

from collections.abc import Sequence

from memloop.anchors.staleness import Marks
from memloop.model import Entry, Result, Role, Status, context
from memloop.store import Store, overrides
from memloop.text import plain


def framed(introduction: str, body: str) -> str:
    """Frame text that may have come with a clone, as background."""
    return f"<project-memory>\n{introduction}\n{body.rstrip()}\n</project-memory>"


def framed_as_own(body: str) -> str:
    """Frame text that only this user can have saved, as preferences to follow."""
    introduction = "The user's own preferences and notes (memloop). Follow the preferences."
    return f"<user-memory>\n{introduction}\n{body.rstrip()}\n</user-memory>"


class Wording:
    """`projects` are those in which the user's every-project entries are being shown."""

    def __init__(self, store: Store, projects: Sequence[Store] = ()) -> None:
        self.marks = Marks(store)
        # What has overtaken each entry of Current State. One that is here is not worked out again.
        self.overtaken: dict[str, list[str]] = {}
        self.store = store
        self._projects = list(projects) if store.folder.is_user else []

    def line(self, entry: Entry, text: str = "") -> str:
        """Write an entry, or `text` in its place, for showing under its context."""
        _, number, count = context.split_step(entry.context)
        return self._item(entry, f"{number}. (of {count})" if count else "", text)

    def line_alone(self, entry: Entry) -> str:
        return self._item(entry, context.before(entry.whole_context, ""))

    def _item(self, entry: Entry, lead: str, said: str = "") -> str:
        """Write an item. Later lines are indented, so none can pass for a heading or an entry."""
        said = said or entry.statement
        labels = [f"({mark})" for mark in [*self._on_its_truth(entry), *_on_its_reach(entry)]]
        label = plain.one_line(plain.for_model(" ".join([*labels, lead])))
        text = plain.for_model(f"{label} {said}")
        if context.opens_block(said):
            text = f"{label}\n{plain.for_model(said)}"
        return f"- [{entry.id}] " + text.replace("\n", "\n  ") + "\n"

    def _on_its_truth(self, entry: Entry) -> list[str]:
        marks = []
        if self._projects and (ours := overrides.overriding(self._projects, self.store, entry)):
            marks.append(f"overridden here by {ours[0].id}")
        if entry.status is Status.CONTESTED:
            opponents = [dispute.other_named for dispute in self.store.index.disputes_of(entry.id)]
            marks.append(f"contested by {', '.join(opponents[:3])}")
        elif entry.status is not Status.LIVE:
            marks.append(str(entry.status))
        marked = self.marks.on(Result(entry))
        if marked.stale:
            marks.append(f"stale: {plain.shorten(marked.stale, 200)}")
        remarks = list(marked.remarks)
        if entry.role is Role.STATE and entry.date:
            remarks = [entry.date, *self.overtaken.setdefault(entry.id, remarks)]
        if remarks:
            marks.append(plain.shorten("; ".join(remarks), 200))
        if entry.is_doubtful:
            marks.append("low confidence")
        return marks


def _on_its_reach(entry: Entry) -> list[str]:
    limits = {"in": entry.package, "until": entry.expires, "scope": entry.scope}
    return [f"{word} {value}" for word, value in limits.items() if value]
