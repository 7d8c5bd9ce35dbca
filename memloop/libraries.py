"""Provide the third-party libraries.

Installed with pip, memloop has them already. The launcher instead starts Python without site-packages,
and this module installs them into a per-user cache on first use.
"""

from __future__ import annotations

import os
import sys
from zlib import crc32

from memloop.errors import MemloopError

REQUIREMENTS = {
    "core": ["mistune>=3.3,<4", "ruamel.yaml>=0.18,<0.20", "filelock>=3.12,<5"],
    "mcp": ["mcp>=2.4,<3"],
    "semantic": ["onnxruntime>=1.17", "tokenizers>=0.19", "huggingface-hub>=0.23", "numpy>=1.24"],
}
_MODULES = {"core": "mistune", "mcp": "mcp", "semantic": "onnxruntime"}
_SECONDS = {"core": 40, "mcp": 300, "semantic": 900}


class MissingLibraries(MemloopError):
    pass


def cache() -> str:
    base = os.environ.get("XDG_CACHE_HOME") or os.path.join(os.path.expanduser("~"), ".cache")
    return os.path.abspath(os.environ.get("MEMLOOP_CACHE") or os.path.join(base, "memloop"))


def provide(group: str = "core", *, install: bool = True) -> None:
    if group == "mcp" and sys.version_info < (3, 10):
        raise MissingLibraries("the MCP server needs Python 3.10 or later; name one in MEMLOOP_PYTHON")
    if not sys.flags.no_site:
        _check_extra(group)
    elif (place := _place(group)) not in sys.path:
        if not install and not os.path.isdir(place):
            raise MissingLibraries("its libraries are not installed; run `memloop doctor`")
        if not os.path.isdir(place):
            _install(group, place)
        sys.path.append(place)


def own_command() -> list[str]:
    """The start of a command line that runs this copy of memloop, in the way that it is running now."""
    start = os.path.join(os.path.dirname(os.path.abspath(__file__)), "__main__.py")
    return [sys.executable, *(["-I", "-S"] if sys.flags.no_site else ["-I"]), "-X", "utf8", start]


def _check_extra(group: str) -> None:
    if group != "core":
        from importlib.util import find_spec

        if find_spec(_MODULES[group]) is None:
            raise MissingLibraries(f"this needs the {group} extra; run `pip install '.[{group}]'` in a clone")


def _place(group: str) -> str:
    wanted = crc32(" ".join(REQUIREMENTS[group]).encode())
    return os.path.join(cache(), f"{group}-{sys.implementation.cache_tag}-{wanted:08x}")


def _install(group: str, place: str) -> None:
    """Into a scratch folder that is then renamed, so two sessions starting at once cannot clash."""
    import tempfile

    if sys.stderr.isatty() or group != "core":
        print(f"memloop: installing the {group} libraries into {cache()} (once)", file=sys.stderr)
    try:
        os.makedirs(cache(), exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache(), prefix="installing-") as scratch:
            failure = _run_installers(group, os.path.join(scratch, "lib"))
            if not failure:
                os.rename(os.path.join(scratch, "lib"), place)
    except OSError as error:
        failure = str(error.strerror)
    if not os.path.isdir(place):
        raise MissingLibraries(
            f"could not install its libraries into {cache()} ({failure}); "
            "with a network, and uv or pip installed, run `memloop doctor`"
        )


def _run_installers(group: str, target: str) -> str:
    """Why the last one failed; empty if one worked."""
    import shutil
    import subprocess
    import time

    pip = ["install", "--retries=1", "--timeout=15", "--no-input", "--disable-pip-version-check"]
    commands = [
        ["uv", "pip", "install", "--compile-bytecode", "--python", sys.executable],
        [sys.executable, "-m", "pip", *pip],
        ["pip3", "--python", sys.executable, *pip],
    ]
    environment = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "VIRTUAL_ENV", "PIP_PREFIX")}
    environment.update(PIP_REQUIRE_VIRTUALENV="0", PIP_USER="0", UV_HTTP_RETRIES="0", UV_HTTP_TIMEOUT="15")
    failure, deadline = "no installer found", time.monotonic() + _SECONDS[group]
    for command in (command for command in commands if shutil.which(command[0])):
        try:
            done = subprocess.run(
                [*command, "--quiet", "--target", target, *REQUIREMENTS[group]],
                cwd=os.path.dirname(target),  # away from the project's own modules and settings
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=deadline - time.monotonic(),
            )
        except subprocess.TimeoutExpired:
            return "it took too long"
        if done.returncode == 0:
            return ""
        failure = done.stderr.decode("utf-8", "replace").strip().rpartition("\n")[2].strip()[:160]
        if "No matching distribution" in failure:
            break
    return failure or "the installer failed"
