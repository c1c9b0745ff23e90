"""Inputs of the kinds that break other segmenters. Each holds for both models in every row."""

import json
import re
from pathlib import Path

import pytest

from cijie.core.dictionary.entry import Entry, Kind
from cijie.core.dictionary.index import Dictionary
from cijie.core.dictionary.reading import load_dictionary
from cijie.core.engine import Engine
from cijie.core.steering.effects import measure_effect

CASES = [
    json.loads(line)
    for line in Path(__file__).with_name("cases.jsonl").read_text(encoding="utf-8").splitlines()
]


@pytest.fixture(params=["lstm", "bert"])
def model(request):
    return request.getfixturevalue(request.param)


def occurrences(text, string):
    found = [match.span() for match in re.finditer(re.escape(string), text)]
    assert found
    return found


@pytest.mark.filterwarnings("ignore:.*holds no Chinese")  # some lists are all Latin
@pytest.mark.parametrize("case", CASES, ids=[case["kind"] for case in CASES])
def test_case(model, case, tmp_path):
    dictionaries = []
    for kind in filter(case.get, (Kind.SUGGEST, Kind.FORCE)):
        path = tmp_path / f"{kind}.txt"
        path.write_text("\n".join(case[kind]), encoding="utf-8")
        dictionaries.append(load_dictionary(path, kind, model.criteria))
    text = case["text"]

    rows = Engine(model, dictionaries).compare(text)
    alike = Engine(model, dictionaries).compare(case["like"]) if "like" in case else {}

    assert len(rows) == 11
    for name, row in rows.items():
        edges = {offset for span in row.spans for offset in span}
        assert row.text == text
        assert "".join("".join(row.words).split()) == "".join(text.split())
        for word in case.get("words", []):
            assert set(occurrences(text, word)) <= set(row.spans), (name, word)
        for string in case.get("unbroken", []):
            for start, end in occurrences(text, string):
                assert edges.isdisjoint(range(start + 1, end)), (name, string)
        for cut in case.get("cuts", []):
            for start, _ in occurrences(text, cut.replace("|", "")):
                assert start + cut.index("|") in edges, (name, cut)
        assert set(row.words).isdisjoint(case.get("never", [])), name
        for string in case.get("apart", []):
            assert occurrences(text, string)
            assert not any(string in word for word in row.words), (name, string)
        for string in case.get("even", []):
            around = {at for mark in re.finditer(r"\D", string) for at in mark.span()}
            for start, end in occurrences(text, string):
                assert {e - start for e in edges if start < e < end} in (set(), around), name
        if alike:
            assert row.spans == alike[name].spans, name


def test_adding_an_entry_and_deleting_it_restores_the_result(model):
    text, entry, dictionary = "他们明天去学校。", Entry("天去", Kind.FORCE), Dictionary()
    engine = Engine(model, [dictionary])
    first = engine.compare(text)

    dictionary.add(entry)
    assert all("天去" in row.words for row in engine.compare(text).values())
    dictionary.remove(entry)

    assert engine.compare(text) == first


def test_an_entry_that_does_not_occur_changes_no_probability(model):
    text = "他们明天去学校。"
    absent = Dictionary([Entry("明天见"), Entry("校园", Kind.FORCE), Entry("去|年", Kind.SPLIT)])
    plain, steered = Engine(model).compare(text), Engine(model, [absent]).compare(text)
    for name, row in plain.items():
        assert steered[name].probabilities.tolist() == row.probabilities.tolist()


def test_a_suggestion_yields_to_context_and_a_forced_entry_does_not(model):
    text = "这个方案的确实用。"
    suggested = Engine(model, [Dictionary([Entry("确实")])])
    forced = Engine(model, [Dictionary([Entry("确实", Kind.FORCE)])])

    for name, row in suggested.compare(text).items():
        assert row.words[-3:] == ["的确", "实用", "。"], name
    assert all("确实" in row.words for row in forced.compare(text).values())

    for name in model.criteria:
        assert measure_effect(forced, [text], name).broken == {"的确": 1, "实用": 1}, name


def test_the_order_of_entries_never_matters(model):
    text = "校园艺术节很好吃。"
    entries = [Entry(word, Kind.FORCE) for word in ("校园", "园艺", "艺术", "好吃")]
    entries += [Entry("好|吃", Kind.SPLIT), Entry("艺术节"), Entry("节很")]
    forwards = Engine(model, [Dictionary(entries)]).compare(text)
    assert Engine(model, [Dictionary([e]) for e in reversed(entries)]).compare(text) == forwards


def test_an_entry_never_reaches_across_lines_of_a_batch(model):
    engine = Engine(model, [Dictionary([Entry("校园", Kind.FORCE), Entry("校 园", Kind.FORCE)])])
    lines = ["他在学校", "园里有花"]
    assert engine.batch(lines) == [Engine(model).compare(line) for line in lines]


def test_an_entry_for_some_criteria_leaves_the_other_rows_alone(model):
    text = "他们明天去学校。"
    dictionary = Dictionary([Entry("天去", Kind.FORCE, frozenset({"PKU", "UD"}))])
    plain, rows = Engine(model).compare(text), Engine(model, [dictionary]).compare(text)
    assert {name for name in rows if rows[name] != plain[name]} == {"PKU", "UD"}


def test_a_suggestion_longer_than_the_window_takes(model):
    word = "星环青霜釉茶盏烧制技艺"
    row = Engine(model, [Dictionary([Entry(word)])]).compare(f"他学会了{word}。", "UNC")["UNC"]
    assert word in row.words
