"""Find the standing instructions in a prompt: sentences such as "never touch vendor/"."""

from __future__ import annotations

import re

_MAX_SENTENCE = 240
_MAX_PER_PROMPT = 5
_MAX_PARAGRAPH = 1200  # longer than people type; this much in one piece was pasted
_HINTS = """never|always|don't|don’t|dont|do not|must|now on|forward|avoid|only|prefer|remember
|stop using|every time|whenever|no more|all times|make sure|no new|, not |you can|you may|no longer
|forget""".replace("\n", "").split("|")
_FOREIGN = """nunca |siempre |sempre |jamais|toujours |niemals |immer |никогда |всегда |不要|永远
|始终|务必|禁止|必ず|絶対に|ないで|항상 |절대 """.replace("\n", "").split("|")
_LEAD = (
    r"(?:(?:please|and|but|also|oh|ok|okay|btw|note|important|rule|remember|just|so)\b[ ,:!-]*)*"
)
_RULE = (
    rf"(?:^|[,;:] |[—–] ?| - ){_LEAD}(?:(?:we|you)(?: should| must)? )?"
    r"(?:never(?! mind)|always(?! \w+[^sua]s\b)"
    r"|don['’]?t(?! (?:worry|know|think|understand|see|have|need))|do not|avoid"
    r"|only (?:ever|use|run|edit|touch)|use only|stop using|no more|remember (?:to|that)"
    r"|make sure (?:to|you)|no new|use [\w .-]{1,30}, not|forget (?:what|that|the rule)"
    r"|(?:i )?prefer|whenever you|every time you)\b"
    r"|\b(?:from now on|going forward|(?:must|should) (?:never|always)|you must|must not"
    r"|at all times)\b"
    # Lifting a rule is kept too, or a compaction would bring the rule back alone.
    r"|\byou (?:can|may) (?:now\b|.{1,80} (?:now|again)\b)|^actually,? you (?:can|may)\b"
    r"|\byou no longer\b"
)
_PASTED_LINE = (
    r"\s{4}|\t|\s*(?:[>#$|{}<+]|//|/\*|\[?\d{2,4}[-:/]\d\d)|.*[{};]$"
    r"|\[?(?i:error|warn(?:ing)?|info|debug)[:\]]"
)


def standing_instructions(prompt: str) -> list[str]:
    """The sentences, word for word, that set a rule for the rest of the session."""
    lower = prompt.lower()
    if not any(hint in lower for hint in _HINTS + _FOREIGN):
        return []
    sentences = (
        sentence.strip().removeprefix("- ").removeprefix("* ")
        for line in _typed_lines(prompt)
        for sentence in re.split(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+|(?<=[。！？])", line)
    )
    return list(dict.fromkeys(filter(_is_rule, sentences)))[:_MAX_PER_PROMPT]


def _typed_lines(prompt: str) -> list[str]:
    """Leave out what was pasted: fences, tagged or quoted blocks, code, logs and long passages."""
    if (
        len(prompt) > 20_000 or prompt.count("<") > 200
    ):  # mostly a paste, so only its opening was typed
        prompt = prompt[:2000].partition("<")[0].rpartition("\n")[0]
    prompt = re.sub(r'(?s)(```|~~~|""").*?(?:\1|\Z)|<([\w-]+)[^<>\n]*>.*?</\2>', "\n\n", prompt)
    passages = [part for part in re.split(r"\n\s*\n", prompt) if len(part) <= _MAX_PARAGRAPH]
    lines = [line for part in passages if part.count("\n") < 12 for line in part.splitlines()]
    return [line for line in lines if not re.match(_PASTED_LINE, line)]


def _is_rule(sentence: str) -> bool:
    if not 4 <= len(sentence) <= _MAX_SENTENCE or sentence.endswith(("?", "？")):
        return False
    lower = sentence.lower()
    return any(hint in lower for hint in _FOREIGN) or re.search(_RULE, lower) is not None
