"""Tell what a person typed from what they pasted, and which of it sets a rule."""

import re

from memloop.text.speakers import without_pastes

_MAX_SENTENCE = 500
_MAX_PER_PROMPT = 30
_MAX_RULES_AMID_A_PASTE = 5
_MAX_PARAGRAPH = 1200  # longer than people type; this much in one piece was pasted
_MAX_TYPED = 2000  # in a longer prompt, what is between the first and last paragraphs was pasted
# "Never" and "always" in other languages. Some scripts have no spaces to mark a word's ends.
_FOREIGN_RULE = (
    r"\b(?:nunca|siempre|sempre|jamais|toujours|niemals|immer|никогда|всегда|항상|절대)\b"
    r"|不要|永远|始终|务必|禁止|必ず|絶対に|ないで"
)
_LEAD = (
    r"(?:(?:please|and|but|also|oh|ok|okay|btw|note|important|rule|remember|just|so)\b[ ,:!-]*)*"
)
_RULE = (
    rf"(?:^|[,;:] |[—–] ?| - ){_LEAD}(?:(?:we|you)(?: should| must)? )?"
    r"(?:never(?! mind)|always(?! \w+[^sua]s\b)"
    r"|don['’]?t(?! (?:worry|know|think|understand|see|have|need))|do not|avoid"
    r"|only (?:ever|use|run|edit|touch)|use only|stop using|no more|remember (?:to|that)"
    r"|make sure (?:to|you)|no new|use [\w .-]{1,30}, not|forget (?:what|that|the rule)"
    r"|(?:i )?prefer|i'd rather|whenever you|every time you|leave .{1,60} (?:alone|as|untouched)"
    r"|no (?!need|problem|worries|idea|luck|rush|thanks|i\b|it\b|that\b|the\b)\w+"
    r"|keep (?!going)\w+|stick (?:to|with)|stay (?:out|away|in|on)|hands off|ask (?:me )?before)\b"
    r"|\b(?:off[- ]limits|read-only|is frozen|not allowed)\b| only[.!]?$"
    r"|\b(?:from now on|going forward|(?:must|should) (?:never|always)|you must|must not"
    r"|at all times|(?:must|has to|have to) (?:stay|remain|be kept))\b"
    r"|^(?:every|all|each|any) (?:new )?[\w -]{1,30} (?:needs?|must|should|gets?|goes|go)\b"
    # Lifting a rule is kept too, or a compaction would bring the rule back alone.
    r"|\byou (?:can|may) (?:now\b|.{1,80} (?:now|again)\b)|^actually,? you (?:can|may)\b"
    r"|\byou no longer\b"
)
_PASTED_LINE = (
    r"\s{4}|\t|\s*(?:[>#$|{}<+]|//|/\*|\[?\d{2,4}[-:/]\d\d)|.*[{};]$"
    r"|\[?(?i:error|fatal|warn(?:ing)?|info|debug)[:\]]|[\w.]+(?:Error|Exception)\b(?::|$)"
    r"|Traceback \(|\s+(?:File \"|at )|(?:def|class) \w+[(:]|(?:from \S+ )?import \S+$"
    r"|[\w.\[\]]+ = \S|\S+:\d+:|(?:FAILED|PASSED|E) {1,7}\S|npm ERR|[=_-]{5}"
    r"|[A-Z][a-z]{2} [ \d]\d \d\d:\d\d|-- |[A-Z]{4,6} (?:TABLE|INTO|INDEX|\*) |\s{2}[\w-]+:(?: |$)"
)
_LEADS_INTO_A_PASTE = (
    r"(?i)(?!.*\b(?:rules?|instructions?|conventions?|want|need|remember)\b)"
    r".*\b(?:here(?:['’]s| is| are)|look at|says?|said|wrote|readme|logs?|output|issue|docs?"
    r"|paste\w*|config|query|this)\b.{0,60}:$"
)


