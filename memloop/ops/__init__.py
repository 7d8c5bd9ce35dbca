"""One function for each verb. It takes a `Store`, returns data, and never prints."""

from importlib import import_module

from memloop.base import TYPE_CHECKING

if TYPE_CHECKING:
    from memloop.ops import brief, changes, compress, config, doctor, history, history_import, learn

    # isort: split
    from memloop.ops import lookup, move, revising, rules, save, status, taking_back, transfer
else:

    def __getattr__(name):
        """Load a module at its first use, so that no command pays for the others."""
        return import_module(f"memloop.ops.{name}")
