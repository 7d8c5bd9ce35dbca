"""Rewrite the many ways to put a choice or an order into one, and split a clause into tokens."""

from __future__ import annotations

import re

from memloop.text import lexicon
from memloop.text.words import stem

_REWRITES = [
    (r"\bby hand\b", "manually"),
    (r"\b(?:can|won)'t\b|n't\b|\bn'", " not "),
    (r"\b(?:went with|go(?:ing)? with|settled on|opted for|decided on|standardi[sz]ed? on)\b", "chose"),
    (
        r"\b(?:switch|migrat|mov|chang)\w+( .*?)?? (?:back |away )?(?:from|off) (.+?) (?:and )?(?:back )?to (\S+)",
        r"\1 use \3 instead of \2",
    ),
    (r"(\S+) (?:is|was|has been) replaced (?:by|with) (\S+)", r"use \2 instead of \1"),
    (r"\b(?:replaced? (.+?) (?:with|by)|dropped (.+?) (?:in favou?r of|for)) (\S+)", r"use \3 instead of \1\2"),
    (r"(\S+) (?:is|are|was) (?:preferred|chosen) (?:over|to) ", r"chose \1 instead of "),
    (r"\b(prefer \S+(?: \S+)?) to\b", r"\1 instead of"),
    (r"(\b(?:cho[os]+en?|pick\w*|prefer\w*|favou?r\w*) .+?) over ", r"\1 instead of "),
    (r"^(?:rather than|instead of) (.+?), (.+)", r"\2 instead of \1"),
    (r",? (?:rather than|and not) |, (?:instead of|not|never) ", " instead of "),
    (
        r",? (?:вместо|а не|(?:an)?statt|anstelle von|(?:en|em|no) (?:lugar|vez) d[eoa]l?|au lieu de|plutôt que) "
        r"|,? ?而(?:不是|非)",
        " instead of ",
    ),
    (r" (?:antes de|avant de|avant|vor|перед) ", " before "),
    (r" (?:después de|depois de|après|nach|после) ", " after "),
]
_TOKEN = re.compile(
    r"[\u3400-\u9fff]|[\u30a0-\u30ff]+|[\u3040-\u309f]+|[\uac00-\ud7af]+|\d+(?:[.:,]\d+)*(?=[a-z%]{0,2}\b|%)"
    r"|[%=]|:(?= )|[./~#-]{0,2}[^\W\u3040-\ud7af](?:(?:[^\W\u3040-\ud7af]|[./:+@-])*[^\W\u3040-\ud7af])?\+*"
)
_EASTERN = re.compile(r"[\u3040-\ud7af]")
_EASTERN_NEGATION = re.compile(
    r"不(?!同)[要能再应得可会]?|没有?|禁[止用]|关闭|[无無][需法効]|切?勿|[なナ]い|ません|任意|不要|可选"
    r"|않\S*|(?<!\S)(?:안|못|말\S*|마\S?요?|없\S*)(?!\S)|금지\S*|비활성\S*|선택 ?(?:사항|입력)\S*"
)
_EASTERN_FILLER = re.compile(
    r"使用?|[启采]?用|开启|有効|必[须須填]|允许|可以|需要|我们|应该|[的了是为在要会请已]"
    r"|(?:사용|활성|합니|한다|입니|있|필수)\S*"
)
_EASTERN_WEEKDAY = re.compile(r"(?:周|星期)([一二三四五六日])|([月火水木金土日])曜日|([월화수목금토일])요일")
_WEEK = "monday tuesday wednesday thursday friday saturday sunday".split()


def canonical(sentence: str) -> str:
    """Every choice as "X instead of Y", and every order with "before" or "after"."""
    for pattern, replacement in _REWRITES:
        sentence = re.sub(pattern, replacement, sentence, flags=re.I)
    return sentence


def tokens(clause: str) -> list[str]:
    if _EASTERN.search(clause):
        clause = _EASTERN_WEEKDAY.sub(_weekday, clause)
        clause = _EASTERN_FILLER.sub(" ", _EASTERN_NEGATION.sub(" not ", clause))
    return [part for token in _TOKEN.findall(clause) for part in _without_prefix(token)]


def _weekday(found: re.Match[str]) -> str:
    day = found[1] or found[2] or found[3]
    return f" {_WEEK['一二三四五六日月火水木金土日월화수목금토일'.index(day) % 7]} "


def _without_prefix(token: str) -> list[str]:
    """`unsigned` is "without signed"; and `eager-loaded` is two words, unless a list has it as one."""
    word = token.lower()
    if word.startswith("non-") or re.fullmatch(r"un(?!der|i)\w{2,}(?:ed|able|safe)|unsafe", word):
        return ["without", word.removeprefix("non-").removeprefix("un")]
    if word[:2] in ("in", "im", "il", "ir") and stem(word[2:]) in lexicon.NEGATABLE:
        return ["without", word[2:]]
    is_listed = stem(word) in lexicon.OPPOSITES or stem(word) in lexicon.CHOICES
    return token.split("-") if re.fullmatch(r"(?:[A-Za-z]+|\d+)(?:-[a-z]+)+", token) and not is_listed else [token]
