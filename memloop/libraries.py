"""Provide the third-party libraries.

Installed with pip, memloop has them already. The launcher instead starts Python without
site-packages, and this module installs them into a per-user cache on first use.
"""

import os
import sys
from zlib import crc32

from memloop.base import MemloopError

REQUIREMENTS = {
    "core": ["mistune>=3.3,<4", "ruamel.yaml>=0.18,<0.20", "filelock>=3.12,<5", "tomlkit>=0.12,<1"],
    "mcp": ["mcp>=2.4,<3"],
    "semantic": ["onnxruntime>=1.17", "tokenizers>=0.19", "huggingface-hub>=0.23", "numpy>=1.24"],
}
_MODULES = {"core": "mistune", "mcp": "mcp", "semantic": "onnxruntime"}
# A Python that has no pip can still put one into a scratch environment.
_BY_ENSUREPIP = """
import os, subprocess, sys, venv
venv.create("env", with_pip=True, symlinks=os.name != "nt")
python = os.path.join("env", "Scripts" if os.name == "nt" else "bin", "python")
sys.exit(subprocess.call([os.path.abspath(python), "-m", "pip", *sys.argv[1:]]))
"""
_INSTALLER_SETTINGS = {
    "PIP_REQUIRE_VIRTUALENV": "0",
    "PIP_USER": "0",
    "UV_HTTP_RETRIES": "0",
    "UV_HTTP_TIMEOUT": "15",
}


class MissingLibraries(MemloopError):
    pass


def cache() -> str:
    base = os.environ.get("XDG_CACHE_HOME") or os.path.join(os.path.expanduser("~"), ".cache")
    return os.path.abspath(os.environ.get("MEMLOOP_CACHE") or os.path.join(base, "memloop"))


def is_launched() -> bool:
    """Tell whether bin/memloop started this process."""
    return bool(sys.flags.no_site)


def put_on_path() -> None:
    """Make the installed libraries importable. Each entry point calls this first."""
    if is_launched():
        sys.path += [place for place in map(_place, REQUIREMENTS) if place not in sys.path]


def are_installed(group: str = "core") -> bool:
    if is_launched():
        return os.path.isdir(_place(group))
    if group == "core":
        return True
    from importlib.util import find_spec

    return find_spec(_MODULES[group]) is not None


def require(group: str) -> None:
    """Install a group that is missing, or say how to."""
    if group == "mcp" and sys.version_info < (3, 11):
        raise MissingLibraries(
            "the MCP server needs Python 3.11 or later; install one, or name one in MEMLOOP_PYTHON"
        )
    if are_installed(group):
        return
    if not is_launched():
        raise MissingLibraries(
            f"this needs the {group} extra; run `pip install '.[{group}]'` in a clone"
        )
    _install(group, _place(group))
    sys.path_importer_cache.pop(_place(group), None)  # Python has noted that it was not there


def own_command() -> list[str]:
    """Return the start of a command line that runs this copy of memloop as it runs now."""
    start = os.path.join(os.path.dirname(os.path.abspath(__file__)), "__main__.py")
    isolation = ["-I", "-S"] if is_launched() else ["-I"]
    return [sys.executable, *isolation, "-X", "utf8", start]


def lasting_command() -> list[str]:
    """Return the same for a host's settings. The launcher outlasts the Python that it found."""
    if is_launched() and os.name != "nt":
        return ["sh", os.path.join(folder_of_command(), "memloop")]
    return own_command()


def folder_of_command() -> str:
    if not is_launched():
        return os.path.dirname(sys.executable)
    return os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "bin")


def _place(group: str) -> str:
    wanted = crc32(" ".join(REQUIREMENTS[group]).encode())
    return os.path.join(cache(), f"{group}-{sys.implementation.cache_tag}-{wanted:08x}")


def _install(group: str, place: str) -> None:
    """Install into a scratch folder and then rename that, so that two sessions cannot clash."""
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
        names = ", ".join(wanted.partition(">")[0] for wanted in REQUIREMENTS[group])
        raise MissingLibraries(
            f"could not install its libraries, {names}, into {cache()} ({failure}); "
            "run `memloop doctor` with a network, or with their wheels in a folder, "
            "PIP_FIND_LINKS naming that, and PIP_NO_INDEX=1"
        )


def _run_installers(group: str, target: str) -> str:
    """Try each installer, and say why the last one failed; empty if one worked.

    Only a silent network times out. A limit on the whole would fail a slow machine at every start.
    """
    import shutil
    import subprocess

    pip = ["install", "--retries=1", "--timeout=15", "--no-input", "--disable-pip-version-check"]
    commands = [
        ["uv", "pip", "install", "--compile-bytecode", "--python", sys.executable],
        [sys.executable, "-m", "pip", *pip],
        ["pip3", "--python", sys.executable, *pip],
        [sys.executable, "-c", _BY_ENSUREPIP, *pip],
    ]
    environment = {**os.environ, **_INSTALLER_SETTINGS}
    for name in ("PYTHONPATH", "VIRTUAL_ENV", "PIP_PREFIX"):
        environment.pop(name, None)
    failure = "no installer found"
    for command in commands:
        if not shutil.which(command[0]):
            continue
        done = subprocess.run(
            [*command, "--quiet", "--target", target, *REQUIREMENTS[group]],
            cwd=os.path.dirname(target),  # away from the project's own modules and settings
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
        if done.returncode == 0:
            return ""
        failure = done.stderr.decode("utf-8", "replace").strip().rpartition("\n")[2].strip()[:160]
        if "No matching distribution" in failure:
            break
    return failure or "the installer failed"
