"""A past session, as history keeps it. It is a record of what was said, and never an entry."""

from __future__ import annotations

from memloop.records import Record, Word

_LONGEST_ASIDE = 15  # characters in a prompt such as "hi" or "create a PR"


class Said(Word):
    """The kinds of passage."""

    PROMPT = "Prompt"
    REPLY = "Reply"
    PLAN = "Plan"
    SUMMARY = "Summary"  # made for a compaction
    COMMIT = "Commit"
    FAILURE = "Failure"  # the command on one line, and its error on the next


class Passage(Record):
    key: str  # the same in every copy of the transcript, as in a fork's
    kind: Said
    time: str
    text: str


class PastSession(Record):
    id: str
    host: str
    title: str = ""  # if the user or the host gave it one
    branch: str = ""
    started: str = ""
    ended: str = ""
    files: tuple[tuple[str, str], ...] = ()  # each one edited, with a digest of it as it was left
    saved: tuple[str, ...] = ()  # the ids of the entries that it saved
    directory: str = ""  # where it was started
    offset: int = 0  # how much of the transcript has been read
    has_gap: bool = False  # history was off for a part of it
    passages: tuple[Passage, ...] = ()

    @property
    def paths(self) -> list[str]:
        return [path for path, _ in self.files]

    def texts(self, kind: Said) -> list[str]:
        return [passage.text for passage in self.passages if passage.kind is kind]

    @property
    def subject(self) -> str:
        """What it was about, in the user's words if there are any."""
        prompts = self.texts(Said.PROMPT)
        telling = [prompt for prompt in prompts if len(prompt) > _LONGEST_ASIDE]
        return next(iter(telling or prompts or self.texts(Said.REPLY)), "")

    def final_replies(self) -> list[Passage]:
        """List the last reply of each turn, which is where the model sums up."""
        spoken = [p for p in self.passages if p.kind in (Said.PROMPT, Said.REPLY)]
        return [
            passage
            for passage, following in zip(spoken, [*spoken[1:], None])
            if passage.kind is Said.REPLY and (following is None or following.kind is Said.PROMPT)
        ]
