import itertools
import threading

import pytest

from cijie.core.batching import overlapped


@pytest.mark.parametrize("size", [0, 1, 2, 7])
def test_overlapped_work_comes_back_in_order(size):
    assert list(overlapped(str, range(size))) == list(map(str, range(size)))


def test_two_items_are_at_work_together_and_few_are_read_ahead():
    both, source = threading.Barrier(2), itertools.count()

    def work(item):
        if item < 2:
            both.wait(timeout=60)
        return item

    assert next(overlapped(work, source)) == 0
    assert next(source) == 3


def test_a_failure_comes_at_its_place():
    results = overlapped(lambda divisor: 6 // divisor, [1, 2, 0, 3])
    assert [next(results), next(results)] == [6, 3]
    with pytest.raises(ZeroDivisionError):
        next(results)
