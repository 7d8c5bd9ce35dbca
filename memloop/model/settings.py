"""Every setting, its default, and where it is kept."""

from __future__ import annotations

from memloop.errors import unknown
from memloop.records import Record

MAX_BRIEF = 10_000  # past this many UTF-16 units, Claude Code passes on only the first 2,000
MIN_BRIEF = 300

HOOKS_ARE_OFF = "The hooks are off here; `memloop config hooks on` turns them on."

_ON = ("on", "true", "yes", "1")
_OFF = ("off", "false", "no", "0")


class Setting(Record):
    default: int
    meaning: str
    group: str = ""  # its mapping in schema.yaml; empty if it belongs to one machine
    low: int = 0
    high: int = 10**9

    @property
    def is_switch(self) -> bool:
        return isinstance(self.default, bool)

    @property
    def expected(self) -> str:
        return "on or off" if self.is_switch else f"a number from {self.low} to {self.high}"

    def parse(self, typed: object) -> int | None:
        """Read a value as people write it (`off`, `"8000"`, `8,000`); None if it is not valid."""
        word = str(typed).strip().lower()
        if self.is_switch:
            return word in _ON if word in _ON + _OFF else None
        digits = word.replace(",", "").replace("_", "").removesuffix(".0")
        if digits.isdecimal() and len(digits) < 12 and self.low <= int(digits) <= self.high:
            return int(digits)
        return None

    def spell(self, value: int) -> str:
        if self.is_switch:
            return "on" if value else "off"
        return str(value)


SETTINGS = {
    "brief_budget": Setting(9000, "size of the brief", "memloop", low=MIN_BRIEF, high=MAX_BRIEF),
    "trigger_chars": Setting(
        8000, "characters in MEMORY.md before a warning", "compression", low=1
    ),
    "keep_recent_decisions": Setting(5, "decisions that compress keeps", "compression"),
    "keep_recent_completed": Setting(3, "completed entries that compress keeps", "compression"),
    "max_checkpoints": Setting(40, "checkpoints that compress keeps in the log", "compression"),
    "max_log_lines": Setting(400, "lines that compress keeps in the log", "compression"),
    "keep_recent_changes": Setting(20, "changes that compress keeps at any age", "compression"),
    "max_change_days": Setting(30, "age at which compress archives other changes", "compression"),
    "share_patches": Setting(False, "keep the patches of the team's changes in git", "memloop"),
    "branch_files": Setting(False, "give each write for the team a new file", "memloop"),
    "hooks": Setting(True, "whether memloop runs in your sessions"),
    "nudge": Setting(True, "remind the model to save"),
    "nudge_every": Setting(8, "turns without a save before the reminder", low=1),
    "file_notes": Setting(True, "give the entries about a file when it is read or edited"),
    "prompt_notes": Setting(True, "give the entries that a prompt is clearly about"),
    "failure_notes": Setting(True, "give the entries that a failing command is clearly about"),
    "command_notes": Setting(True, "stop a command once, for an entry with `before running:`"),
    "semantic_notes": Setting(False, "also match prompts by meaning, with a local model"),
    "subagent_brief": Setting(True, "give subagents a short brief"),
    "keep_instructions": Setting(True, "give your own words back after a compaction"),
    "compaction_checkpoints": Setting(
        True, "give the session's checkpoints back after a compaction"
    ),
    "auto_capture": Setting(True, "record changes after the agent edits files"),
    "history": Setting(True, "keep a record of each session"),
    "history_days": Setting(365, "age at which a session's record is erased", low=1, high=18_000),
}


def setting_named(typed: str) -> str:
    """Find a setting's name from a spelling such as `compression.trigger-chars`."""
    name = typed.lower().replace("-", "_").rpartition(".")[2]
    if name not in SETTINGS:
        raise unknown("setting", typed, SETTINGS)
    return name
