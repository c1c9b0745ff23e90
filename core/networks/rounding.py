"""Weights in 8 bits, as ONNX Runtime multiplies them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cijie.core.arrays import Bytes, Floats
from cijie.core.models.features import FULL

_HIGHEST_WEIGHT = 64  # AVX2 adds two products in 16 bits, which larger weights would overflow
_LEAST_SCALE = 1e-12  # for a column of zeros
_SCALE_BITS = 16  # so that its product with a byte is exact


class RoundedMatrices(NamedTuple):
    codes: NDArray[np.int8]  # by matrix, input and output
    scales: Floats  # by matrix and output, with an axis of 1 between


class RoundedTable(NamedTuple):
    codes: Bytes
    scale: np.float32
    zero: np.uint8

    def restored(self) -> Floats:
        return (self.codes.astype(np.float32) - self.zero) * self.scale


def round_matrices(matrices: Floats) -> RoundedMatrices:
    scales = (np.abs(matrices).max(axis=1, keepdims=True) / _HIGHEST_WEIGHT).clip(min=_LEAST_SCALE)
    return RoundedMatrices(np.rint(matrices / scales).astype(np.int8), scales)


def round_table(table: Floats) -> RoundedTable:
    """A restored table is rounded to itself, so a row that is not tuned cuts as before."""
    lowest, highest = table.min(initial=0), table.max(initial=0)
    fraction, exponent = np.frexp((highest - lowest) / FULL)
    scale = np.float32(np.ldexp(np.floor(fraction * 2**_SCALE_BITS), exponent - _SCALE_BITS))
    zero = np.rint(-lowest / scale)
    codes = (np.rint(table / scale) + zero).clip(0, FULL).astype(np.uint8)
    return RoundedTable(codes, scale, np.uint8(zero))
