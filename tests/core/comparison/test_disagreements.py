from collections import Counter
from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cijie.core.comparison.corpus import SegmentedCorpus
from cijie.core.comparison.disagreements import Disagreement, Disagreements, Overlap, Variant
from cijie.core.comparison.statistics import agreement_matrix
from cijie.core.errors import CijieError
from cijie.core.scoring.counts import count
from cijie.core.text.segmentation import Segmentation


def described(disputes):
    return [disputes[number] for number in range(len(disputes))]


def test_a_dispute_has_its_variants_their_choosers_and_its_frequencies(make_corpus):
    corpus = make_corpus(
        A=["研究|生命|的|科学家", "科学家|说", "科学家|来", "科学家"],
        B=["研究生|命|的|科学|家", "科学|家|说", "科学家|来", "科学家"],
        C=["研究|生命|的|科学家", "科学家|说", "科学|家|来", "科学家"],
    )
    nested, crossing = described(Disagreements(corpus))
    assert nested == Disagreement(
        "科学家",
        Overlap.NESTED,
        frequency=3,
        undisputed=1,
        variants=(
            Variant("科学家", {"A": 3, "B": 1, "C": 2}, usual=("A", "C")),
            Variant("科学|家", {"B": 2, "C": 1}, usual=("B",)),
        ),
        example="科学家",
    )
    assert (crossing.string, crossing.kind) == ("研究生命", Overlap.CROSSING)


def test_a_pair_has_places_and_kinds_of_its_own(make_corpus):
    corpus = make_corpus(A=["一个|人"], B=["一|个|人"], C=["一|个人"])
    assert [(d.string, d.kind) for d in described(Disagreements(corpus))] == [
        ("一个人", "crossing")
    ]
    pair = described(Disagreements(corpus, ["B", "A"]))
    assert [(d.string, d.kind) for d in pair] == [("一个", "nested")]


def test_a_string_that_all_rows_cut_alike_counts_as_undisputed(make_corpus):
    corpus = make_corpus(A=["他|将|来", "将来", "将|来"], B=["他|将|来", "将|来", "将|来"])
    assert Disagreements(corpus)[0].undisputed == 2


def test_numbers_can_be_counted_as_one_unless_a_row_cuts_them(make_corpus):
    corpus = make_corpus(
        A=["3月", "１２月", "6.75月", "12月"], B=["3|月", "１２|月", "6.75|月", "1|2月"]
    )
    assert len(Disagreements(corpus)) == 4
    grouped = Disagreements(corpus, group_numbers=True)
    assert [(d.frequency, [v.reading for v in d.variants]) for d in described(grouped)] == [
        (3, ["#月", "#|月"]),
        (1, ["12月", "1|2月"]),
    ]
    assert [corpus.text[a:b] for a, b in grouped.spans(0)] == ["3月", "１２月", "6.75月"]


def test_a_search_finds_the_digits_that_grouping_hides(make_corpus):
    corpus = make_corpus(A=["3月", "5多", "２０多"], B=["3|月", "5|多", "２０|多"])
    grouped = Disagreements(corpus, group_numbers=True)
    found = [[grouped.strings[n] for n in grouped.select(s)] for s in ("0多", "0|多", "#多", "7多")]
    assert found == [["#多"], ["#多"], ["#多"], []]


def test_the_search_ignores_script_and_bars_and_combines_with_the_kind(make_corpus):
    disputes = Disagreements(make_corpus(A=["科學家|研究|生命"], B=["科學|家|研究生|命"]))
    assert disputes.select("学|家").tolist() == [0]
    assert disputes.select(kind=Overlap.CROSSING).tolist() == [1]
    assert disputes.select("学", Overlap.CROSSING).tolist() == []
    assert disputes.count_places(disputes.select()) == (1, 1)


def test_one_criterion_is_no_comparison(make_corpus):
    with pytest.raises(CijieError, match="two different"):
        Disagreements(make_corpus(A=["好"], B=["好"]), ["A", "A"])


@st.composite
def segmented_lines(draw):
    """Three rows of random cuts. A space may lie between words or, as if forced, inside one."""
    results = []
    for text in draw(st.lists(st.text("甲乙𠮷 ", max_size=8), min_size=1, max_size=5)):
        visible = [n for n, character in enumerate(text) if character != " "]
        rows = {}
        for name in "ABC":
            inner = [n for n in range(1, len(visible)) if draw(st.booleans())]
            edges = [0, *inner, len(visible)] if visible else []
            spans = [(visible[a], visible[b - 1] + 1) for a, b in pairwise(edges)]
            rows[name] = Segmentation(text, spans)
        results.append(rows)
    return results


def choices_by_definition(results):
    choices = Counter()
    for rows in results:
        agreed = set.intersection(*({end for _, end in row.spans} for row in rows.values()))
        for first, last in pairwise([0, *sorted(agreed)]):
            spans = {n: [s for s in row.spans if first <= s[0] < last] for n, row in rows.items()}
            if len(set(map(tuple, spans.values()))) > 1:
                words = sorted(span for own in spans.values() for span in own)
                crosses = any(a < c < b < d for (a, b), (c, d) in combinations(words, 2))
                text = rows["A"].text
                for name, own in spans.items():
                    reading = "|".join(text[a:b] for a, b in own)
                    choices[text[first:last].strip(), crosses, name, reading] += 1
    return choices


@given(segmented_lines())
def test_the_arrays_give_what_the_definitions_give(results):
    corpus = SegmentedCorpus.collect([rows["A"].text for rows in results], "ABC", results)
    assert [
        dict(zip("ABC", rows, strict=True)) for rows in zip(*map(corpus.row, "ABC"), strict=True)
    ] == results

    found = Counter()
    for dispute in described(Disagreements(corpus)):
        for variant in dispute.variants:
            for name, times in variant.counts.items():
                found[dispute.string, dispute.kind == "crossing", name, variant.reading] += times
    assert found == choices_by_definition(results)

    scored = count([rows["A"] for rows in results], [rows["C"] for rows in results])
    if scored.f1 is not None:
        assert agreement_matrix(corpus)[0, 2] == agreement_matrix(corpus)[2, 0] == scored.f1
