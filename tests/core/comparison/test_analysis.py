import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

from cijie.core.comparison import export
from cijie.core.comparison.analysis import analyse, estimate_seconds
from cijie.core.comparison.concordance import LONGEST_PASSAGE, concordance
from cijie.core.comparison.report import Selection, make_report
from cijie.core.engine import Engine
from cijie.core.errors import CijieError
from cijie.core.formats.provenance import Provenance
from cijie.core.formats.records import Output, Record
from cijie.core.formats.writing import export as export_directly
from cijie.core.rows import IMPORTED
from cijie.core.text.alignment import from_words

TABLES = ["disagreements", "agreement", "statistics", "words", "candidates", "concordance"]
MADE_BY = Provenance("lstm")


@pytest.fixture(scope="module")
def engine(lstm):
    return Engine(lstm)


def segmented(words, line=1):
    cut = from_words(words.split())
    return Record(cut.text, "gold.txt", line, {"id": "007"}, cut)


def test_awkward_lines_export_as_the_engine_cut_them(engine):
    cases = (Path(__file__).parents[1] / "cases.jsonl").read_text(encoding="utf-8").splitlines()
    lines = [json.loads(case)["text"] for case in cases] + ["", " \u0301好", "a|b #1", "\0好"]
    records = [Record(text, "cases", n) for n, text in enumerate(lines * 2, start=1)]
    analysis = analyse(engine, records)
    made = export.package(analysis.corpus, records, analysis.criteria, Output.JSONL, MADE_BY)
    direct = zip(records, engine.stream(record.text for record in records), strict=True)
    assert made == (export_directly(Output.JSONL, direct, MADE_BY), ".jsonl", [])
    report = json.loads(make_report(analysis, MADE_BY, TABLES, Selection()).to_json())
    assert report["lines"] == len(records)
    assert len(report["disagreements"]) > len(analysis.disagreements()) > 0


@pytest.mark.parametrize("text", ["好", "。", "hello", "好好好好好好好好好好好好好好"])
def test_a_text_with_little_to_report_still_has_every_table(engine, text):
    report = make_report(analyse(engine, [Record(text)]), MADE_BY, TABLES, Selection())
    assert list(report.tables) == TABLES
    assert len(report.tables["statistics"]) == len(engine.model.criteria)


def test_blank_text_is_refused(engine):
    with pytest.raises(CijieError, match="no text"):
        analyse(engine, [Record(" ")])


def test_imported_words_are_a_row_when_every_line_has_them(engine):
    records = [segmented("他 们在 学习 。")]
    analysis = analyse(engine, records)
    assert analysis.criteria == (*engine.model.criteria, IMPORTED)
    dispute = analysis.disagreements(["PKU", IMPORTED])[0]
    assert [variant.reading for variant in dispute.variants] == ["他们|在", "他|们在"]
    assert analyse(engine, records, ["pku", "as"]).criteria == ("PKU", "AS")
    assert IMPORTED not in analyse(engine, [*records, Record("你好")]).criteria


def test_imported_words_reach_the_export_even_from_a_mixed_text(engine):
    records = [Record("你好"), segmented("他 们在", line=9)]
    corpus = analyse(engine, records).corpus
    made = export.package(corpus, records, [IMPORTED], Output.CSV, MADE_BY)
    assert made.data.decode("utf-8-sig").splitlines() == [
        "source,line,text,[imported],id",
        "gold.txt,9,他们在,他 们在,007",
    ]


def test_a_large_export_is_zipped(engine, monkeypatch):
    monkeypatch.setattr(export, "LARGEST_UNZIPPED", 5)
    records = [Record("我们学习")]
    made = export.package(analyse(engine, records).corpus, records, ["PKU"], Output.TEXT, MADE_BY)
    assert made.suffix == ".zip"
    assert zipfile.ZipFile(io.BytesIO(made.data)).read("corpus.txt").decode() == "我们 学习\n"


def test_a_concordance_line_stays_in_its_line_and_a_long_one_gives_whole_sentences(engine):
    sentences = "今天的天气很好。" * 60
    records = [Record("前一行", "a.txt", 1), Record("我们学习", "b.txt", 7)]
    analysis = analyse(engine, [*records, Record(f"{sentences}我们学习。{sentences}")])
    starts = [analysis.corpus.text.index("我们"), analysis.corpus.text.rindex("我们")]
    short, long = concordance(analysis, np.array([[s, s + 4] for s in starts]), ["PKU", "MSRA"])
    assert (short.source, short.number, short.left, short.right) == ("b.txt", 7, "", "")
    assert (short.passage, short.readings) == ("我们学习", {"我们|学习": ("PKU", "MSRA")})
    assert len(long.passage) <= LONGEST_PASSAGE
    assert set(long.passage.split("。")) == {"今天的天气很好", "我们学习", ""}


def test_progress_only_rises_and_ends_at_the_total(engine):
    shares = []
    analyse(
        engine, [Record("我们学习")] * 5, report=lambda done, total: shares.append(done / total)
    )
    assert shares == sorted(shares)
    assert 0 < shares[0] < shares[-1] == 1


def test_the_estimate_reads_only_a_sample_and_scales_it_to_the_text(engine, monkeypatch):
    read = []
    monkeypatch.setattr(Engine, "batch", lambda _, texts, *__: [read.extend(texts)])
    monkeypatch.setattr(
        "cijie.core.comparison.analysis.perf_counter", lambda: len("".join(read)) / 100
    )
    assert estimate_seconds(engine, ["我们学习汉语"] * 5000) == pytest.approx(300)
    assert len(read) < 100
