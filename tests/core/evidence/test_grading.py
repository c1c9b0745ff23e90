import csv
import io
import json
from dataclasses import replace

import conllu
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cijie import Segmenter
from cijie.core.engine import Engine
from cijie.core.evidence.grading import SURE, GradingEngine
from cijie.core.evidence.reasons import explain
from cijie.core.formats.records import Output, Record
from cijie.core.formats.writing import export
from cijie.core.models.grader import Grader
from cijie.core.text.grades import Grade

SENTENCES = [
    "司马南和博主们在1998年3月买了六张票。",
    "",
    "大家高高兴兴地去北京大学看了看两个科学家",
    " ",
    "我哋今日去咗邊度食飯",
    "见 https://example.org 😀",
]


def reasons(engine, text, criterion):
    rows, found, _ = explain(engine, engine.compare(text, criterion))
    row = rows[criterion]
    return dict(zip(row.words, zip(row.grades, found[criterion], strict=True), strict=True))


def reread(engine, criterion, spaced):
    """The grades of words that the model itself may not give, but is just as sure of."""
    words = spaced.split()
    forced = Segmenter(force=words).segment("".join(words), criterion)
    rows, found, _ = explain(engine, {criterion: forced})
    return dict(zip(words, zip(rows[criterion].grades, found[criterion], strict=True), strict=True))


@pytest.mark.parametrize(
    ("criterion", "words", "word", "construction"),
    [
        ("PKU", "司马南 发表 了 讲话", "司马南", "short-personal-name"),
        ("MSRA", "他 买 了 六 张 票", "六", "number-classifier"),
        ("MSRA", "他 买 了 六 张 票", "张", "number-classifier"),
        ("AS", "博主们 都 来 了", "博主们", "plural-men"),
    ],
)
def test_a_word_against_its_construction_is_contradicted_however_sure_the_model(
    lstm, criterion, words, word, construction
):
    grade, reason = reread(Engine(lstm), criterion, words)[word]
    assert (grade, reason.construction) == (Grade.CONTRADICTED, construction)


def test_a_word_against_its_own_counts_is_contradicted(lstm):
    grade, reason = reread(Engine(lstm), "CTB6", "他 有 两个 孩子")["两个"]
    counts = lstm.lexicon.evidence(["两个"], "CTB6")["两个"]
    assert grade is Grade.CONTRADICTED
    assert reason.text.startswith(f"CTB6 cuts 两个 apart in {counts.cut:,} of ")
    for part in ("委员", "会"):
        grade, reason = reread(Engine(lstm), "PKU", "委员 会 成立 了")[part]
        assert grade is Grade.CONTRADICTED
        assert reason.text.startswith("PKU has 委员会 as one word in ")


def test_divided_corpora_do_not_contradict_the_unknown_criterion(lstm):
    for words in ("他 有 一 个 孩子", "他 有 一个 孩子"):
        assert Grade.CONTRADICTED not in [g for g, _ in reread(Engine(lstm), "UNC", words).values()]


def test_a_convention_is_attested_with_its_count(lstm):
    grade, reason = reasons(Engine(lstm), "他有两个孩子。", "MSRA")["两个"]
    count = lstm.lexicon.evidence(["两个"], "MSRA")["两个"].whole
    assert grade is Grade.ATTESTED
    assert reason.text.startswith(f"MSRA has 两个 as a word {count:,} times.")


def test_a_new_word_that_follows_its_construction_is_likely(lstm):
    grade, reason = reasons(Engine(lstm), "记者王晓慧报道。", "MSRA")["王晓慧"]
    assert grade is Grade.LIKELY
    assert reason.text.startswith("MSRA never has 王晓慧 as a word. It treats")


def test_forced_words_and_addresses_are_ruled():
    segmenter = Segmenter(force="两个孩子", evidence=True)
    row = segmenter.segment("他有两个孩子，见https://example.org", "CTB6")
    grades = dict(zip(row.words, zip(row.grades, row.confidence, strict=True), strict=True))
    assert grades["两个孩子"] == grades["https://example.org"] == (Grade.RULED, 1)
    assert grades["他"][0] is Grade.ATTESTED
    assert grades["他"][1] < 1


def test_a_cut_that_an_entry_made_contradicts_nothing():
    row = Segmenter(force="委员|会", evidence=True).segment("委员会成立了", "PKU")
    assert row.words[:2] == ["委员", "会"]
    assert Grade.CONTRADICTED not in row.grades


def test_a_grade_depends_on_neither_the_batch_nor_the_other_rows(lstm):
    engine = GradingEngine(lstm)
    for text, rows in zip(SENTENCES, engine.batch(SENTENCES), strict=True):
        for name in ("PKU", "ZX", "UNC"):
            alone = engine.compare(text, name)[name]
            assert (alone.grades, alone.confidence) == (rows[name].grades, rows[name].confidence)
    assert engine.batch([]) == []


