import random
import tracemalloc
from copy import deepcopy

import pytest

from cijie.core import spool
from cijie.core.comparison import analysis as analysing
from cijie.core.comparison.analysis import analyse
from cijie.core.comparison.parts import SpooledCorpus
from cijie.core.comparison.report import Selection, make_report
from cijie.core.comparison.table_names import ReportTable
from cijie.core.evidence.grading import GradingEngine
from cijie.core.formats.records import Record
from cijie.core.outside.added import AddedRows, NamedWords
from cijie.core.text.alignment import from_words

PHRASES = [
    "王 建华 见到 两 位 科学家",
    "他们 喜欢 青霜釉",
    "研究 生命 的 起源",
    "3 月 去 了 长江 流域",
    "12 月 的 青霜釉 瓷器",
    "一个 老师 说 得 很 清楚",
]


@pytest.fixture(scope="module")
def engine(lstm):
    return GradingEngine(lstm, ())


def records(count):
    choose = random.Random(0).sample
    cuts = [from_words(" ， ".join(choose(PHRASES, 2)).split()) for _ in range(count)]
    return [Record(cut.text, "gold.txt", n, segmentation=cut) for n, cut in enumerate(cuts, 1)]


@pytest.mark.parametrize(
    "selection", [Selection(), Selection("12"), Selection(top=2, sure_only=True, punctuation=True)]
)
def test_parts_give_the_report_of_the_whole(engine, monkeypatch, selection):
    monkeypatch.setattr(analysing, "_PART_CHARACTERS", 70)
    monkeypatch.setattr(analysing, "_PLACES", 7)
    text = records(40)
    added = AddedRows.of(["finest"], [NamedWords("short", text[:9] + text[10:])])

    whole, parted = (analyse(engine, text, added=added, in_parts=flag) for flag in (False, True))

    assert len(parted.corpus.parts) > 5
    assert whole.candidates
    assert whole.corpus.left_out
    first, second = (
        make_report(found, engine.provenance, list(ReportTable), selection).to_json()
        for found in (whole, parted)
    )
    assert first == second


def test_more_of_the_same_text_takes_no_more_memory(engine, monkeypatch):
    monkeypatch.setattr(spool, "_BYTES_IN_MEMORY", 1)
    text = records(500)
    part = analyse(engine, text).corpus

    def peak(times):
        tracemalloc.start()
        corpus = SpooledCorpus((deepcopy(part) for _ in range(times)), part.added, ())
        found = analysing.summarise(corpus, text * times, engine.model.lexicon)
        make_report(found, engine.provenance, list(ReportTable), Selection())
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(10) < 1.2 * peak(2)