def typed_part(prompt: str) -> str:
    """Put an empty quotation in the place of each paste, fence or tagged block."""
    prompt = without_pastes(prompt, "\n\n>\n\n")
    is_mostly_a_paste = len(prompt) > 20_000 or prompt.count("<") > 200
    if is_mostly_a_paste:  # so only its opening was typed
        prompt = prompt[:2000].partition("<")[0].rpartition("\n")[0]
    if not any(sign in prompt for sign in ("```", "~~~", '"""', "</")):
        return prompt
    return re.sub(r'(?s)(```|~~~|""").*?(?:\1|\Z)|<([\w-]+)[^<>\n]*>.*?</\2>', "\n\n>\n\n", prompt)


def typed_sentences(text: str) -> list[str]:
    """List the typed sentences word for word, without pasted quotations, code or logs."""
    paragraphs = list(map(_sentences, _without_announced_paste(re.split(r"\n\s*\n", text.strip()))))
    if len(text) > _MAX_TYPED and len(paragraphs) > 2:
        rules = [s for paragraph in paragraphs[1:-1] for s in paragraph if is_rule(s)]
        paragraphs = [paragraphs[0], rules[:_MAX_RULES_AMID_A_PASTE], paragraphs[-1]]
    sentences = (sentence for paragraph in paragraphs for sentence in paragraph)
    return list(dict.fromkeys(sentences))[:_MAX_PER_PROMPT]


def _without_announced_paste(paragraphs: list[str]) -> list[str]:
    """Drop what follows "here is the README:", except for a short last paragraph."""
    for at, paragraph in enumerate(paragraphs):
        lead, _, rest = paragraph.partition("\n")
        may_announce = len(lead) < _MAX_SENTENCE and lead.rstrip().endswith(":")
        if may_announce and re.match(_LEADS_INTO_A_PASTE, lead.rstrip()):
            after = paragraphs[at + 1 if rest else at + 2 :]
            return [*paragraphs[:at], lead, *(p for p in after[-1:] if p.count("\n") < 3)]
    return paragraphs


def _is_typed_alone(line: str) -> bool:
    """Tell whether a line is a rule that starts as code does: "$HOME must never be written"."""
    is_prose = re.search(r"(?:\b[A-Za-z']+,? ){3}", line) is not None
    return is_prose and not line.startswith((">", " ", "\t", "//")) and is_rule(line)


def _is_too_long_to_be_typed(paragraph: str) -> bool:
    lines = paragraph.splitlines()
    is_a_list = all(line.startswith(("- ", "* ")) or line[:1].isdigit() for line in lines[1:])
    return len(paragraph) > _MAX_PARAGRAPH or (len(lines) > 12 and not is_a_list)


def _typed_lines(paragraph: str) -> list[str]:
    lines = paragraph.splitlines()
    if _is_too_long_to_be_typed(paragraph):
        opens_a_paste = lines[0].endswith(":") or len(lines[0]) < 200
        lines = lines[:1] if opens_a_paste else []
    typed = _without_pasted_lines(lines)
    if not typed and "\n" not in paragraph and _is_typed_alone(paragraph[:_MAX_PARAGRAPH]):
        return lines
    return typed


def _without_pasted_lines(lines: list[str]) -> list[str]:
    typed = [line for line in lines if not re.match(_PASTED_LINE, line)]
    if len(typed) <= len(lines) / 2:  # the others are probably part of the same paste
        return [line for line in typed if line in (lines[0], lines[-1])]
    return typed


def _sentences(paragraph: str) -> list[str]:
    typed = _typed_lines(paragraph)
    sentences = (
        sentence.strip().removeprefix("- ").removeprefix("* ")
        for line in typed
        for sentence in re.split(r"(?<=[^\d][.!?])(?<!e\.g\.)(?<!i\.e\.)\s+|(?<=[。！？])", line)
    )
    return [sentence for sentence in sentences if 4 <= len(sentence) <= _MAX_SENTENCE]


def is_rule(sentence: str) -> bool:
    if sentence.endswith(("?", "？")):
        return False
    lower = sentence.lower()
    return bool(re.search(_FOREIGN_RULE, lower) or re.search(_RULE, lower))
