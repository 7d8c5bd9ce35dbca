"""Rewrite an entry's text in plain forms, and split it into the claims that it makes."""

import re
import unicodedata
from functools import lru_cache

from memloop.conflicts import lexicon
from memloop.conflicts.clause import Clause
from memloop.conflicts.lexicon import Claim
from memloop.text.dates import DAY
from memloop.text.vocabulary import stem
from memloop.text.words import fold

_REWRITES = [
    (r"\bby hand\b", "manually"),
    (r"\b(?:can|won)'t\b|n't\b|\bn'", " not "),
    (
        r"\b(?:went with|go(?:ing)? with|settled on|opted for|decided on|standardi[sz]ed? on)\b",
        "chose",
    ),
    # "moved the queue from X to Y"
    (
        r"\b(?:switch|migrat|mov|chang)\w+( .*?)?? (?:back |away )?(?:from|off) (.+?)"
        r" (?:and )?(?:back )?to (\S+)",
        r"\1 use \3 instead of \2",
    ),
    # "X was replaced by Y"
    (r"(\S+) (?:is|was|has been) replaced (?:by|with) (\S+)", r"use \2 instead of \1"),
    # "replaced X with Y", "dropped X for Y"
    (
        r"\b(?:replaced? (.+?) (?:with|by)|dropped (.+?) (?:in favou?r of|for)) (\S+)",
        r"use \3 instead of \1\2",
    ),
    # "X is preferred over Y", "prefer X to Y", "chose X over Y"
    (r"(\S+) (?:is|are|was) (?:preferred|chosen) (?:over|to) ", r"chose \1 instead of "),
    (r"\b(prefer \S+(?: \S+)?) to\b", r"\1 instead of"),
    (r"(\b(?:cho[os]+en?|pick\w*|prefer\w*|favou?r\w*) .+?) over ", r"\1 instead of "),
    # "rather than Y, X", "X rather than Y", "X, not Y"
    (r"^(?:rather than|instead of) (.+?), (.+)", r"\2 instead of \1"),
    (r",? (?:rather than|and not) |, (?:instead of|not|never) ", " instead of "),
    # The same three words in other languages
    (
        r",? (?:вместо|а не|(?:an)?statt|anstelle von|(?:en|em|no) (?:lugar|vez) d[eoa]l?"
        r"|au lieu de|plutôt que) |,? ?而(?:不是|非)",
        " instead of ",
    ),
    (r" (?:antes de|avant de|avant|vor|перед) ", " before "),
    (r" (?:después de|depois de|après|nach|после) ", " after "),
]

_SPACED_TOKEN = r"""
    \d+ (?:[.:,]\d+)* (?=[a-z%]{{0,2}}\b|%)         # a number, apart from its unit
    | [%=] | :(?=[ ])
    | [./~\#-]{{0,2}} {letter} (?: (?:{letter}|[./:+@-])* {letter} )? \+*    # a word or a path
"""
_TOKEN = "(?x)" + _SPACED_TOKEN.format(letter=r"\w")
# These have large classes of characters, which are slow to compile, so most text avoids them.
_EASTERN_TOKEN = r"""(?x)
    [\u3400-\u9fff]                                 # one Chinese character
    | [\u30a0-\u30ff]+ | [\u3040-\u309f]+           # a run of katakana, or of hiragana
    | [\uac00-\ud7af]+                              # a Korean word
    | """ + _SPACED_TOKEN.format(letter=r"[^\W\u3040-\ud7af]")
_EASTERN_NEGATION = (
    r"不(?!同)[要能再应得可会]?|没有?|禁[止用]|关闭|[无無][需法効]|切?勿|[なナ]い|ません"
    r"|任意|不要|可选"
    r"|않\S*|(?<!\S)(?:안|못|말\S*|마\S?요?|없\S*)(?!\S)|금지\S*|비활성\S*|선택 ?(?:사항|입력)\S*"
)
_EASTERN_FILLER = (
    r"使用?|[启采]?用|开启|有効|必[须須填]|允许|可以|需要|我们|应该|[的了是为在要会请已]"
    r"|(?:사용|활성|합니|한다|입니|있|필수)\S*"
)
_CHINESE_DAYS = "一二三四五六日"
_JAPANESE_DAYS = "月火水木金土日"
_KOREAN_DAYS = "월화수목금토일"
_EASTERN_WEEKDAY = (
    rf"(?:周|星期)([{_CHINESE_DAYS}])|([{_JAPANESE_DAYS}])曜日|([{_KOREAN_DAYS}])요일"
)
_WEEK = "monday tuesday wednesday thursday friday saturday sunday".split()

_UN_WORD = re.compile(r"un(?!der|i)\w{2,}(?:ed|able|safe)|unsafe")
_HYPHENATED = re.compile(r"(?:[A-Za-z]+|\d+)(?:-[a-z]+)+")


