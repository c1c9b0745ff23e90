from cijie.core.annotation.consistency import (
    apply_reading,
    find_inconsistencies,
    repeated_corrections,
)
from cijie.core.annotation.work import SentenceStatus
from cijie.core.dictionary.entry import Entry, Kind


def test_only_the_shortest_string_that_differs_is_found(annotate):
    work = annotate("这 是 一个 人", "那 是 一 个 人", "一个 目的 确实 好", "的确 好")
    (found,) = find_inconsistencies(work)
    assert found.string == "一个"
    counts = [(found.words(cuts), len(places)) for cuts, places in found.readings.items()]
    assert counts == [(("一个",), 2), (("一", "个"), 1)]


def test_crossing_cuts_are_found_and_unfinished_sentences_are_not_read(annotate):
    sentences = ("研究 生命", "研究生 命")
    assert [item.string for item in find_inconsistencies(annotate(*sentences))] == ["研究生命"]
    assert not find_inconsistencies(annotate(*sentences, status=SentenceStatus.DRAFT))


def test_a_reading_is_applied_to_every_occurrence_and_nothing_else(annotate):
    (found,) = find_inconsistencies(annotate("一个 人", "一 个 又 一 个", "统一 个人"))
    (changed,) = apply_reading((), found.others(()))
    assert (changed.line, str(changed.segmentation)) == (2, "一个 又 一个")
    assert changed.status is SentenceStatus.CHANGED


def test_overlapping_occurrences_do_not_fuse(annotate):
    (found,) = find_inconsistencies(annotate("哈哈", "哈 哈 哈"))
    (changed,) = apply_reading((), found.others(()))
    assert str(changed.segmentation) == "哈哈 哈"


def test_corrections_made_twice_become_entries(annotate):
    work = annotate(
        "星环 协议 来了 > 星环协议 来 了",
        "星环 协议 也 来了 > 星环协议 也 来 了",
        "用 星 环协议 > 用 星环协议",
        "乒乓 球 > 乒乓球",
    )
    assert repeated_corrections(work) == [(Entry("星环协议"), 3), (Entry("来|了", Kind.SPLIT), 2)]
