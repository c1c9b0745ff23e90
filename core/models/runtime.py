"""Runs an exported network in ONNX Runtime."""

import os
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np

from core.arrays import Floats, Ints
from core.criteria import UNC
from core.models.model import NetworkInputs
from core.models.windows import Window

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read at import

import onnxruntime

_UNITS_A_CALL = 1500  # more would spill out of the processor's cache


def usable_cores() -> int:
    if limit := os.environ.get("CIJIE_THREADS", "").strip():
        return max(int(limit), 1) if limit.isdecimal() else 1
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class OnnxRunner:
    """Nothing is padded, so that a line's result cannot depend on its neighbours.

    Calls run side by side, one a core, which beats splitting such small products among cores.
    """

    def __init__(self, path: Path, rows: Sequence[str]) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it plans for shapes that never come again
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        shapes = {item.name: item.shape for item in self._session.get_inputs()}
        self._input_names = list(shapes)
        # The graph says what it can take at once: a fixed axis has the size 1.
        self._one_window = shapes["symbols"][0] == 1
        self._one_row = shapes["rows"][1] == 1
        self._unc = rows.index(UNC)

    def __call__(
        self, inputs: NetworkInputs, windows: Sequence[Window]
    ) -> Iterable[tuple[Ints, Floats, Floats]]:
        asked = inputs.rows.tolist()
        step = 1 if self._one_row else len(asked)
        row_groups = [slice(first, first + step) for first in range(0, len(asked), step)]
        guessing = (asked.index(self._unc) if self._unc in asked else 0) // step
        starts, ends, _, _ = np.array(windows).T

        def run(numbers: Ints, rows: slice) -> list[Floats]:
            at = starts[numbers, None] + np.arange(ends[numbers[0]] - starts[numbers[0]])
            feed = {
                "symbols": inputs.symbols[at],
                "bigrams": inputs.bigrams.take(at, axis=0),
                "shared": inputs.shared.take(at, axis=0),
                "own": np.ascontiguousarray(inputs.own[rows].take(at, axis=1).swapaxes(0, 1)),
                "rows": inputs.rows[None, rows],
                "script": inputs.script[numbers],
            }
            return list(self._session.run(None, {name: feed[name] for name in self._input_names}))

        batches = list(_equal_lengths(ends - starts, 1 if self._one_window else _UNITS_A_CALL))
        calls = list(product(batches, row_groups))
        spread = _pool(os.getpid(), self._session).map if len(calls) > 1 else map
        outputs = iter(spread(lambda call: run(*call), calls))
        for numbers in batches:
            passes = [next(outputs) for _ in row_groups]
            yield numbers, np.concatenate([gaps for gaps, _ in passes], 1), passes[guessing][1]


def _equal_lengths(lengths: Ints, units: int) -> Iterator[Ints]:
    """Indices of windows of one length, at most about `units` units at a time."""
    order = np.argsort(-lengths, kind="stable")
    for group in np.split(order, np.flatnonzero(np.diff(lengths[order])) + 1):
        size = max(units // int(lengths[group[0]]), 1)
        yield from (group[first : first + size] for first in range(0, len(group), size))


@cache
def _pool(_process: int, _session: object) -> ThreadPoolExecutor:
    """One for each process, as threads do not survive a fork, and for each model, so that a
    quick one never queues behind a slow one.
    """
    return ThreadPoolExecutor(usable_cores(), thread_name_prefix="cijie-model")