_MAX_CHARS = 600
_MAX_SENTENCES = 4
_MAX_WORDS = 30
_LEADING_DATE = re.compile(rf"^{DAY}\s*[|:—-]?\s*")
_TOPIC = re.compile(r"\[([^\]]+)\] ")
_SENTENCE_END = re.compile(r"(?<=[.!;])\s+|[。\n]")
_STOCK_LABEL = re.compile(
    r"(?i)^[-* ]*(?:next|note|todo|why|reason|rejected|fix|rule|decision|important|see|source): "
)
_ANY_LABEL = re.compile(r"[-* ]*\w+: ")
_ARROW = re.compile(r" (?:→|->|=>) ")
_REASON_OR_ASIDE = re.compile(
    r"(?s)(?:\| | (?:because|since|so that|due to|as it|which) |, so | [—–] ).*| \([^()]*\)"
)
_ORDER = re.compile(r"(?i)(?P<left>.+) (?P<word>before|after) (?P<right>.+)")
_THE_PROBLEM = frozenset("→")  # the subject of a rule that names none


def canonical(sentence: str) -> str:
    """Reword every choice as "X instead of Y", and every order with "before" or "after"."""
    for pattern, replacement in _REWRITES:
        sentence = re.sub(pattern, replacement, sentence, flags=re.I)
    return sentence


def tokens(clause: str) -> list[str]:
    pattern = _TOKEN
    if any("\u3040" <= char <= "\ud7af" for char in set(clause)):
        pattern = _EASTERN_TOKEN
        clause = re.sub(_EASTERN_WEEKDAY, _english_weekday, clause)
        clause = re.sub(_EASTERN_NEGATION, " not ", clause)
        clause = re.sub(_EASTERN_FILLER, " ", clause)
    return [part for token in re.findall(pattern, clause) for part in _parts(token)]


def _english_weekday(found: re.Match[str]) -> str:
    day = found[1] or found[2] or found[3]
    number = (_CHINESE_DAYS + _JAPANESE_DAYS + _KOREAN_DAYS).index(day) % len(_WEEK)
    return f" {_WEEK[number]} "


def _parts(token: str) -> list[str]:
    """Split a word such as `unsigned` or `eager-loaded`, unless a list has it as one."""
    word = token.lower()
    if word.startswith("non-") or _UN_WORD.fullmatch(word):
        return ["without", word.removeprefix("non-").removeprefix("un")]
    if word.startswith(("in", "im", "il", "ir")) and stem(word[2:]) in lexicon.NEGATABLE:
        return ["without", word[2:]]
    is_listed = stem(word) in lexicon.OPPOSITES or stem(word) in lexicon.CHOICES
    if _HYPHENATED.fullmatch(token) and not is_listed:
        return token.split("-")
    return [token]


@lru_cache(maxsize=20_000)
def claims(text: str) -> list[Claim]:
    text = unicodedata.normalize("NFKC", text[:_MAX_CHARS]).replace("’", "'")
    text = _LEADING_DATE.sub("", text)
    topic = ""
    if tagged := _TOPIC.match(text):
        topic, text = fold(tagged[1]), text[tagged.end() :]
    opening, *later = _SENTENCE_END.split(text.partition(" | reason:")[0])[:_MAX_SENTENCES]

    found = _of_sentence(_STOCK_LABEL.sub("", opening))
    for sentence in later:
        if not _ANY_LABEL.match(sentence):
            found += filter(_stands_alone, _of_sentence(sentence))
    return [claim._replace(topic=topic) for claim in found if 0 < len(claim.words) <= _MAX_WORDS]


def _stands_alone(claim: Claim) -> bool:
    """Tell whether a sentence has a subject of its own, unlike "Never retry." """
    return len(claim.subject) > 1 and len(claim.words) > 2


def _of_sentence(sentence: str) -> list[Claim]:
    """List a sentence's claims. In "problem → rule", the rule holds only for that problem."""
    parts = _ARROW.split(sentence, maxsplit=1)
    if len(parts) == 1:
        return _of_clause(sentence)
    problem = _of_clause(parts[0])[0]
    rules = [
        rule._replace(problem=problem.words, subject=rule.subject or _THE_PROBLEM)
        for rule in _of_clause(parts[1])
    ]
    return [problem, *rules]


def _of_clause(text: str) -> list[Claim]:
    text = canonical(_REASON_OR_ASIDE.sub("", text))
    whole = _clause(text).claim()
    chosen, is_choice, rejected = text.partition(" instead of ")
    if is_choice:
        options = _of_choice(_clause(chosen), _clause(rejected))
        return [whole._replace(is_whole_choice=True), *options]
    if order := _ORDER.fullmatch(text):
        sooner = order["left"] if order["word"].lower() == "before" else order["right"]
        return [whole._replace(sooner=_clause(sooner).claim().words)]
    return [whole]


def _of_choice(left: Clause, right: Clause) -> list[Claim]:
    """Split a choice of X over Y for Z into two claims: X for Z, and not Y for Z."""
    rejected_end = right.phrase_end(0)
    rejected = right.typed[:rejected_end]
    if choice := left.choice():
        start, end = choice.start, choice.end
    else:  # take the two options to be of a length
        end = len(left.typed)
        start = max(end - len(Clause(rejected).claim().words), 0)

    before = left.typed[:start]
    after = left.typed[end:] + right.typed[rejected_end:]
    yes = Clause(before + left.typed[start:end] + after).claim()
    no = Clause(before + rejected + after).claim()
    taken, left_out = yes.words - no.words, no.words - yes.words
    return [
        yes._replace(sequence=(), option=taken, versus=left_out),
        no._replace(
            sequence=(), option=left_out, versus=taken, is_negated=not no.is_negated, says_not=True
        ),
    ]


def _clause(text: str) -> Clause:
    return Clause(tokens(text))
