import io
import json

import numpy as np

from cijie.core.comparison.analysis import analyse
from cijie.core.comparison.corpus import SegmentedCorpus
from cijie.core.comparison.disagreements import Disagreements, Overlap
from cijie.core.comparison.export import package
from cijie.core.comparison.report import Selection, make_report
from cijie.core.evidence.grading import GradingEngine
from cijie.core.formats.records import Output, Record
from cijie.core.text.alignment import align
from cijie.core.text.grades import Grade, Grading

SIGNS = {"?": (Grade.UNSURE, 0.5), "*": (Grade.CONTRADICTED, 0.2)}
LINES = ["他有两个孩子。", "", "博主们买了 两个", "他们有两个问题"]


def graded(line):
    """`研究|?生命`: a word is attested unless it has a sign."""
    words = line.split("|")
    grades, confidence = zip(*(SIGNS.get(w[0], (Grade.ATTESTED, 0.99)) for w in words), strict=True)
    bare = [word.lstrip("?*") for word in words]
    grading = Grading(np.array([grade.code for grade in grades]), np.array(confidence))
    return align("".join(bare), bare).graded(grading)


def corpus_of(**rows):
    lines = zip(*rows.values(), strict=True)
    results = [dict(zip(rows, map(graded, line), strict=True)) for line in lines]
    return SegmentedCorpus.collect([line["A"].text for line in results], list(rows), results)


CORPUS = corpus_of(
    A=["两个|博主们", "研究|生命", "两个"],
    B=["两|个|*博主|们", "研究生命", "两|?个"],
    C=["两个|博主们", "?研究生|命", "两|个"],
)


def test_a_variant_has_the_grade_and_the_confidence_of_its_worst_word():
    whole, parted = Disagreements(CORPUS, "AB")[0].variants
    assert (whole.grades, whole.confidence) == ({"A": Grade.ATTESTED}, {"A": 0.99})
    assert (parted.grades, parted.confidence) == ({"B": Grade.UNSURE}, {"B": 0.745})


def test_only_sure_rows_have_a_say_when_the_unsure_are_hidden():
    every, sure = Disagreements(CORPUS), Disagreements(CORPUS, sure_only=True)
    assert (every.strings, sure.strings) == (["两个", "博主们", "研究生命"], ["两个", "研究生命"])
    assert (every[2].kind, sure[1].kind) == (Overlap.CROSSING, Overlap.NESTED)
    assert [one.counts for one in sure[0].variants] == [{"A": 2, "C": 1}, {"B": 1, "C": 1}]
    assert [one.usual for one in sure[1].variants] == [("A",), ("B",)]


def test_the_tables_set_grades_and_the_corpus_counts_beside_the_models_counts(lstm):
    engine = GradingEngine(lstm)
    analysis = analyse(engine, list(map(Record, LINES)), ["PKU", "MSRA"])
    report = make_report(analysis, engine.provenance, ["disagreements", "words"], Selection("两个"))
    tables = json.loads(report.to_json())
    line = next(line for line in tables["disagreements"] if line["variant"] == "两|个")
    counts = lstm.lexicon.evidence(["两个"], "PKU")["两个"]
    assert (line["corpus_whole_PKU"], line["corpus_cut_PKU"]) == (counts.whole, counts.cut)
    assert (line["count_PKU"], line["grade_PKU"], line["grade_MSRA"]) == (3, "attested", None)
    (word,) = tables["words"]
    assert (word["grade_MSRA"], word["grade_PKU"], word["confidence_PKU"]) == (
        "attested",
        None,
        None,
    )
    assert word["confidence_MSRA"] > 0.9


def test_an_analysis_exports_the_grades_that_the_engine_gave(lstm):
    engine, records = GradingEngine(lstm), list(map(Record, LINES))
    corpus = analyse(engine, records, ["AS", "PKU"]).corpus
    made = package(corpus, records, ["AS"], Output.JSONL, engine.provenance, with_grades=True)
    found = [
        (x["grades"]["AS"], x["confidence"]["AS"]) for x in map(json.loads, io.BytesIO(made.data))
    ]
    assert found == [(x["AS"].grades, x["AS"].confidence) for x in engine.batch(LINES, "AS")]
    assert b"grades" not in package(corpus, records, ["AS"], Output.JSONL, engine.provenance).data
