"""Runs an exported network in ONNX Runtime."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from cijie.core.arrays import Floats, Ints
from cijie.core.batching import batches, batches_by_length
from cijie.core.cores import is_modest, usable_cores
from cijie.core.models.manifest import HEADS, NETWORK
from cijie.core.models.mixture import Mixture
from cijie.core.models.runners import NetworkInputs, WholeRunner, needed_rows
from cijie.core.models.windows import Windows

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read at import

import onnxruntime

T = TypeVar("T")

_UNITS_A_CALL = 1500  # more would spill out of the processor's cache
_TRUNK_UNITS_A_CALL = 2 * _UNITS_A_CALL  # most of its values are bytes
_ROWS_A_CALL = 4  # of the heads, likewise
_LEAST_WEIGHT = 24  # of a window, in units: however short, it takes a copy of its heads' weights


class _Session:
    def __init__(self, path: Path, threads: int = 1) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.enable_mem_pattern = False  # it plans for shapes that never come again
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        self._input_names = [item.name for item in self._session.get_inputs()]

    def run(self, **inputs: Any) -> list[Floats]:
        """A network takes only the inputs that its shape has a use for."""
        return list(self._session.run(None, {name: inputs[name] for name in self._input_names}))


class SplitRunner:
    """Runs an `lstm`'s trunk once, and then only the heads that each window needs.

    Windows of like length share a call. Neither they nor the padding change each other's results.
    """

    def __init__(self, folder: Path, corpora: int) -> None:
        self._corpora = corpora
        self._trunk, self._heads = _Session(folder / NETWORK), _Session(folder / HEADS)

    def __call__(
        self, inputs: NetworkInputs, windows: Windows, asked: Ints, mixture: Mixture | None
    ) -> tuple[Floats, Floats]:
        gaps = np.zeros(inputs.own.shape[:2], dtype=np.float32)
        guesses = np.zeros((len(windows), self._corpora), dtype=np.float32)

        def run(numbers: Ints) -> None:
            batch = windows[numbers]
            width = batch.lengths.max() + 1  # so that every last gap looks at padding
            at = batch.padded(width)
            states, guessed, hint = self._trunk.run(
                symbols=inputs.symbols[at],
                bigrams=inputs.bigrams.take(at, axis=0),
                shared=inputs.shared.take(at, axis=0),
                script=inputs.script[numbers],
                lengths=batch.lengths,
            )
            needed = np.argwhere(needed_rows(guessed, len(gaps), asked, mixture))
            for first in range(0, len(needed), step := _ROWS_A_CALL * len(batch)):
                readers, rows = needed[first : first + step].T
                pairs = batch[readers]
                (found,) = self._heads.run(
                    states=states,
                    hint=hint,
                    windows=readers,
                    rows=inputs.rows[rows],
                    own=pairs.laid_out(inputs.own, rows, width),
                )
                pairs.keep(found, gaps, rows)
            guesses[numbers] = guessed

        weights = np.maximum(windows.lengths, _LEAST_WEIGHT)
        _on_all_cores(run, list(batches_by_length(weights, _TRUNK_UNITS_A_CALL)))
        return gaps, guesses


class OnnxRunner(WholeRunner):
    """Nothing is padded, so that a line's result cannot depend on its neighbours.

    A large network spreads each call over the cores. A small one runs a call on each core.
    """

    def __init__(self, path: Path, *, is_large: bool) -> None:
        self._session = _Session(path, usable_cores() if is_large else 1)
        self._is_large = is_large

    def read(
        self, inputs: NetworkInputs, windows: Windows
    ) -> Iterable[tuple[Ints, Floats, Floats]]:
        def run(numbers: Ints) -> tuple[Ints, Floats, Floats]:
            batch = windows[numbers]
            at = batch.padded(batch.lengths[0])
            gaps, guesses = self._session.run(
                symbols=inputs.symbols[at],
                bigrams=inputs.bigrams.take(at, axis=0),
                shared=inputs.shared.take(at, axis=0),
                own=np.ascontiguousarray(inputs.own.take(at, axis=1).swapaxes(0, 1)),
                rows=inputs.rows[None],
                script=inputs.script[numbers],
            )
            return numbers, gaps, guesses

        units = _UNITS_A_CALL // (len(inputs.rows) if self._is_large else 1)
        calls = _plan_calls(windows.lengths.tolist(), units)
        return map(run, calls) if self._is_large else _on_all_cores(run, calls)


def _plan_calls(widths: Sequence[int], units: int) -> list[Ints]:
    """The numbers of the windows in each call, which have one width. The widest come first."""
    by_width = defaultdict(list)
    for number, width in enumerate(widths):
        by_width[width].append(number)
    return [
        np.array(numbers)
        for width in sorted(by_width, reverse=True)
        for numbers in batches(by_width[width], max(units // width, 1))
    ]


def _on_all_cores(run: Callable[[Ints], T], calls: Sequence[Ints]) -> list[T]:
    spread = map if len(calls) == 1 or is_modest() else _pool(os.getpid()).map
    return list(spread(run, calls))


@cache
def _pool(_process: int) -> ThreadPoolExecutor:
    """Keyed by process, because threads do not survive a fork."""
    return ThreadPoolExecutor(usable_cores(), thread_name_prefix="cijie-model")
