"""Secrets that their own form gives away: private keys, and tokens with a provider's prefix."""

import re
from collections.abc import Iterator

from memloop.secrets import values
from memloop.secrets.values import Finding

_KEY_LINE = "-----{} [A-Z0-9 ]{{0,30}}PRIVATE KEY(?: BLOCK)?-----"
# A body never crosses a bullet, heading or comment, so two mentions are not one key.
_WHOLE_BODY = r"(?:(?!-----BEGIN|\n- \S|\n#|<!--| [a-z]{2,4} )[\s\S]){0,20000}?"
_CUT_BODY = r"(?:(?:\s|\\n|^-){1,12}[A-Za-z0-9+/=]{16,})+"
_PRIVATE_KEY = (
    f"(?m){_KEY_LINE.format('BEGIN')}(?:{_WHOLE_BODY}{_KEY_LINE.format('END')}|{_CUT_BODY})"
)

# Each of these is followed by at least 16 characters that look random.
_PREFIXES = tuple(
    """
    sk- sk_live_ sk_test_ rk_live_ rk_test_ whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt-
    gldt- glptt- glsa_ glc_ AKIA ASIA AIza ya29. GOCSPX- xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- xapp-
    npm_ hf_ gsk_ r8_ shpat_ shpss_ shpca_ sbp_ sb_secret_ dop_v1_ doo_v1_ lin_api_ ntn_ pypi-Ag
    xai- pplx- hvs. hvb. dckr_pat_ SG. AGE-SECRET-KEY-1 rubygems_ dapi dp.pt. dp.st. sq0atp- sq0csp-
    PMAK- pul- pscale_tkn_ pscale_pw_ sntrys_ sntryu_ NRAK- ATATT3 ATBB figd_ fo1_ tskey- xkeysib-
    nfp_ squ_ sqp_ tvly- ops_eyJ HRKU-
""".split()
)
_CANDIDATE = r"[A-Za-z0-9][\w.-]{19,8000}"
_JSON_WEB_TOKEN = r"eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}"
_OTHER_FORMS = {  # by a word that must be there
    "/services/T": r"(?<=/services/)T\w{6,14}/B\w{6,14}/\w{20,40}",  # a Slack webhook
    "/api/webhooks/": r"(?<=/api/webhooks/)\d{10,22}/[\w-]{30,100}",  # a Discord webhook
    ":AA": r"(?<!\d)\d{8,10}:AA[\w-]{30,40}",  # a Telegram bot
}


def find(text: str) -> Iterator[Finding]:
    if "PRIVATE KEY" in text:
        for found in re.finditer(_PRIVATE_KEY, text):
            yield Finding(*found.span(), "private-key", is_certain=True)
    for found in re.finditer(_CANDIDATE, text, re.ASCII):
        if token := _token_in(found[0].rstrip(".")):
            end = found.start() + len(found[0].rstrip("."))
            yield Finding(end - len(token), end, "token", is_certain=True)
    for word, pattern in _OTHER_FORMS.items():
        if word in text:
            for found in re.finditer(pattern, text):
                yield Finding(*found.span(), "token", is_certain=True)


def _token_in(word: str) -> str:
    """Return the end of the word, from where a token starts."""
    if word.startswith("eyJ") and re.fullmatch(_JSON_WEB_TOKEN, word):
        return word
    starts = [0, *(at + 1 for at, char in enumerate(word[:100]) if char in "._-")]
    start = next((at for at in starts if word.startswith(_PREFIXES, at)), None)
    if start is None:
        return ""
    prefix = next(prefix for prefix in _PREFIXES if word.startswith(prefix, start))
    return word[start:] if _is_body_of_token(prefix, word[start + len(prefix) :]) else ""


def _is_body_of_token(prefix: str, body: str) -> bool:
    if prefix in ("AKIA", "ASIA"):
        return re.fullmatch("[A-Z0-9]{16}", body) is not None and "EXAMPLE" not in body
    return len(body) >= 16 and values.has_random_part(body)
