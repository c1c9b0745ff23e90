from cijie.core.engine import Engine
from cijie.core.evidence.reasons import explain
from cijie.core.grid.figure import Mark, describe
from cijie.core.grid.view import Comparison, SteeredRows
from cijie.core.text.alignment import align

TEXT = "王小明来了"
WHOLE, PARTED = align(TEXT, ["王小明", "来", "了"]), align(TEXT, ["王", "小明", "来", "了"])


def unsteered(**rows):
    return SteeredRows(rows, rows)


def marked(figure):
    return [[TEXT[w.first : w.past] for w in row.words if w.marked] for row in figure.rows]


def test_words_are_marked_against_the_majority_or_the_reference():
    cuts = {"lstm": unsteered(AS=WHOLE, MSRA=WHOLE, PKU=PARTED)}
    figure = describe(Comparison(cuts))
    assert marked(figure) == [[], [], ["王", "小明"]]
    assert figure.disputes == {0: 1}
    assert figure.headline == "**2 different readings** · 1 disputed gap"
    figure = describe(Comparison(cuts, reference="PKU", fold=True))
    assert marked(figure) == [["王小明"], []]
    assert figure.legend[Mark.MARKED] == "not a word in PKU"


def test_two_models_are_marked_against_each_other_and_fold_where_they_agree():
    cuts = {"bert": unsteered(AS=WHOLE, PKU=PARTED), "lstm": unsteered(AS=WHOLE, PKU=WHOLE)}
    figure = describe(Comparison(cuts, fold=True))
    assert [(row.note, row.apart) for row in figure.rows] == [
        ("bert = lstm", False),
        ("bert", True),
        ("lstm", False),
    ]
    assert marked(figure) == [[], ["王", "小明"], ["王小明"]]
    assert figure.headline == "**The models differ** in 1 of 2 rows"


def explained(model, text):
    rows, *evidence = explain(Engine(model), Engine(model).compare(text))
    return {"lstm": SteeredRows(rows, rows, *evidence)}


def test_a_folded_row_has_the_worst_grade_of_its_members_with_that_members_reason(lstm):
    cuts = explained(lstm, "博主们都来了")
    apart, folded = (describe(Comparison(cuts, fold=fold)) for fold in (False, True))
    verdicts = {row.criteria[0]: [word.verdict for word in row.words] for row in apart.rows}
    assert len(folded.rows) < len(apart.rows)
    for row in folded.rows:
        for word, *members in zip(row.words, *map(verdicts.get, row.criteria), strict=True):
            assert word.verdict in members
            assert word.verdict.grade.code == max(member.grade.code for member in members)
    assert list(folded.legend) == [Mark.DISPUTED, Mark.MARKED, Mark.UNSURE, Mark.CONTRADICTED]


def test_an_unfamiliar_text_gets_a_warning_and_resembles_no_corpus(lstm):
    usual, cantonese = (
        describe(Comparison(explained(lstm, text)))
        for text in ("他们昨天在家里看了一部电影", "佢哋琴日喺屋企睇咗一齣戲")
    )
    assert (usual.warning, usual.rows[-1].note[0]) == ("", "≈")
    assert "unlike the training text of lstm" in cantonese.warning
    assert cantonese.rows[-1].note == ""
