"""Runs an exported network in ONNX Runtime."""

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np

from cijie.core.arrays import Floats, Ints
from cijie.core.batching import batches_by_length
from cijie.core.models.model import NetworkInputs
from cijie.core.models.windows import Window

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

    A large network spreads each call over the cores. A small one runs a call on each core.
    """

    def __init__(self, path: Path, *, is_large: bool) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = usable_cores() if is_large else 1
        options.enable_mem_pattern = False  # it plans for shapes that never come again
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        self._input_names = [item.name for item in self._session.get_inputs()]
        self._is_large = is_large

    def __call__(
        self, inputs: NetworkInputs, windows: Sequence[Window]
    ) -> Iterable[tuple[Ints, Floats, Floats]]:
        starts, ends, _, _ = np.array(windows).T

        def run(numbers: Ints) -> tuple[Ints, Floats, Floats]:
            at = starts[numbers, None] + np.arange(ends[numbers[0]] - starts[numbers[0]])
            feed = {
                "symbols": inputs.symbols[at],
                "bigrams": inputs.bigrams.take(at, axis=0),
                "shared": inputs.shared.take(at, axis=0),
                "own": np.ascontiguousarray(inputs.own.take(at, axis=1).swapaxes(0, 1)),
                "rows": inputs.rows[None],
                "script": inputs.script[numbers],
            }
            gaps, guesses = self._session.run(None, {x: feed[x] for x in self._input_names})
            return numbers, gaps, guesses

        units = _UNITS_A_CALL // (len(inputs.rows) if self._is_large else 1)
        lengths = ends - starts
        equals = (np.flatnonzero(lengths == length) for length in np.unique(lengths)[::-1])
        batches = [part[at] for part in equals for at in batches_by_length(lengths[part], units)]
        if self._is_large or len(batches) == 1:
            return map(run, batches)
        return _pool(os.getpid()).map(run, batches)


@cache
def _pool(_process: int) -> ThreadPoolExecutor:
    """Keyed by process, because threads do not survive a fork."""
    return ThreadPoolExecutor(usable_cores(), thread_name_prefix="cijie-model")
