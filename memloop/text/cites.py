"""Pick out the exact names in a text: paths, identifiers and error codes."""

import re
from functools import lru_cache

from memloop.text import plain

_TOKEN = r"[\w@.][\w./@-]{2,200}"
_WINDOWS_PATH = r"(?<![\w.@-])[\w.@-]{1,100}(?:\\{1,2}[\w.@-]{1,100}){1,20}"
_EXTENSIONS = frozenset(
    """c cc cfg cjs conf cpp cs css csv dart env erl ex exs go gradle graphql h hpp hs html ini
    ipynb java js json jsx kt lock lua md mjs mod php proto py pyi rb rs rst scala scss sh sql
    svelte swift tf toml ts tsx txt vue xml yaml yml zig""".split()
)
_BARE_FILES = frozenset(
    "Makefile Dockerfile Gemfile Procfile Jenkinsfile .gitignore .npmrc".split()
)
_ERROR_CODE = r"E[A-Z]{5,}|[A-Z]{1,6}-?\d{3,}(?:-\d+)?|0x[0-9A-Fa-f]{4,}"


@lru_cache(maxsize=4)
def _uncommon(text: str) -> list[str]:
    """List the names, without the ordinary words that most of them are."""
    return names(" ".join(word for word in text.split() if not (word.isalpha() and word.islower())))


def names(text: str) -> list[str]:
    """List each distinct word that could be a name, without the punctuation around it."""
    if "\\" in text:
        text = re.sub(_WINDOWS_PATH, _with_slashes, text)
    found = [token.rstrip("./-").removeprefix("./") for token in re.findall(_TOKEN, text)]
    return list(dict.fromkeys(filter(None, found)))


def _with_slashes(found: re.Match[str]) -> str:
    path = re.sub(r"\\+", "/", found[0])
    return path if is_path(path.rstrip(".-")) else found[0]


def is_path(name: str) -> bool:
    base = name.rpartition("/")[2]
    return base in _BARE_FILES or ("." in base and base.rpartition(".")[2] in _EXTENSIONS)


def paths(text: str) -> list[str]:
    return list(filter(is_path, _uncommon(text)))


def paths_it_is_about(text: str) -> list[str]:
    """List the paths that open a text, or its only few. A list of many is about none of them."""
    found = paths(text)
    if len(found) <= 2 and len(text) < 400:
        return found
    opening = plain.first_sentence(text)[:300]
    in_opening = [path for path in found if path in paths(opening)]
    return in_opening if len(in_opening) <= 3 else []


def is_identifier(name: str) -> bool:
    """Tell whether spelling alone shows that a word is code: `snake_case` or `camelCase`."""
    if len(name) < 5 or not name.isascii() or not name.isidentifier():
        return False
    has_inner_capital = name[1:] != name[1:].lower()
    is_acronym = name.rstrip("s").isupper()
    return "_" in name.strip("_") or (has_inner_capital and not is_acronym)


def is_class_like(name: str) -> bool:
    """Tell whether a name is in `PascalCase`, which says less, as products are named so too."""
    return name[0].isupper() and name.isalnum() and not name.isupper()


def stressed(text: str) -> list[str]:
    """List the cited names that a text is about, and does not just mention or have in a trace."""
    opening = text if len(text) < 300 else text[:150].partition("\n")[0]
    found = [name for name in cited(opening) if len(text) < 160 or not is_class_like(name)]
    if "`" in text:
        found += cited(" ".join(re.findall(r"`([^`\n]+)`", text)))
    if len(text) < 1000:
        found += [name for name in cited(text) if name.isupper()]  # error codes and constants
    return found


@lru_cache(maxsize=4)  # indexing one entry asks several times
def cited(text: str) -> tuple[str, ...]:
    """Return the names specific enough that two texts sharing one are about the same thing."""
    found = []
    for name in _uncommon(text) if text else ():
        if name.isalpha() and name.islower():
            continue  # an ordinary word, as most are
        if is_path(name):
            found += [name, name.rpartition("/")[2]]
        elif (name.isupper() or name.startswith("0x")) and re.fullmatch(_ERROR_CODE, name):
            found.append(name)
        else:
            found += [part for part in name.split(".") if is_identifier(part)]
    return tuple(dict.fromkeys(found))
