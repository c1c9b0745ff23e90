from cijie.core.text.alignment import align
from cijie.webapp.views.compare.rows import Comparison, SteeredRows, grid_content, headline
from cijie.webapp.views.compare.settings import Settings

TEXT = "王小明来了"
WHOLE, PARTED = align(TEXT, ["王小明", "来", "了"]), align(TEXT, ["王", "小明", "来", "了"])


def unsteered(**rows):
    return SteeredRows(rows, rows)


def marked(row):
    return [TEXT[word["first"] : word["past"]] for word in row["words"] if word["marked"]]


def test_words_are_marked_against_the_majority_or_the_reference(lstm):
    cuts = {"lstm": unsteered(AS=WHOLE, MSRA=WHOLE, PKU=PARTED)}
    content = grid_content(Comparison(cuts), lstm.lexicon)
    assert list(map(marked, content["rows"])) == [[], [], ["王", "小明"]]
    assert content["disputes"] == {0: 1}
    content = grid_content(Comparison(cuts, reference="PKU", fold=True), lstm.lexicon)
    assert list(map(marked, content["rows"])) == [["王小明"], []]
    assert headline(Comparison(cuts)) == "**2 different readings** · 1 disputed gap"


def test_two_models_are_marked_against_each_other_and_fold_where_they_agree(lstm):
    cuts = {"bert": unsteered(AS=WHOLE, PKU=PARTED), "lstm": unsteered(AS=WHOLE, PKU=WHOLE)}
    rows = grid_content(Comparison(cuts, fold=True), lstm.lexicon)["rows"]
    assert [row["note"] for row in rows] == ["bert = lstm", "bert", "lstm"]
    assert list(map(marked, rows)) == [[], ["王", "小明"], ["王小明"]]
    assert headline(Comparison(cuts)) == "**The models differ** in 1 of 2 rows"


def test_a_users_own_criterion_is_a_row_with_no_corpus_counts(lstm):
    cuts = {"lstm": SteeredRows({"Mine": WHOLE, "PKU": PARTED}, {"Mine": PARTED, "PKU": PARTED})}
    content = grid_content(Comparison(cuts), lstm.lexicon)
    assert list(content["evidence"]) == ["PKU"]
    assert [word["before"] for word in content["rows"][0]["words"]] == ["王 小明", "", ""]


def test_settings_come_back_from_their_url():
    for settings in (Settings(), Settings(""), Settings("a&b", ("PKU", "UD"), "UD", True, "lstm")):
        assert Settings.from_query(settings.to_query()) == settings
