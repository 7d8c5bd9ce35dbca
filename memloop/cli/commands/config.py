from __future__ import annotations

from argparse import Namespace

from memloop.cli.output import Output
from memloop.cli.parser import CommandParser
from memloop.cli.terminal import table
from memloop.model.settings import SETTINGS, setting_named
from memloop.ops.config import configure, settings
from memloop.store.store import Store

EXAMPLE = "config auto_capture off"
_OVERRULED = (
    "It is stored, but overruled here: by the environment, by this project's own value, or for "
    "history by `history off --user` or `keep_instructions off`."
)


def add_arguments(parser: CommandParser) -> None:
    parser.add_argument(
        "words",
        nargs="*",
        metavar="NAME [VALUE]",
        help="a setting's name to read it; its name and a value to change it",
    )


def run(store: Store, given: Namespace) -> Output:
    words = given.words[1:] if given.words[:1] in (["get"], ["set"]) else given.words
    typed, _, value = " ".join(words).replace("=", " ").partition(" ")
    wanted = configure(store, typed, value) if value else None
    values = settings(store)
    if typed:
        values = {setting_named(typed): values[setting_named(typed)]}
    rows = []
    for name, current in values.items():
        setting = SETTINGS[name]
        owner = "team" if setting.group else "machine"
        rows.append((name, setting.spell(current), owner, setting.meaning))
    notes = [_OVERRULED] if wanted is not None and wanted not in values.values() else []
    return Output(values, "\n".join([table(rows), *notes]), notes)
