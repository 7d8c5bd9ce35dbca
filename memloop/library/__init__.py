"""The library's face."""

from memloop.library.entry import Entry
from memloop.library.memory import Memory

__all__ = ["Entry", "Memory"]
