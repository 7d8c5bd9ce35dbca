"""PreToolUse: stop a command that breaks a rule."""

from memloop.hooks import enforcing, shortcuts
from memloop.hooks.call import Call


def handle(call: Call) -> None:
    shortcuts.current(call)
    if call.store.setting("command_notes"):
        enforcing.before_command(call)
