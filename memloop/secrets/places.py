"""Find the values that stand where a secret would: in settings, code, URLs, commands and prose."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from memloop.base import Record
from memloop.secrets import values
from memloop.secrets.values import Finding, Holds

_QUOTED = r"""(?:[A-Za-z]|\[\]byte\()?(?P<quote>\\?["'`])(?P<quoted>[^\n]{1,4000}?)(?P=quote)"""
_BARE = r"""(?P<bare>(?:(?!&\w+=|;\s|;[A-Z][\w ]*=|</)[^\s"'`]){1,4000})"""
_VALUE = f"(?:{_QUOTED}|{_BARE})"

# What can stand between a name and its value.
_ASSIGNMENT = rf"""(?xm)
    (?: \\?["'`]\]? | \*\* )?
    (?P<sign>
        (?: :[ ]?&?[A-Za-z]{{3,8}} )? [ \t]{{0,20}} (?: => | := | \?= | =(?![=>~]) ) [ \t]{{0,20}}
        | :[ ]? (?:[>|]-?)? \r?\n [ ]{{1,20}} (?:-[ ])? (?=\S{{16,500}}$)  # in YAML, below it
        | [ ]? :(?![:=/]) \*{{0,2}} [ \t]{{0,20}}
        | (?<=["']) ,[ ]? (?=["'])                      # define('NAME', 'value')
        | </key> \s{{0,20}} <string>
        | (?<=["']) [ ]value= | ["']? \s{{1,20}} value:[ ]    # in XML and in YAML
        | > (?=[^<\n]{{1,500}}</) | \( (?=["'])         # an element, and a setter
        | [ \t]{{1,20}}
    )
    {_VALUE}
"""
_NAME_END = r"[\w-]{0,60}"

# A password's place, by a word that the text must have. The value follows the pattern.
_COMMAND = r"\b(?:{})\b[^\n|;]{{0,200}}? {}"
_PASSWORD_PLACES = [
    ("mysql", _COMMAND.format(r"mysql\w*", "-p")),
    ("mariadb", _COMMAND.format(r"mariadb", "-p")),
    ("login", _COMMAND.format("login", "-p ")),
    ("mongo", _COMMAND.format(r"mongo\w*", "-p ")),
    ("sshpass", r"\bsshpass -p ?"),
    ("sqlcmd", _COMMAND.format("sqlcmd", "(?-i:-P) ")),
    ("redis-cli", _COMMAND.format("redis-cli", "-a ")),
    ("ldap", _COMMAND.format(r"ldap\w+", "(?-i:-w) ")),
    ("zip ", _COMMAND.format("zip|unzip", "(?-i:-P) ")),
    ("htpasswd", r"\bhtpasswd -\w*b\w* \S{1,100} \S{1,60} "),
    (" pass:", r" -pass(?:in|out)? pass:"),
    ("mosquitto", _COMMAND.format(r"mosquitto\w+", "(?-i:-P) ")),
    ("add_user", r"\brabbitmqctl add_user \S{1,60} "),
    ("securestring", r"\bConvertTo-SecureString (?:-String )?(?=['\"])"),
    ("identified", r"\bidentified (?:with \w{1,40} )?by (?=['\"]|(?-i:(?<=BY ))\w*\d)"),
    ("echo ", r"\becho (?=\S{1,300} ?\| ?(?:sudo (?-i:-S)|[^\n|]{0,200}--password-stdin))"),
]
# The same, where a user's name comes first. The password is the group.
_USER_THEN_PASSWORD = r"['\"][^'\"\n]{1,60}['\"], ?['\"]([^'\"\n]{1,200})['\"]"
_AFTER_USER = [
    ("://", r"://[^\s/:]{0,200}:(?!\d{1,5}[/?#])([^\s/]{1,300}|[^\s@]{1,100})(?=@[\w\[])"),
    ("curl ", _COMMAND.format("curl", r"(?:-u|--user) ?['\"]?[\w.@-]{0,60}:([^\s'\"`]{1,200})")),
    ("chpasswd", r"[\w-]{1,30}:([^\s'\"]{1,100})['\"]? ?\| ?(?:sudo )?chpasswd"),
    ("oracle:", r"\boracle:\w{2,8}:\w{1,60}/([^\s@]{1,200})@"),
    *(
        (tool, _COMMAND.format(tool, r"\w{1,60}/([^\s@/]{1,200})(?=@| as |$)"))
        for tool in ("sqlplus", "expdp", "impdp", "sqlldr")
    ),
    ("@tcp(", r"\w:([^\s:@]{1,200})@tcp\("),
    (":5432:", r":5432:[\w*-]{1,60}:[\w*-]{1,60}:(\S{1,200})"),
    ("auth", r"auth(?:=|\()\(?" + _USER_THEN_PASSWORD),
    ("login(", r"login\(" + _USER_THEN_PASSWORD),
    ("credential", r"credentials?\(" + _USER_THEN_PASSWORD),
    ("getconnection(", r"getConnection\([^,\n]{1,200}, ?" + _USER_THEN_PASSWORD),
]
_TOKEN_AS_USER = r"://([\w.~-]{16,200}):?@[\w\[]"
_SCHEME = r"(?i)\b(?:bearer|basic|authorization: \w{2,20}) ([\w.~+/=-]{12,4000})"
_IN_PROSE = (
    r"(?i)\b(?:pass(?:word|phrase)|pw)\b[^\n.:=]{0,50}?(?: is|'s| was| to| now|:) "
    r"(?:now |still |(?:changed|set|reset) to )?" + _VALUE
)
# The same in other languages: the word, up to a few more, and a verb or a sign before the value.
_PASSWORD_WORDS = (
    "passwort|password(?= è)|kennwort|wachtwoord|mot de passe|contraseña|senha|has[lł]o"
    "|lösenord|парол[ья]|密码|密碼|口令|パスワード|비밀번호|패스워드"
)
_IN_OTHER_PROSE = (
    rf"(?i)(?:{_PASSWORD_WORDS})"
    r"(?:[^\n.:=。，]{0,40}?(?: (?:ist|lautet|is|est|es|é|è|är|to|это|[—–:]) |: )"
    r"|[^\n.:=。，]{0,8}?[是为為は는은：:])"
    r" ?[`'\"]?([!-~]{6,100})"
)
_HANDED_OVER = [
    (" / ", r"(?i)\b(?:log ?in|sign in|cred\w+|account)\b[^\n]{0,60}? [\w.@-]{2,60} / (\S{6,60})"),
    ("password", r"(?i)\buse (\S{6,60}) (?:as|for) (?:the |a |my |your )?password"),
]
_LONG_WORD = r"[A-Za-z0-9+/_-]{16,4000}={0,2}"
_AFTER_A_USERS_NAME = r"(?i)\b(?:user(?:name)?|login):? [^\s,]+[,;] $"
_BEFORE_THE_VERB = r"(?i)\b(?:to|tests?|checks?|all|should|must|will|can|we|you|they|just|then) $"
_BEFORE_A_SESSION = r"(?i)(?:session[\w-]*|history (?:show|forget)|resume)\W{1,4}$"
_LONG_VALUE = 200  # characters
_MOST_NAMES_IN_A_LONG_VALUE = 3  # each is read to its end, so without a limit time is quadratic
_NEAR = 70  # characters between a word such as "token" and a random value


def find(text: str) -> Iterator[Finding]:
    lower = _lower_in_place(text)
    if _may_have_a_password()(lower):
        yield from _passwords(text, lower)
        yield from _in_prose(text, lower)
    yield from _in_other_prose(text, lower)
    hints = [found.start() for found in re.finditer(values.HINT, lower)]
    if not hints:
        return
    yield from _assigned(text, hints)
    yield from _random_near_a_name(text)


@cache
def _may_have_a_password() -> Callable[[str], object]:
    """Search once for every word that the patterns need, since most texts have none."""
    needed = [word for word, _ in [*_PASSWORD_PLACES, *_AFTER_USER, *_HANDED_OVER]]
    needed += ["://", "bearer ", "basic ", "authorization: ", "passphrase", "pw"]
    return re.compile("|".join(map(re.escape, sorted(set(needed))))).search


def _lower_in_place(text: str) -> str:
    """Lower the case with every character where it was, which `str.lower` does not promise."""
    return text.encode("ascii", "replace").decode().lower()


def _passwords(text: str, lower: str) -> Iterator[Finding]:
    for word, place in _PASSWORD_PLACES:
        for found in re.finditer(f"(?i){place}{_VALUE}", text) if word in lower else ():
            start, value = _value_of(found)
            if not value.startswith("-") and not values.is_placeholder(value):
                yield _finding(start, value, "password")
    for word, pattern in _AFTER_USER:
        for found in re.finditer(pattern, text, re.I) if word in lower else ():
            if not values.is_placeholder(found[1]):
                yield _finding(found.start(1), found[1], "password")
    yield from _tokens_in_requests(text, lower)


def _tokens_in_requests(text: str, lower: str) -> Iterator[Finding]:
    for words, pattern in [("://", _TOKEN_AS_USER), ("bearer |basic |authorization: ", _SCHEME)]:
        for found in re.finditer(pattern, text) if re.search(words, lower) else ():
            value = found[1].rstrip(".")
            if values.has_random_part(value) and not values.is_placeholder(value):
                yield _finding(found.start(1), value, "token")


def _assigned(text: str, hints: list[int]) -> Iterator[Finding]:
    name_end = re.compile(_NAME_END)
    end = 0
    long_value_end = names_in_it = 0
    for at in hints:
        if at < end or (at < long_value_end and names_in_it == _MOST_NAMES_IN_A_LONG_VALUE):
            continue
        rest = name_end.match(text, at)
        end = rest.end() if rest else at
        before = text[max(at - 80, 0) : at]
        name = re.split(r"[^\w.-]", before)[-1] + text[at:end]
        # The name comes first, since a hook would rather not compile the long pattern.
        found = re.compile(_ASSIGNMENT).match(text, end) if values.holds(name) else None
        if not found:
            continue
        start, value = _value_of(found)
        if len(found["bare"] or "") > _LONG_VALUE:
            names_in_it = names_in_it + 1 if at < long_value_end else 0
            long_value_end = found.end()
        if _is_secret(name, before.removesuffix(name[: len(name) - (end - at)]), found, value):
            yield _finding(start, value, "secret")


def _is_secret(name: str, before: str, found: re.Match[str], value: str) -> bool:
    """Tell whether a name is given a secret. `before` is the text that leads up to the name."""
    sign = found["sign"].strip(" \t*")
    is_in_sentence = sign in ("", ":") and re.search(r"[A-Za-z] $", before) is not None
    holds = values.holds(f"{before.split()[-1]} {name}" if is_in_sentence else name)
    if not holds or not value or values.is_placeholder(value):
        return False
    if _is_only_a_word(name, before, sign, value):
        return False
    if sign == "(" and not re.search(r"(?i)(?:^|\.)(?:set|with)", name):  # a call, but no setter
        return values.is_random(value)
    return _Assignment(name, holds, sign, value, found).has_secret()


class _Assignment(Record):
    """A value that is given to a name which could hold a secret."""

    name: str
    holds: Holds
    sign: str
    value: str
    found: re.Match[str]

    def has_secret(self) -> bool:
        value = self.value
        if values.is_random(value.removeprefix("base64:").rstrip("!")):
            return True
        if self.holds is Holds.GENERATED:
            is_public = self.name.lower() == "key" or "pk_" in value
            return not is_public and values.has_random_part(value)
        if values.looks_chosen(value):
            return self._has_chosen_secret()
        is_in_sentence = not self.sign and not self._is_setting
        return not is_in_sentence and self._has_plain_secret()

    @property
    def _is_setting(self) -> bool:
        return self.name.isupper() or self.name.startswith("-")

    @property
    def _is_variable(self) -> bool:
        return self.name.isupper() and self.sign == "="

    def _has_chosen_secret(self) -> bool:
        is_password = self.holds is Holds.PASSWORD
        if not self.sign and not self._is_setting:  # two words in a row, as in any sentence
            is_marked = self.name in ("requirepass", "auth_pass", "password")
            return is_password and (is_marked or bool(self.found["quote"]))
        is_label = re.fullmatch(r"[\w.]*(?:[-_/:][\w.]+)+|[a-z]+\d+", self.value) is not None
        return is_password or not is_label or (self._is_setting and self.sign != "")

    def _has_plain_secret(self) -> bool:
        """Accept a word with no digit or sign only where it cannot be prose or a variable."""
        value = self.value
        if len(value) < 4 or values.is_identifier(value) or not value.isascii():
            return False
        if " " in value:
            return self._is_for_a_phrase() and value.islower()
        if self.holds is Holds.PASSWORD:
            return self._has_plain_password()
        return self._is_variable and "SECRET" in self.name and len(value) >= 12

    def _is_for_a_phrase(self) -> bool:
        is_password_variable = self._is_variable and self.holds is Holds.PASSWORD
        return is_password_variable or "passphrase" in self.name.lower()

    def _has_plain_password(self) -> bool:
        found, value = self.found, self.value
        if found["quote"]:
            return found["quote"] != "`" and not value.istitle()
        ends_line = found.string[found.end() : found.end() + 1] in ("", "\n", "\r")
        if found["sign"] == "=":
            return self.name.isupper() or (ends_line and value == found["bare"])
        is_telling = self.name.isupper() or len(value) >= 10
        return ends_line and self.sign == ":" and value.islower() and is_telling


def _is_only_a_word(name: str, before: str, sign: str, value: str) -> bool:
    """Tell the verb "pass" from a password's label, and an agent's session from a web site's."""
    if not sign and (before.endswith("$") or re.match(r"[A-Z][A-Z\d]*_\w*=", value)):
        return True  # a variable that is being read, or one with the next setting after it
    if name.lower() == "pass":
        if sign:
            return sign == ":" and re.search(_BEFORE_THE_VERB, before) is not None
        is_noise = values.is_random(value) and not value.islower()  # unlike a commit's hash
        return not is_noise and not re.search(_AFTER_A_USERS_NAME, before)
    if values.is_of_a_session(name) and "cookie" not in before.lower():
        return values.is_session_id(value) or (not sign and not name.startswith("-"))
    return False


def _in_prose(text: str, lower: str) -> Iterator[Finding]:
    if any(word in lower for word in ("password", "passphrase", "pw")):
        for found in re.finditer(_IN_PROSE, text):
            start, value = _value_of(found)
            is_phrase = found["quote"] in ('"', "'") and value.islower() and len(value) >= 12
            if (is_phrase or _is_chosen_word(value)) and not values.is_placeholder(value):
                yield Finding(start, start + len(value), "password", is_certain=False)
    yield from _handed_over(text, lower)


def _handed_over(text: str, lower: str) -> Iterator[Finding]:
    for word, pattern in _HANDED_OVER:
        for found in re.finditer(pattern, text) if word in lower else ():
            value = found[1].strip("`").rstrip(".,;)")
            if values.looks_chosen(value) and not values.is_placeholder(value):
                start = text.index(value, found.start(1))
                yield Finding(start, start + len(value), "password", is_certain=False)


def _in_other_prose(text: str, lower: str) -> Iterator[Finding]:
    if text.isascii() and not re.search("passwort|kennwort|wachtwoord|de passe|senha|haslo", lower):
        return
    for found in re.finditer(_IN_OTHER_PROSE, text):
        value = found[1].rstrip(".,;:)`'\"")
        if _is_chosen_word(value) and not values.is_placeholder(value):
            yield Finding(found.start(1), found.start(1) + len(value), "password", is_certain=False)


def _is_chosen_word(value: str) -> bool:
    return values.looks_chosen(value) and not re.search(r"[/(=]|\.\w", value)


def _random_near_a_name(text: str) -> Iterator[Finding]:
    """Find random values as in "I rotated the webhook secret to …"."""
    for found in re.finditer(_LONG_WORD, text):
        if not values.is_random(found[0]) or values.is_placeholder(found[0]):
            continue
        before = text[max(found.start() - _NEAR, 0) : found.start()].rpartition("\n")[2]
        after = text[found.end() : found.end() + _NEAR].partition("\n")[0]
        if not _is_public(found[0], before, after) and _is_called_secret(before, after):
            yield Finding(*found.span(), "secret", is_certain=False)


def _is_public(value: str, before: str, after: str) -> bool:
    """Tell whether the text around a random value shows it to be a path, a digest or an id."""
    is_in_a_path = before.endswith((".", "@")) or re.match(r"\.\w", after)
    is_digest = re.search(r"(?:\bh1|sha\d+):$|\barn:\S*$", before)
    is_session = values.is_session_id(value) and re.search(_BEFORE_A_SESSION, before)
    if is_in_a_path or is_digest or is_session:
        return True
    label = re.findall(r"[A-Za-z][\w-]*", re.sub(r" (?:is|was|of)\b", "", before))[-1:]
    return any(map(values.is_label_of_public_value, label))


def _is_called_secret(before: str, after: str) -> bool:
    lead_in = re.sub(r"(?i)\bpass [`'\"]?$", "", before)  # the verb, or else found already
    words = re.findall(r"[A-Za-z][\w-]*", lead_in)
    if after.lstrip("`'\"").startswith(" is "):
        words += re.findall(r"[A-Za-z][\w-]*", after)
    pairs = map(" ".join, zip(["", *words], words))
    return any(values.holds(pair) >= Holds.SECRET for pair in pairs)


def _value_of(found: re.Match[str]) -> tuple[int, str]:
    if found["quote"]:
        return found.start("quoted"), found["quoted"]
    return found.start("bare"), found["bare"].rstrip(".,;:)}]").removesuffix("**")


def _finding(start: int, value: str, kind: str) -> Finding:
    is_certain = len(value) >= 16 and values.has_random_part(value)
    return Finding(start, start + len(value), kind, is_certain)
