"""Short names for the array types that the engine passes around."""

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
Reals = NDArray[np.float64]
Symbols = NDArray[np.uint32]
Hashes = NDArray[np.uint64]


def code_points(text: str) -> Symbols:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype="<u4")


def text_of(codes: Symbols) -> str:
    return codes.astype("<u4", copy=False).tobytes().decode("utf-32-le", "surrogatepass")


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """`range(start, start + length)` for each pair, concatenated."""
    shifts = (starts - (lengths.cumsum() - lengths)).repeat(lengths)
    return np.asarray(shifts + np.arange(len(shifts)))


def covered(starts: Ints, ends: Ints, size: int) -> Bools:
    """Which places lie in any of the ranges, in memory that their overlaps do not add to."""
    steps = np.bincount(starts, minlength=size + 1) - np.bincount(ends, minlength=size + 1)
    return np.cumsum(steps[:size]) > 0
