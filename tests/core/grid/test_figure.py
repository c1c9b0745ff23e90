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
