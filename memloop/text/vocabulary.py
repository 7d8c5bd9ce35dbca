"""The stems of English words, and the words of each language that say little."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

# English grammar, which no search looks for.
STOP_WORDS = frozenset(
    """a about after all also am an and any are as at be been before being but by can could did do
    does for from had has have he her his how i if in into is it its me my of on or our she should
    so some than that the their them then there these they this those to us was we were what when
    where which who whom why will with would you your s t""".split()
)

# As `words.tokens` gives them: without accents, and Russian without endings.
GRAMMAR = {
    "Spanish": """ahora al algo antes aqui asi cada como con cual cuando de del desde despues donde
        el ella en entre era es esa ese eso esta estan este esto estos fue ha hace hacer han hasta
        hay haz la las le les lo los mas me mi mis muy ni no nos otra otro para pero por porque
        puede puedes que se ser si sin sobre solo son su sus tambien te tiene todo todos tu un una
        uno unos ya yo""",
    "Portuguese": """agora ao aos aqui as ate com como da das de depois do dos ela ele em entre essa
        esse esta este eu faz fazer foi isso isto ja mais mas me meu minha muito na nao nas no nos
        onde os ou para pela pelo pode por porque pra qual quando que se sem ser seu so sobre sua
        tambem tem todo tudo um uma voce""",
    "French": """alors au aussi aux avec ca ce ces cet cette comme comment dans de des donc du elle
        en est et etre fais fait faut il ils je la le les leur ma maintenant mais me mes moi mon ne
        nous ou par pas peut peux plus pour pourquoi qu quand que qui sa sans se ses si son sont sur
        ta te ton tous tout tres tu un une vous""",
    "Italian": """adesso ai al alla anche che ci come con cosa da dal dei del della delle di dopo
        dove fa fare gli ha ho il io la le lo ma mi mio ne nel nella non ogni per perche piu puo
        puoi quando quello questa questo se senza si solo sono su sul tra tutti tutto un una uno""",
    "German": """aber alle als auch auf aus bei beim bitte da dann das dass dem den der des die
        diese dieser doch du durch ein eine einem einen einer er es fur haben hat hier ich im immer
        ist jetzt kann kannst kein keine mal mein mir mit muss nach nicht noch nur oder ohne schon
        sich sie sind soll uber um und uns vom von vor warum wenn werden wie wir wird wo zu zum
        zur""",
    "Dutch": """aan al als bij dan dat de deze die dit door een en er geen heeft het hier hoe ik je
        kan kun maar met mijn moet naar niet nog nu om ook op te tot uit van voor waar waarom wat
        wel wordt ze zijn zo""",
    "Russian": """без бы во вот все где да для до его ее есл еще же за из или их как когд ли мне
        можн мы на над не нет но нужн он она они от по под посл поч при про со так там тепер то
        тольк тут ты уже что чтоб эта эти это этог этот""",
}
# Where words are not set apart, grammar is cut out of the text before that is split into pairs.
_ATTACHED_GRAMMAR = {
    "Japanese": "[\u3040-\u309f]+|必要|場合|下さ|出来",  # all of hiragana
    "Chinese": "为什么|為什麼|什么|什麼|怎么|怎麼|但是|可以|因为|如何|如果|已经|应该"
    "|所以|时候|然后|现在|需要|一下|一个|这里|这样"
    "|不要|不能|不会|没有|沒有|必须|必須|一定要|[帮幫]我|[请請](?!求)"
    "|[的了是我你他她它们們這这那吗嗎呢吧把就也]",
    "Korean": r"(?:[하해했합됩되입있없않습주줘세십마겠았었야]+[니다요까고는면서지게어아죠시오]*"
    r"|으로|에서|에게|부터|까지|[은는이가을를에의로도만와과요])\b"
    r"|\b(?:그리고|하지만|이것|그것|여기|어떻게|필요|경우)\w*",
    "Thai": "ครับ|ค่ะ|คะ|หน่อย|ช่วย|กรุณา|โปรด|ด้วย|ให้|ไม่|ได้|ที่|การ|ความ|เป็น|และ|หรือ|ของ|ต้อง"
    "|แล้ว|อย่าง|อย่า|เพื่อ|สำหรับ|จาก|กับ|นี้|นั้น|ไหม|ว่า|จะ|ใน|นะ|เสมอ|ทุกครั้ง",
}
_GRAMMAR_SETS = [frozenset(listed.split()) for listed in GRAMMAR.values()]


# Words of any talk about software.
EVERYDAY = frozenset(
    """above actually add again against almost along already always another anything around ask
    away back bad because below best better between big bit both break broken call cannot case
    change check chose clean code come create current day default different doing don done down
    each easy either else end enough even ever every everything fail few file find fine first
    fix found full get give going good got great happen help here inside instead issue just keep
    kind know last later least leave left less let like line little long look lot made make many
    may maybe mean might more most move much must name need never new next nice non not nothing
    now off okay old once one only onto open other out over own part people per please pretty
    probably problem put quick quite rather read real really reason remove right run same say
    see seem set show side simple since small something start still stop stuff such sure take
    tell thank thing think though through time today too try turn two under until update use
    very via want way well went whether while whole within without won work write wrong yeah yes
    yet""".split()
)
# What people say to any coding agent. It stands in until history shows what this person says.
WORKFLOW = frozenset(
    """agent branch branches ci claude cli comment comments commit commits committed conflict
    conflicts config context doc docs file files function git github implement implementation
    install json main master merge merged origin path paths plan pr project prompt push rebase repo
    return returns review session setup step steps string type user verify""".split()
)
# What build tools and test runners print whatever went wrong, and the usual parts of paths.
BOILERPLATE = frozenset(
    """code command error errors err exit exited expect expected fail failed failure failures fatal
    file files found go home java js jsx lib line md ms no not pass passed py ran received rs run
    script src test tests ts tsx users usr util utils warn warning warnings""".split()
)


def _endings(table: str) -> dict[str, str]:
    return dict(pair.split(":") for pair in table.split())


# Each has endings and what replaces them. Only the first ending that a word has is tried.
_DERIVED = _endings(
    """ational:ate tional:tion enci:ence anci:ance izer:ize bli:ble alli:al entli:ent eli:e
    ousli:ous ization:ize ation:ate ator:ate alism:al iveness:ive fulness:ful ousness:ous aliti:al
    iviti:ive biliti:ble logi:log"""
)
_ADJECTIVAL = _endings("icate:ic ative: alize:al iciti:ic ical:ic ful: ness:")
_LAST = _endings(
    """al: ance: ence: er: ic: able: ible: ant: ement: ment: ent: ion: ou: ism: ate: iti: ous: ive:
    ize:"""
)
_PLURAL = _endings("sses:ss ies:i ss:ss s:")


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Reduce a word in lower case to its stem, such as `connect` for `connectivity`."""
    if not 3 <= len(word) <= 64:
        return word
    root = _without_tense(_with_ending_swapped(word, _PLURAL, 0))
    if root.endswith("y") and "v" in _shape(root[:-1]):
        root = root[:-1] + "i"
    root = _with_ending_swapped(root, _DERIVED, 1)
    root = _with_ending_swapped(root, _ADJECTIVAL, 1)
    root = _with_ending_swapped(root, _LAST, 2)
    if root.endswith("e") and _syllables(root[:-1]) and not _is_short(root[:-1]):
        root = root[:-1]
    return root[:-1] if root.endswith("ll") and _syllables(root) > 1 else root


