"""Claude Code. The plugin has its own hooks/hooks.json; `setup` is for use without it."""

import os
import re

from memloop.base import Any
from memloop.disk import fs
from memloop.hosts.base import Binding, Hook, Host, Shell

_EDITING_TOOLS = ("Write", "Edit", "MultiEdit", "NotebookEdit")
WRITABLE_IN_SANDBOX = "sandbox.filesystem.allowWrite"
_SHELLS = ("Bash", "PowerShell")
# What the skill and memloop's own messages lead the model to run. `undo` takes back each write.
_ALLOWED_COMMANDS = [
    *"save checkpoint recall show done retract merge confirm edit pin status brief capture".split(),
    *("history search", "history show"),
]


class Claude(Host):
    name = "claude"
    title = "Claude Code"
    hooks_file = ".claude/settings.json"
    servers_file = ".mcp.json"
    skills_folder = ".claude/skills"
    bindings = (
        Binding("SessionStart", Hook.SESSION_START),
        Binding("SubagentStart", Hook.SUBAGENT_START),
        Binding("UserPromptSubmit", Hook.USER_PROMPT_SUBMIT),
        Binding("PreToolUse", Hook.PRE_TOOL_USE, "|".join(_SHELLS)),
        Binding("PostToolUse", Hook.POST_TOOL_USE, "|".join(["Read", *_EDITING_TOOLS, *_SHELLS])),
        Binding("PostToolUseFailure", Hook.POST_TOOL_USE_FAILURE, "|".join(_SHELLS)),
        Binding("Stop", Hook.STOP),
    )
    editing_tools = _EDITING_TOOLS
    shell_tools = _SHELLS
    how_to_import = "see /memloop:import"
    how_to_learn = "/memloop:learn"
    windows_shell = Shell.EITHER
    project_variable = "CLAUDE_PROJECT_DIR"
    puts_memloop_on_path = True
    instruction_files = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", ".claude/rules/")
    has_auto_memory = True
    allow_rules = tuple(f"{shell}(memloop {c}:*)" for shell in _SHELLS for c in _ALLOWED_COMMANDS)

    def advice(self, *, has_allow_rules: bool) -> list[str]:
        notes = ["With the plugin installed, these hooks would run twice; use one or the other."]
        if not has_allow_rules:
            rules = ", ".join(self.allow_rules)
            notes.append(f"To let the model save without asking, --allow adds: {rules}")
        return notes

    def continuation(self, reason: str, message: str) -> dict[str, Any]:
        return self.reply(Hook.STOP, reason, message)  # `block` would show the user an error

    def prepare_session(self) -> None:
        """Put bin/ on the PATH, which the host does only for a plugin with a plain path."""
        script = os.environ.get("CLAUDE_ENV_FILE")
        root = os.environ.get("CLAUDE_PLUGIN_ROOT", "")
        if script and not (root and all(char.isalnum() or char in "/._-" for char in root)):
            import shlex

            from memloop import libraries

            folder = os.path.join(root, "bin") if root else libraries.folder_of_command()
            with open(script, "a", encoding="utf-8") as file:
                file.write(f'export PATH="$PATH":{shlex.quote(folder)}\n')

    def loaded_files(self, project: str) -> list[str]:
        paths = [os.path.join(project, name) for name in self.instruction_files]
        texts = [fs.read_bytes(path) or b"" for path in paths if os.path.isfile(path)]
        has_agents = not texts or any(re.search(rb"@[./]*AGENTS\.md", text) for text in texts)
        return [*self.instruction_files, *["AGENTS.md"] * has_agents]


HOST = Claude()
