"""An entry's context: the headings, label and sentence above it, and its place among steps."""

import re

from memloop.text import plain

Context = tuple[str, ...]  # from the outside in

SIGN = "›"  # between its parts, and before the entry's text
LONGEST_PART = 300
_STEP = r"step (\d+) of (\d+)"


def part(text: str) -> str:
    """Make a text one part of a context. Of a long paragraph, the end leads into its list."""
    line = plain.one_line(plain.for_model(text[-10 * LONGEST_PART :])).replace(SIGN, ">")
    return line if len(line) <= LONGEST_PART else "…" + line[1 - LONGEST_PART :]


def step(number: int, count: int) -> str:
    return f"step {number} of {count}"


def split_step(context: Context) -> tuple[Context, int, int]:
    """Return what is above a step, its number, and the count of steps, which is 0 for no step."""
    if context and context[-1].startswith("step ") and (found := re.fullmatch(_STEP, context[-1])):
        return context[:-1], int(found[1]), int(found[2])
    return context, 0, 0


def without_steps(context: Context) -> Context:
    """Leave the steps out of a context, so that it is the same however a list is renumbered."""
    return tuple(part for part in context if not split_step((part,))[2])


def before(context: Context, text: str) -> str:
    """Put a context in front of a text, as it is shown and as it is written anywhere else."""
    if not context:
        return text
    gap = "\n" if opens_block(text) else " "
    return "".join(f"{part} {SIGN} " for part in context)[:-1] + gap + text


def taken_from(text: str, count: int) -> tuple[Context, str]:
    """Undo `before`. If a person has edited the parts away, it is all text."""
    *parts, rest = re.split(rf"\s+{SIGN}\s", text, maxsplit=count)
    if len(parts) < count or not rest.strip():
        return (), text
    return tuple(map(plain.one_line, parts)), rest.strip()


def opens_block(text: str) -> bool:
    """Tell whether it is code, a table or a quotation, which must start a line."""
    return text.startswith(("```", "~~~", "|", ">"))