def _with_ending_swapped(word: str, endings: dict[str, str], fewest_syllables: int) -> str:
    if not word.endswith(tuple(endings), 1):  # as for most words, and far quicker than the search
        return word
    ending = next(filter(word[1:].endswith, endings))
    root = word.removesuffix(ending)
    if ending == "ion" and not root.endswith(("s", "t")):
        return word
    return root + endings[ending] if _syllables(root) >= fewest_syllables else word


def _without_tense(word: str) -> str:
    if word.endswith("eed"):
        return word[:-1] if _syllables(word[:-3]) else word
    root = word.removesuffix("ed") if word.endswith("ed") else word.removesuffix("ing")
    if root == word or "v" not in _shape(root):
        return word
    if root[-2:] == root[-1] * 2 and root[-1] not in "aeioulsz":
        return root[:-1]
    return root + "e" if root.endswith(("at", "bl", "iz")) or _is_short(root) else root


def _shape(word: str) -> str:
    """Write a word as consonants and vowels: `toy` is `cvc`. A y after a consonant is a vowel."""
    shape = ""
    for letter in word:
        is_vowel = letter in "aeiou" or (letter == "y" and shape.endswith("c"))
        shape += "v" if is_vowel else "c"
    return shape


def _syllables(word: str) -> int:
    return _shape(word).count("vc")


def _is_short(word: str) -> bool:
    """Tell whether a word is one short syllable, as `hop` is, so that a final e would matter."""
    return _syllables(word) == 1 and _shape(word).endswith("cvc") and word[-1] not in "wxy"


def grammar_among(tokens: Iterable[str]) -> set[str]:
    """Find other languages' grammar. One word alone may be English, such as `os` or `die`."""
    distinct = set(tokens) - STOP_WORDS
    found = (distinct & listed for listed in _GRAMMAR_SETS)
    return {word for of_language in found if len(of_language) > 1 for word in of_language}


def without_attached_grammar(text: str) -> str:
    if not any(char >= "\u0e00" and char.isalpha() for char in set(text)):
        return text  # the pattern is slow to compile
    return re.sub("|".join(_ATTACHED_GRAMMAR.values()), " ", text)


def is_everyday(word: str) -> bool:
    """Tell whether a word in lower case is a form of one that any talk about software has."""
    return word in STOP_WORDS or word in EVERYDAY or stem(word) in stems_of(EVERYDAY, word[:2])


@cache
def stems_of(words: frozenset[str], start: str) -> frozenset[str]:
    """Stem only the words that start alike, since stemming them all would slow a hook."""
    return frozenset(stem(word) for word in words if word.startswith(start))
