"""How a long operation reports its progress."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]  # the task's name, the count done, and the total
