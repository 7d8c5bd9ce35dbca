"""Decide whose words a message is: the person's, a command, or the host's or another program's.

Hosts send all of these as the user's message. The hooks and the transcripts' readers both ask here.
"""

import re

from memloop.base import Record, Word

ANSWER = "Asked “"  # opens the record of an answer to the model's own question
CONTINUATION = "memloop has kept this turn going"  # some hosts send what follows as a prompt
# What hosts, editors, wrappers and hooks put anywhere in the user's messages.
_INJECTED = (
    "system[-_](?:reminder|instructions?)|task-notification|teammate-message|local-command-[a-z]+"
    "|bash-std(?:out|err)|ide_[a-z_]+|[a-z-]+-hook|(?:hook|session|environment)_context"
    "|user_instructions|turn_aborted|project-memory|user-memory|oai-mem-citation"
)
# A front end's own block, whatever it is called, has lines of its own at the very start.
_PREAMBLE = r"(?s)\s*<([a-z]+(?:[-_][a-z]+)+)(?: [^<>\n]{0,200})?>\n.*?\n</\1>"
_EDITORS_PREAMBLE = r"(?s)\s*# .*?\n## My request(?: for Codex)?:"
_APPENDED_FILES = "--- Content from referenced files ---"
_PASTE = r"(?s)<pasted_content\b[^<>\n]*>.*?(?:</pasted_content\b[^<>\n]*>|\Z)"
_SCHEDULED = r"Automation: .*\nAutomation ID: "
_DIRECTIVE = r"(?m)^::[a-z][\w-]*\{.*\}[ \t]*$\n?"
# A message that opens so is a program's from start to end.
_FROM_A_PROGRAM = (
    "<task-notification>",
    "<subagent_notification>",
    "<user_shell_command>",
    "<local-command-",
    "<skill>",
    "<heartbeat>",
    "[Request interrupted by user",
    "Caveat: The messages below were generated",
    "Stop hook feedback:",
    "<hook_prompt",
    CONTINUATION,
    "Base directory for this skill:",
    "This session is being continued from a previous conversation",
    "Continue from where you left off.",
    "# AGENTS.md instructions for",
    "Here is the user's editor context",
    "Here is a summary of changes in the user's editor context",
)
_FROM_ANOTHER_AGENT = r"(?:[^\n<`]{0,200}[:.]\s*)?<(?:teammate|agent|cross-session)-message[ >]"
_BEFORE_A_PLAN = ("Implement the following plan:", "PLEASE IMPLEMENT THIS PLAN:")
_AFTER_A_PLAN = "If you need specific details from before exiting plan mode"
_SLASH_COMMAND = r"/([\w:-]+)(?:\s+(\S+)|\s*$)"
_OWN_COMMANDS = ("save", "recall", "compress")
# After a path or a URL's route, one of these shows that it is the subject of a sentence.
_SAID_OF_A_PATH = frozenset(
    """is isn't are aren't was wasn't has have does doesn't must should shouldn't can can't cannot
    will won't needs contains holds returns gives throws fails keeps gets and or
    endpoint route page folder directory""".split()
)
# A message of nothing but these moves the work along, and does not say what the work is.
STEERING = frozenset(
    """a again ahead all also amend an and awesome branch bye can carry change changes commit
    continue cool could create do done everything fine for go going good great hello hey hi is it
    its just keep let's lets lgtm looks main make me merge much my new next nice no now ok okay on
    open perfect please pls pr proceed pull push rebase request retry right ship so sounds sure
    thank thanks that the them then these this those thx to try up very we works y yeah yep yes
    you""".split()
)
_LONGEST_STEERING = 100


class Speaker(Word):
    PERSON = "person"
    COMMAND = "command"  # a slash command or a `!command` that the person gave
    PLAN = "plan"  # the model's, which the person has accepted
    PROGRAM = "program"


class Message(Record):
    speaker: Speaker
    text: str = ""  # without anything that was wrapped around it


