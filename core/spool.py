"""A sequence that may be too long for memory, and has to be read more than once."""

import pickle
import threading
import weakref
import zlib
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from tempfile import SpooledTemporaryFile
from typing import TypeVar, overload

T = TypeVar("T")

_BYTES_IN_MEMORY = 4_000_000


class Spool(Sequence[T]):
    """Holds one batch of its items at a time, and the others in a temporary file with no name.

    So it is quick to read in order. A single batch is never written.
    """

    def __init__(self, batches: Iterable[Sequence[T]]) -> None:
        self._file = SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._lock = threading.Lock()
        self._firsts, self._offsets = [0], [0]  # of each batch: among the items, and in the file
        self._held: tuple[int, Sequence[T]] = 0, ()
        for number, batch in enumerate(batches):
            if number == 1:
                self._write(self._held[1])
            if number:
                self._write(batch)
            self._held = number, batch
            self._firsts.append(len(self) + len(batch))

    def __len__(self) -> int:
        return self._firsts[-1]

    def __iter__(self) -> Iterator[T]:
        for number in range(len(self._firsts) - 1):
            yield from self._batch(number)

    @overload
    def __getitem__(self, index: int) -> T: ...

    @overload
    def __getitem__(self, index: slice) -> list[T]: ...

    def __getitem__(self, index: int | slice) -> T | list[T]:
        place = range(len(self))[index]
        if isinstance(place, range):
            return [self[one] for one in place]
        number = bisect_right(self._firsts, place) - 1
        return self._batch(number)[place - self._firsts[number]]

    def _write(self, batch: Sequence[T]) -> None:
        self._file.write(zlib.compress(pickle.dumps(batch), level=1))
        self._offsets.append(self._file.tell())

    def _batch(self, number: int) -> Sequence[T]:
        with self._lock:
            if self._held[0] != number:
                start, end = self._offsets[number : number + 2]
                self._file.seek(start)
                self._held = number, pickle.loads(zlib.decompress(self._file.read(end - start)))
            return self._held[1]
