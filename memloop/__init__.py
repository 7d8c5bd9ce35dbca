"""Project memory for coding agents, in plain Markdown, in the repository.

`Memory`, `Entry` and `MemloopError` are the whole public library; the submodules are internal.
"""

__version__ = "0.4.0"
__all__ = ["Entry", "MemloopError", "Memory"]

TYPE_CHECKING = False  # the usual constant, without the cost of importing `typing`
if TYPE_CHECKING:
    from memloop.base import MemloopError
    from memloop.library import Memory
    from memloop.model.results import Result as Entry
else:

    def __getattr__(name: str) -> object:
        # Hooks import this package too, and must not pay for every operation.
        if name not in __all__:
            raise AttributeError(f"module 'memloop' has no attribute {name!r}")
        from memloop import base, library, model

        return {"Entry": model.Result, "MemloopError": base.MemloopError}.get(name, library.Memory)