def heard(sent: str) -> Message:
    """Tell who is speaking in a message that a host gives as the user's, and what they said."""
    sent = sent.strip()
    if sent.startswith(("<command-name>", "<command-message>", "<bash-input>")):
        return _tagged_command(sent)
    if _is_from_a_program(sent):
        return Message(Speaker.PROGRAM)
    text = _unwrapped(sent)
    if not text or _is_from_a_program(text):
        return Message(Speaker.PROGRAM)
    if text.startswith(_BEFORE_A_PLAN):
        return Message(Speaker.PLAN, text.partition(":")[2].partition(_AFTER_A_PLAN)[0].strip())
    return Message(Speaker.COMMAND if is_command(text) else Speaker.PERSON, text)


def is_command(text: str) -> bool:
    """Tell whether a text is a slash command or a `!command`, and not a sentence about a path."""
    if not text.startswith("/"):
        return text.startswith("!") and not text.startswith(("!!", "!["))
    found = re.match(_SLASH_COMMAND, text)
    if not found:
        return False
    name, next_word = found[1], (found[2] or "").lower().replace("’", "'")
    return ":" in name or name in _OWN_COMMANDS or next_word not in _SAID_OF_A_PATH


def is_steering(text: str) -> bool:
    """Tell whether a text only moves the work along, as "ok go" and "create a PR" do."""
    if len(text) > _LONGEST_STEERING:
        return False
    spaced = "".join(char if char.isalpha() or char in "' " else " , " for char in text.lower())
    words = spaced.split()
    sets_a_rule = any(  # "no push to main" does, and "no, push to main" does not
        word in ("no", "keep") and following not in (",", "going", "thanks")
        for word, following in zip(words, words[1:])
    )
    return not sets_a_rule and STEERING.issuperset(set(words) - {","})


def has_preamble(sent: str) -> bool:
    """Tell whether a front end, into which a person types, has put its own text in front."""
    return sent.lstrip().startswith(("<system_instruction", "<ide_"))


def without_pastes(text: str, stand_in: str = "[pasted text]") -> str:
    """Replace what the host has marked as pasted, which is not the person's own words."""
    return re.sub(_PASTE, stand_in, text).strip() if "<pasted_content" in text else text


def without_directives(text: str) -> str:
    """Remove the lines by which a model tells an app to draw a button, such as `::git-push{}`."""
    return re.sub(_DIRECTIVE, "", text) if "::" in text else text


def _is_from_a_program(text: str) -> bool:
    if text.startswith(_FROM_A_PROGRAM) or (text.startswith("Auto") and re.match(_SCHEDULED, text)):
        return True
    return "-message" in text[:300] and re.match(_FROM_ANOTHER_AGENT, text) is not None


def _tagged_command(sent: str) -> Message:
    """Read a command as Claude Code records it. One of its own, alone, says nothing of the work."""
    if sent.startswith("<bash-input>"):
        return Message(Speaker.COMMAND, "!" + _inside("bash-input", sent))
    arguments = _inside("command-args", sent)
    if sent.startswith("<command-name>") and not arguments:
        return Message(Speaker.PROGRAM)
    return Message(Speaker.COMMAND, f"{_inside('command-name', sent)} {arguments}".strip())


def _inside(tag: str, text: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]


def _unwrapped(text: str) -> str:
    if "<" in text:
        text = _without_injected(text)
        while preamble := re.match(_PREAMBLE, text):
            text = text[preamble.end() :]
    if "## My request" in text and (preamble := re.match(_EDITORS_PREAMBLE, text)):
        text = text[preamble.end() :]
    return without_directives(text.partition(_APPENDED_FILES)[0]).strip()


def _without_injected(text: str) -> str:
    kept = []
    at = 0
    unclosed = set()
    for opening in re.finditer(f"<({_INJECTED})(?: [^<>\n]{{0,200}})?>", text):
        closing = f"</{opening[1]}>"
        if opening.start() < at or closing in unclosed:
            continue
        end = text.find(closing, opening.end())
        if end < 0:
            unclosed.add(closing)
        else:
            kept.append(text[at : opening.start()])
            at = end + len(closing)
    return "".join([*kept, text[at:]])
