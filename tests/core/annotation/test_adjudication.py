from cijie.core.annotation.adjudication import Ruling, adjudicate
from cijie.core.annotation.work import SentenceStatus


def gold(result):
    return {line: str(sentence) for line, sentence in result.gold.items()}


def test_a_sentence_is_gold_once_all_its_disputes_are_ruled_on(annotate):
    work = {
        "A": annotate("研究 生命 的 起源", "你好", "再见"),
        "B": annotate("研究生 命 的 起 源", "你好"),
    }
    result = adjudicate(work, {})
    first, second = result.disputes
    assert first.readings == {(2,): ["A"], (3,): ["B"]}
    assert (gold(result), result.waiting) == ({2: "你好"}, 1)
    assert 1 not in adjudicate(work, {first.key: Ruling((2,), frozenset("AB"))}).gold
    ruled = adjudicate(
        work, {first.key: Ruling((2, 3), frozenset("AB")), second.key: Ruling((), frozenset("AB"))}
    )
    assert gold(ruled) == {1: "研究 生 命 的 起源", 2: "你好"}


def test_a_ruling_lapses_when_a_new_reading_appears(annotate):
    work = {"A": annotate("乒乓 球拍"), "B": annotate("乒乓球 拍")}
    rulings = {adjudicate(work, {}).disputes[0].key: Ruling((2,), frozenset("AB"))}
    assert adjudicate(work | {"C": annotate("乒乓 球拍")}, rulings).gold
    assert not adjudicate(work | {"C": annotate("乒乓球拍")}, rulings).gold


def test_one_annotator_makes_gold_alone_of_what_she_is_sure_of(annotate):
    assert gold(adjudicate({"A": annotate("你 好")}, {})) == {1: "你 好"}
    assert not adjudicate({"A": annotate("你 好", status=SentenceStatus.UNSURE)}, {}).gold
