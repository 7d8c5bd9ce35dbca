"""A past session, as history keeps it. It is a record of what was said, and never an entry."""

from memloop.base import Record, Word
from memloop.text.speakers import ANSWER, Speaker, heard, is_steering, without_pastes

SHORT_ID = 13  # Codex's ids begin with the time, so eight characters do not tell them apart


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
    checkout: str = ""  # the id of the clone that recorded it, for when that directory is gone
    offset: int = 0  # how much of the transcript has been read
    has_gap: bool = False  # history was off for a part of it
    has_private: bool = False  # some of it was marked private, which a later reply may repeat
    worktree: str = ""  # the name of a linked one
    package: str = ""  # of a monorepo, if it was started in one
    is_headless: bool = False  # a program started it, as with `claude -p`
    is_mid_turn: bool = False  # when last seen, it had been asked something and had not finished
    passages: tuple[Passage, ...] = ()

    @property
    def is_scripted(self) -> bool:
        """Whether it is a script's one-shot run. A front end that a person uses goes on."""
        return self.is_headless and len(self.texts(Said.PROMPT)) <= 1

    @property
    def requests(self) -> list[str]:
        """What the person asked for in words of their own, without "ok" and "commit"."""
        return list(map(without_pastes, filter(_is_a_request, self.texts(Said.PROMPT))))

    @property
    def paths(self) -> list[str]:
        return [path for path, _ in self.files]

    def texts(self, kind: Said) -> list[str]:
        return [passage.text for passage in self.passages if passage.kind is kind]

    @property
    def subject(self) -> str:
        """What it was about, in the user's words if there are any."""
        for passage in self.passages:
            if passage.kind is Said.PROMPT and _is_a_request(passage.text):
                return without_pastes(heard(passage.text).text)
            if passage.kind is Said.PLAN and passage is self.passages[0]:
                return passage.text.partition("\n")[0].lstrip("# ")
        typed = [without_pastes(t) for t in self.texts(Said.PROMPT) if not t.startswith(ANSWER)]
        telling = [text for text in typed if not is_steering(text)]
        return next(iter(telling or typed or self.texts(Said.REPLY)), "")

    def final_replies(self) -> list[Passage]:
        """List the last reply of each turn, which is where the model sums up."""
        spoken = [p for p in self.passages if p.kind in (Said.PROMPT, Said.REPLY)]
        return [
            passage
            for passage, following in zip(spoken, [*spoken[1:], None])
            if passage.kind is Said.REPLY and (following is None or following.kind is Said.PROMPT)
        ]


def _is_a_request(prompt: str) -> bool:
    message = heard(prompt)
    is_own = message.speaker is Speaker.PERSON and not prompt.startswith(ANSWER)
    return is_own and not is_steering(message.text)
