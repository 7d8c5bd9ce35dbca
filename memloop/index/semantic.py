"""Rank entries by meaning, with all-MiniLM-L6-v2 on onnxruntime. Only `recall --semantic` loads this."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Callable
from contextlib import closing
from functools import lru_cache
from hashlib import blake2b
from typing import Any

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from memloop.errors import MemloopError

MODEL = "Xenova/all-MiniLM-L6-v2"
_MAX_TOKENS = 256
_BATCH = 32
Progress = Callable[[str, int, int], None]


class Model:
    def __init__(self, name: str) -> None:
        self.name = name
        weights, tokenizer = _locate(name)
        loaded: Any = Tokenizer.from_file(tokenizer)
        self._tokenizer = loaded.compile() if hasattr(loaded, "compile") else loaded  # 1.0 added that step
        self._session = onnxruntime.InferenceSession(weights, providers=["CPUExecutionProvider"])

    def embed(self, texts: list[str]) -> Any:
        """One unit vector for each text: the mean of its tokens' vectors."""
        encoded = [self._tokenizer.encode(text[:2000]) for text in texts]
        rows = [[id for id, used in zip(e.ids, e.attention_mask) if used][:_MAX_TOKENS] for e in encoded]
        ids = np.zeros((len(rows), max(map(len, rows))), dtype=np.int64)
        mask = np.zeros_like(ids)
        for at, row in enumerate(rows):
            ids[at, : len(row)], mask[at, : len(row)] = row, 1
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        tokens = self._session.run(None, {i.name: inputs[i.name] for i in self._session.get_inputs()})[0]
        sums = (tokens * mask[:, :, None]).sum(axis=1)
        return (sums / np.linalg.norm(sums, axis=1, keepdims=True)).astype(np.float32)


def similarities(path: str, query: str, texts: list[str], progress: Progress | None) -> list[float]:
    """How near each text is to the query. `path` keeps the vectors, so only new texts are embedded."""
    model = _model(os.environ.get("MEMLOOP_MODEL") or MODEL)
    keys = [blake2b(f"{model.name}\0{text}".encode(), digest_size=12).digest() for text in texts]
    with closing(sqlite3.connect(path, timeout=60)) as db:
        db.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
        known = dict(db.execute("SELECT key, vector FROM vectors"))
        # Texts of a like length share a batch, so that little of the work is padding.
        missing = sorted({k: t for k, t in zip(keys, texts) if k not in known}.items(), key=lambda p: len(p[1]))
        for start in range(0, len(missing), _BATCH):
            batch = dict(missing[start : start + _BATCH])
            vectors = {key: row.tobytes() for key, row in zip(batch, model.embed(list(batch.values())))}
            with db:
                db.executemany("REPLACE INTO vectors VALUES (?, ?)", vectors.items())
            known.update(vectors)
            if progress:
                progress("Embedding", start + len(batch), len(missing))
    matrix = np.frombuffer(b"".join(known[key] for key in keys), dtype=np.float32).reshape(len(keys), -1)
    return list(map(float, matrix @ model.embed([query])[0]))


@lru_cache(maxsize=1)
def _model(name: str) -> Model:
    return Model(name)


def _locate(name: str) -> tuple[str, str]:
    if not os.path.isdir(name):
        return _fetch(name, "onnx/model.onnx"), _fetch(name, "tokenizer.json")
    weights = [path for path in (f"{name}/onnx/model.onnx", f"{name}/model.onnx") if os.path.isfile(path)]
    if not weights or not os.path.isfile(f"{name}/tokenizer.json"):
        raise MemloopError(f"MEMLOOP_MODEL: {name} needs model.onnx and tokenizer.json")
    return weights[0], f"{name}/tokenizer.json"


def _fetch(name: str, file: str) -> str:
    """From the local cache if it is there, so that the network is used once."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(name, file)
        return cached if isinstance(cached, str) else str(hf_hub_download(name, file))
    except Exception as error:  # its HTTP client's errors have no base class in common
        cause = type(error).__name__
        raise MemloopError(f"cannot download {name} ({cause}); set MEMLOOP_MODEL to a folder with it") from error
