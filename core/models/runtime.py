"""Runs an exported network in ONNX Runtime."""

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np

from core.arrays import Floats
from core.criteria import UNC
from core.models.model import NetworkInputs
from core.models.windows import Window

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read at import

import onnxruntime


def usable_cores() -> int:
    if limit := os.environ.get("CIJIE_THREADS", "").strip():
        return max(int(limit), 1) if limit.isdecimal() else 1
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class OnnxRunner:
    """One unpadded window a call, so that a line's result cannot depend on its neighbours.

    Calls run side by side, one a core, which beats splitting such small products among cores.
    """

    def __init__(self, path: Path, rows: Sequence[str], *, one_row_a_call: bool) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it plans for shapes that never come again
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        self._input_names = [item.name for item in self._session.get_inputs()]
        self._one_row_a_call = one_row_a_call
        self._unc = rows.index(UNC)

    def __call__(
        self, inputs: NetworkInputs, windows: Sequence[Window]
    ) -> Iterable[tuple[Floats, Floats]]:
        rows = inputs.rows.tolist()
        step = 1 if self._one_row_a_call else len(rows)
        groups = [slice(first, first + step) for first in range(0, len(rows), step)]
        calls = [(number, group) for number in range(len(windows)) for group in groups]

        def run(number: int, group: slice) -> list[Floats]:
            span = slice(windows[number].start, windows[number].end)
            feed = {
                "symbols": inputs.symbols[None, span],
                "bigrams": inputs.bigrams[None, span],
                "shared": inputs.shared[None, span],
                "own": inputs.own[None, group, span],
                "rows": inputs.rows[None, group],
                "script": inputs.script[None, number],
            }
            return list(self._session.run(None, {name: feed[name] for name in self._input_names}))

        # Slow calls are queued one by one, so that cores stay level and other users get a turn.
        size = 1 if self._one_row_a_call else 32
        chunks = [calls[first : first + size] for first in range(0, len(calls), size)]
        spread = _pool(os.getpid()).map if len(chunks) > 1 else map
        outputs = list(chain.from_iterable(spread(lambda c: [run(*x) for x in c], chunks)))
        if len(groups) == 1:
            return [(gaps[0], resemblance[0]) for gaps, resemblance in outputs]
        unc = rows.index(self._unc) if self._unc in rows else 0
        by_window = (outputs[n : n + len(groups)] for n in range(0, len(outputs), len(groups)))
        return [(np.vstack([gaps[0] for gaps, _ in w]), w[unc][1][0]) for w in by_window]


@cache
def _pool(_process: int) -> ThreadPoolExecutor:
    """Keyed by process, because threads do not survive a fork."""
    return ThreadPoolExecutor(usable_cores(), thread_name_prefix="cijie-model")
