from cijie.core.grid.figure import describe
from cijie.core.grid.view import Comparison, SteeredRows
from cijie.core.text.alignment import from_words
from cijie.webapp.views.compare.rows import grid_content
from cijie.webapp.views.compare.settings import Settings


def test_a_users_own_criterion_is_a_row_with_no_corpus_counts(lstm):
    whole, parted = from_words(["王小明", "来", "了"]), from_words(["王", "小明", "来", "了"])
    cuts = {"lstm": SteeredRows({"Mine": whole, "PKU": parted}, {"Mine": parted, "PKU": parted})}
    content = grid_content(describe(Comparison(cuts)), [lstm.lexicon])
    assert list(content["evidence"]) == ["PKU"]
    assert [word["before"] for word in content["rows"][0]["words"]] == ["王 小明", "", ""]


def test_settings_come_back_from_their_url():
    for settings in (Settings(), Settings(""), Settings("a&b", ("PKU", "UD"), "UD", True, "lstm")):
        assert Settings.from_query(settings.to_query()) == settings
