"""Measure how near texts are in meaning, with all-MiniLM-L6-v2 on onnxruntime."""

from __future__ import annotations

import json
import os
import sqlite3
from contextlib import closing
from functools import lru_cache
from hashlib import blake2b
from typing import Any

# Both libraries report on their use unless this is said before they are imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from memloop.base import MemloopError, Progress
from memloop.disk import fs
from memloop.index import database

MODEL = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"  # of that model
_MAX_TOKENS = 256
_BATCH = 32


class Model:
    def __init__(self, name: str, weights: str, tokenizer: str) -> None:
        self.name = name
        settings = json.loads(fs.read_text(tokenizer))
        # The file would have every text cut, and padded, to 128 tokens.
        loaded: Any = Tokenizer.from_str(
            json.dumps({**settings, "truncation": None, "padding": None})
        )
        # Version 1.0 of the library added this step.
        self._tokenizer = loaded.compile() if hasattr(loaded, "compile") else loaded
        onnxruntime.disable_telemetry_events()  # its Windows builds go by this
        self._session = onnxruntime.InferenceSession(weights, providers=["CPUExecutionProvider"])

    def embed(self, texts: list[str]) -> Any:
        """Make one unit vector for each text: the mean of its tokens' vectors."""
        rows = list(map(self._token_ids, texts))
        ids = np.zeros((len(rows), max(map(len, rows))), dtype=np.int64)
        mask = np.zeros_like(ids)
        for at, row in enumerate(rows):
            ids[at, : len(row)] = row
            mask[at, : len(row)] = 1
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        wanted = {given.name: inputs[given.name] for given in self._session.get_inputs()}
        tokens = self._session.run(None, wanted)[0]
        sums = (tokens * mask[:, :, None]).sum(axis=1)
        return (sums / np.linalg.norm(sums, axis=1, keepdims=True)).astype(np.float32)

    def _token_ids(self, text: str) -> list[int]:
        *ids, closing = self._tokenizer.encode(text[:2000]).ids
        return [*ids[: _MAX_TOKENS - 1], closing]


def load(*, may_download: bool = True) -> Model:
    name = os.environ.get("MEMLOOP_MODEL") or MODEL
    return _model(name, *_locate(name, may_download))


def similarities(path: str, query: str, texts: list[str], progress: Progress | None) -> list[float]:
    """Measure how near each text is to the query. `path` keeps the vectors for next time."""
    model = load()
    try:
        with closing(sqlite3.connect(path, timeout=60)) as db:
            vectors = _vectors(db, model, texts, progress)
    except database.Failure:
        database.discard(path)  # derived, like the index; the operation is run again
        raise
    matrix = np.frombuffer(b"".join(vectors), dtype=np.float32).reshape(len(texts), -1)
    return list(map(float, matrix @ model.embed([query])[0]))


def _vectors(
    db: sqlite3.Connection, model: Model, texts: list[str], progress: Progress | None
) -> list[bytes]:
    db.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
    known = dict(db.execute("SELECT key, vector FROM vectors"))
    keys = [
        blake2b(f"{model.name} {_MAX_TOKENS}\0{text}".encode(), digest_size=12).digest()
        for text in texts
    ]
    missing = {key: text for key, text in zip(keys, texts) if key not in known}
    # Texts of a like length share a batch, so that little of the work is padding.
    order = sorted(missing, key=lambda key: len(missing[key]))
    for start in range(0, len(order), _BATCH):
        batch = order[start : start + _BATCH]
        embedded = model.embed([missing[key] for key in batch])
        vectors = {key: row.tobytes() for key, row in zip(batch, embedded)}
        with db:
            db.executemany("REPLACE INTO vectors VALUES (?, ?)", vectors.items())
        known.update(vectors)
        if progress:
            progress("Embedding", start + len(batch), len(order))
    return [known[key] for key in keys]


@lru_cache(maxsize=1)
def _model(name: str, weights: str, tokenizer: str) -> Model:
    return Model(name, weights, tokenizer)


def _locate(name: str, may_download: bool) -> tuple[str, str]:
    if not os.path.isdir(name):
        return _fetch(name, "onnx/model.onnx", may_download), _fetch(
            name, "tokenizer.json", may_download
        )
    weights = list(filter(os.path.isfile, [f"{name}/onnx/model.onnx", f"{name}/model.onnx"]))
    if not weights or not os.path.isfile(f"{name}/tokenizer.json"):
        raise MemloopError(f"MEMLOOP_MODEL: {name} needs model.onnx and tokenizer.json")
    return weights[0], f"{name}/tokenizer.json"


def _fetch(name: str, file: str, may_download: bool) -> str:
    """Fetch a model's file, from the local cache if it is there."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        revision = _REVISION if name == MODEL else None
        cached = try_to_load_from_cache(name, file, revision=revision)
        if isinstance(cached, str):
            return cached
        return str(
            hf_hub_download(name, file, revision=revision, local_files_only=not may_download)
        )
    except Exception as error:  # its HTTP client's errors have no base class in common
        cause = type(error).__name__
        message = f"cannot download {name} ({cause}); set MEMLOOP_MODEL to a folder with it"
        raise MemloopError(message) from error
