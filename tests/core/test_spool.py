import os
import weakref

import pytest

from cijie.core.spool import Spool


@pytest.mark.parametrize("batches", [[], [[]], [[1, 2]], [[1, 2], [], [3], [4, 5, 6]]])
def test_it_is_the_sequence_of_its_batches_items(batches):
    spool, items = Spool(iter(batches)), [item for batch in batches for item in batch]

    assert list(zip(spool, spool, strict=True)) == list(zip(items, items, strict=True))
    assert [spool[-n] for n in range(1, len(spool) + 1)] == items[::-1]
    assert spool[1:4] == items[1:4]
    with pytest.raises(IndexError):
        spool[len(items)]


def test_only_one_batch_stays_in_memory():
    alive = weakref.WeakValueDictionary()

    def batches():
        for number in range(6):
            alive[number] = item = {number, os.urandom(1_000_000)}
            yield [item]

    spool = Spool(batches())

    assert list(alive) == [5]
    assert [number in item for number, item in enumerate(spool)] == [True] * 6
