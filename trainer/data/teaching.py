"""Distillation: a `bert` model cuts each corpus's training text under every other criterion."""

import hashlib
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from filelock import FileLock
from numpy.typing import NDArray

from cijie.core.errors import CijieError
from cijie.core.models.manifest import Manifest
from cijie.core.models.model import NeuralModel
from cijie.core.networks.runner import load_bert
from cijie.core.storage import cache_folder, replacing
from cijie.core.text.units import Units
from cijie.trainer.data.text import TrainingText

_UNITS_AT_ONCE = 500_000


def check_teacher(folder: Path, criteria: Sequence[str]) -> Manifest:
    manifest = Manifest.load(folder)
    if manifest.kind != "bert" or not set(criteria) <= set(manifest.criteria):
        raise CijieError(
            "The teacher must be a bert model that has the criteria {criteria}.",
            criteria=", ".join(criteria),
        )
    return manifest


def label(
    folder: Path, text: TrainingText, criteria: Sequence[str], limit: int, device: torch.device
) -> NDArray[np.float16]:
    """Model-labelled P(boundary) by criterion and unit, NaN past each corpus's first `limit`."""
    manifest = check_teacher(folder, criteria)
    key = hashlib.sha256(f"{manifest.checksum} {list(criteria)} {limit}".encode())
    for array in (text.symbols, text.ends_line, text.corpus):
        key.update(array.data)
    path = cache_folder() / f"model-labelled-{key.hexdigest()[:16]}.npy"
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            teacher = load_bert(folder, device, mixed_precision=True)
            with replacing(path) as draft:
                np.save(draft, _predict(teacher, text, criteria, limit))
    return np.asarray(np.load(path))


def _predict(
    teacher: NeuralModel, text: TrainingText, criteria: Sequence[str], limit: int
) -> NDArray[np.float16]:
    labels = np.full((len(criteria), len(text)), np.nan, dtype=np.float16)
    line_starts = np.append(0, np.flatnonzero(text.ends_line) + 1)
    no_words = np.zeros((0, 2), dtype=np.int64)
    for corpus, own in enumerate(criteria):
        first, end = text.corpus.searchsorted([corpus, corpus + 1])
        end = min(end, first + limit)
        marks = line_starts[line_starts.searchsorted([*range(first, end, _UNITS_AT_ONCE), end])]
        others = [name for name in criteria if name != own]
        for part in (slice(*pair) for pair in pairwise(np.unique(marks)) if others):
            at = np.arange(part.stop - part.start)
            ends_line = text.ends_line[part]
            units = Units("", "", at, at + 1, text.symbols[part], ends_line, text.script[part])
            cuts = text.certain_cut[part] | ends_line
            for name, gaps in teacher.predict(units, no_words, cuts, others).gaps.items():
                labels[criteria.index(name), part] = gaps
    return labels
