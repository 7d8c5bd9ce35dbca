"""A reader for each host's transcripts. Each module has a `Reader`."""

from __future__ import annotations

from memloop.base import TYPE_CHECKING

if TYPE_CHECKING:
    from memloop.hosts.transcripts.base import BaseReader

HOSTS = ("claude", "codex", "gemini")


def reader_of(host: str) -> type[BaseReader]:
    module = __import__(f"memloop.hosts.transcripts.{host}", fromlist=["Reader"])
    reader: type[BaseReader] = module.Reader
    return reader
