"""Every setting, its default, and where it is kept."""

from __future__ import annotations

MAX_BRIEF = 10_000  # past this many UTF-16 units, Claude Code passes on only the first 2,000
MIN_BRIEF = 300


class Setting:
    def __init__(self, default: int, group: str, meaning: str, low: int = 0, high: int = 10**9) -> None:
        self.default, self.meaning, self.low, self.high = default, meaning, low, high
        self.group = group  # its mapping in schema.yaml; empty if it belongs to one machine

    def accepts(self, value: object) -> bool:
        if isinstance(self.default, bool) or isinstance(value, bool):
            return isinstance(self.default, bool) and isinstance(value, bool)
        return isinstance(value, int) and self.low <= value <= self.high

    def read(self, value: object) -> object:
        """A value as people write it (`off`, `"8000"`, `8,000`), for `accepts` to judge."""
        word = str(value).strip().lower()
        if isinstance(self.default, bool):
            return _SWITCH.get(word)
        digits = word.replace(",", "").replace("_", "").removesuffix(".0")
        return int(digits) if digits.isdecimal() and len(digits) < 12 else None

    @property
    def expected(self) -> str:
        return "on or off" if isinstance(self.default, bool) else f"a number from {self.low} to {self.high}"


_SWITCH = {word: at < 4 for at, word in enumerate(["on", "true", "yes", "1", "off", "false", "no", "0"])}

SETTINGS = {
    "brief_budget": Setting(9000, "memloop", "size of the brief", MIN_BRIEF, MAX_BRIEF),
    "trigger_chars": Setting(8000, "compression", "characters in MEMORY.md before a warning", 1),
    "keep_recent_decisions": Setting(5, "compression", "decisions that compress keeps"),
    "keep_recent_completed": Setting(3, "compression", "completed entries that compress keeps"),
    "max_checkpoints": Setting(40, "compression", "checkpoints that compress keeps in the log"),
    "max_log_lines": Setting(400, "compression", "lines that compress keeps in the log"),
    "keep_recent_changes": Setting(20, "compression", "changes that compress keeps whatever their age"),
    "max_change_days": Setting(30, "compression", "age at which compress archives other changes"),
    "share_patches": Setting(False, "memloop", "keep the patches of the team's changes in git"),
    "nudge": Setting(True, "", "remind the model to save"),
    "nudge_every": Setting(8, "", "turns without a save before the reminder", 1),
    "file_notes": Setting(True, "", "give the entries about a file when it is read or edited"),
    "prompt_notes": Setting(True, "", "give the entries that cite a name in the prompt"),
    "prompt_overlap": Setting(False, "", "also give entries that only share words with the prompt"),
    "subagent_brief": Setting(True, "", "give subagents a short brief"),
    "keep_instructions": Setting(True, "", "give standing instructions back after a compaction"),
    "compaction_checkpoints": Setting(True, "", "give the session's checkpoints back after a compaction"),
    "note_compactions": Setting(True, "", "count the session's compactions for status"),
    "auto_capture": Setting(True, "", "record changes after the agent edits files"),
}
