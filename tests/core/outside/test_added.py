import pytest

from cijie.core.comparison.beside import put_beside
from cijie.core.errors import CijieError
from cijie.core.formats.records import Record
from cijie.core.outside import peers
from cijie.core.outside.added import AddedRows, NamedWords
from cijie.core.text.alignment import from_words

STANDARDS = {
    "PKU": from_words(["林", "小雨", "来", "了"]),
    "MSRA": from_words(["林小雨", "来", "了"]),
    "Mine": from_words(["林小雨", "来", "了"]),
    "UNC": from_words(["林小雨", "来了"]),
}


def pasted(name, words="林小雨/来了"):
    return NamedWords(name, [Record(words, name, 1)])


def test_an_added_row_names_the_standards_that_it_is_closest_to():
    beside = put_beside(STANDARDS, AddedRows.of(["FINEST"], [pasted("LLM")]))
    assert {name: str(row) for name, row in beside.rows.items()} == {
        "LLM": "林小雨 来了",
        "[finest]": "林 小雨 来 了",
    }
    assert beside.closest == {"LLM": (["MSRA", "Mine"], 0.4)}
    assert beside.notes == {"LLM": "≈ MSRA, Mine", "[finest]": ""}


@pytest.mark.parametrize("name", ["zx", "mine", "all", "llm", "[finest]", "a,b", " "])
def test_a_name_that_would_be_taken_for_another_is_refused(name):
    with pytest.raises(CijieError, match=r"name|called"):
        put_beside(STANDARDS, AddedRows.of([], [pasted("LLM"), pasted(name)]))


@pytest.mark.parametrize("name", peers.PEERS)
def test_a_peer_cuts_any_text_without_changing_it_or_printing(name, capfd):
    pytest.importorskip(peers.PEERS[name].package)
    lines = ["我们喜欢语言", " 《三 体》a b\u3000𠮷👨‍👩‍👧\x00 ３.５％\t", " ", ""]
    rows = [row[name] for row in peers.peer_row(name).cut(lines)]
    assert rows[0].words == ["我们", "喜欢", "语言"]
    assert [row.text for row in rows] == lines
    assert capfd.readouterr().out == ""


def test_a_peer_that_is_not_installed_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(peers.Icu, "package", "no_such_package")
    with pytest.raises(CijieError, match="pip install no_such_package"):
        peers.peer_row("ICU")