@settings(max_examples=40)
@given(st.text("们六张司马南一不看 \n\u200b\ufe0f😀a1.，|", max_size=24) | st.text(max_size=8))
def test_any_text_keeps_its_cuts_and_gets_a_grade_and_a_reason_for_each_word(lstm, text):
    plain = Engine(lstm).compare(text, "PKU")
    row = GradingEngine(lstm).compare(text, "PKU")["PKU"]
    assert row == plain["PKU"]
    assert len(row.grades) == len(explain(Engine(lstm), plain).reasons.get("PKU", ())) == len(row)
    for grade, confidence in zip(row.grades, row.confidence, strict=True):
        assert SURE <= confidence <= 1 if grade.is_sure else 0 <= confidence < 1


def with_grader(model, grader):
    twin = object.__new__(type(model))
    vars(twin).update(vars(model), manifest=replace(model.manifest, grader=grader))
    return twin


def test_a_slip_makes_an_attested_word_unsure_and_is_given_as_the_reason(lstm):
    slipping = replace(lstm.manifest.grader, slips={"PKU": {"他|有": [19, 20]}})
    found = reasons(Engine(with_grader(lstm, slipping)), "他有两个孩子。", "PKU")
    assert [found[word][0] for word in ("他", "有", "孩子")] == ["unsure", "unsure", "attested"]
    assert found["有"][1].text.endswith("this row's 他|有 was wrong 19 times in 20.")


def test_a_model_that_was_never_calibrated_is_taken_at_its_word(lstm):
    row = GradingEngine(with_grader(lstm, Grader())).compare("研究生命起源", "PKU")["PKU"]
    first, second = row.probabilities[:2].tolist()
    assert row.confidence[0] == pytest.approx((1 - first) * second, abs=0.001)


@pytest.mark.parametrize(
    ("text", "is_unlike"),
    [
        ("佢哋琴日喺屋企睇咗一齣好好笑嘅戲。", True),
        ("吾嘗終日而思矣，不如須臾之所學也。", True),
        ("昨天下午，市政府公布了新的交通管理办法。", False),
        ("這家餐廳的牛肉麵很好吃，我們下次再來。", False),
        ("Hello, world 2024", False),
        ("", False),
    ],
)
def test_cantonese_and_classical_chinese_are_unlike_the_training_text(lstm, text, is_unlike):
    assert explain(Engine(lstm), Engine(lstm).compare(text)).is_unfamiliar == is_unlike
    if is_unlike:
        rows = GradingEngine(lstm).compare(text).values()
        assert not any(Grade.LIKELY in row.grades for row in rows)


@pytest.mark.parametrize("output", [output for output in Output if output.holds_grades])
def test_every_export_that_can_hold_grades_does(lstm, output):
    engine, record = GradingEngine(lstm), Record("博主们来了", line=1)
    rows = engine.compare(record.text, ["AS", "PKU"])
    data = export(output, [(record, rows)], engine.provenance)
    wanted = [
        pair for row in rows.values() for pair in zip(row.grades, row.confidence, strict=True)
    ]
    assert [(grade, float(number)) for grade, number in _grades_in(output, data)] == wanted


def _grades_in(output, data):
    if output is Output.JSONL:
        line = json.loads(data)
        return [
            p
            for n in line["spans"]
            for p in zip(line["grades"][n], line["confidence"][n], strict=True)
        ]
    if output is Output.VERTICAL:
        return [line.split("\t")[1:] for line in data.decode().splitlines() if "\t" in line]
    if output.suffix == ".conllu":
        notes = [word["misc"] for sentence in conllu.parse(data.decode()) for word in sentence]
        return [(note["Grade"], note["Confidence"]) for note in notes]
    if output is Output.CSV:
        table = csv.reader(io.StringIO(data.decode("utf-8-sig")))
    else:
        table = openpyxl.load_workbook(io.BytesIO(data)).active.values
    line = dict(zip(*table, strict=True))
    columns = [(line[f"grades_{name}"], line[f"confidence_{name}"]) for name in ("AS", "PKU")]
    return [pair for a, b in columns for pair in zip(a.split(), b.split(), strict=True)]


def test_the_command_writes_jsonl_unless_told_and_refuses_a_format_without_room(cijie):
    line = json.loads(cijie("segment", "--evidence", "-c", "pku", stdin="他有两个孩子").stdout)
    row = Segmenter(evidence=True).segment("他有两个孩子", "PKU")
    assert (line["grades"], line["confidence"]) == ({"PKU": row.grades}, {"PKU": row.confidence})
    refusal = cijie("segment", "--evidence", "--format", "text", check=False)
    assert refusal.returncode
    assert "cannot hold the grades" in refusal.stderr


def test_a_line_is_graded_alike_beside_one_in_cantonese(lstm):
    line, engine = "来自格拉茨的施泰因迈尔教授访问了淮南市。", GradingEngine(lstm)
    alone = engine.compare(line, "CTB6")["CTB6"].grades
    beside = engine.compare(f"{line}\n佢哋喺度食紧嘢，你哋几时嚟㗎，冇嘢啦，咁样唔得嘅。", "CTB6")
    assert Grade.LIKELY in alone
    assert beside["CTB6"].grades[: len(alone)] == alone


def test_a_word_that_only_looks_like_a_construction_is_not_explained_by_it(lstm):
    found = reasons(Engine(lstm), "这两个零件很重。", "PKU")
    assert [found[word][1].construction for word in ("两", "零件")] == ["number-classifier", ""]
