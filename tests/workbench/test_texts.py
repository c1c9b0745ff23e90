import pytest

from cijie.core.errors import CijieError
from cijie.core.formats.records import Record
from cijie.core.names import unused_name
from cijie.core.text.alignment import align
from cijie.workbench import texts
from cijie.workbench.workspace import open_workspace

RECORDS = [
    Record("𠮷家 面馆\0开张", "调查'; --.xlsx", 3, {"编号": "007", "b": "=1+1", "a": "\0\n"}),
    Record("研究 生命", "gold.txt", 12, {}, align("研究 生命", ["研究", "生", "命"])),
]


def test_everything_about_a_line_survives_a_restart(workspace, database_url):
    stored = texts.add(workspace, " 问卷 ", RECORDS)
    assert (stored.name, stored.lines, stored.characters) == ("问卷", 2, 13)
    with open_workspace(database_url) as again:
        assert texts.listed(again) == [stored]
        assert texts.records(again, stored) == RECORDS
        assert list(texts.records(again, stored)[0].columns) == ["编号", "b", "a"]
        assert texts.lines(again, stored) == [record.text for record in RECORDS]


def test_a_text_is_segmented_only_if_every_line_is(workspace):
    assert not texts.add(workspace, "mixed", RECORDS).is_segmented
    assert texts.add(workspace, "gold", RECORDS[1:]).is_segmented


def test_names_are_unique_and_can_be_changed(workspace):
    first, second = texts.add(workspace, "a", RECORDS), texts.add(workspace, "b", RECORDS)
    assert unused_name("a", "ab") == "a 2"
    for attempt in (
        lambda: texts.add(workspace, "a", RECORDS),
        lambda: texts.rename(workspace, second, "a "),
    ):
        with pytest.raises(CijieError, match="exists already"):
            attempt()
    with pytest.raises(CijieError, match="1 to 100"):
        texts.rename(workspace, first, " ")
    texts.rename(workspace, first, "a")
    texts.rename(workspace, second, "c")
    assert [text.name for text in texts.listed(workspace)] == ["c", "a"]


def test_deleting_takes_one_text_and_its_identity_is_never_reused(workspace):
    kept, gone = texts.add(workspace, "kept", RECORDS), texts.add(workspace, "gone", RECORDS)
    texts.delete(workspace, gone)
    with pytest.raises(CijieError, match="deleted"):
        texts.records(workspace, gone)
    new = texts.add(workspace, "gone", RECORDS[:1])
    assert new.identity != gone.identity
    assert (texts.records(workspace, kept), texts.records(workspace, new)) == (RECORDS, RECORDS[:1])


def test_blank_and_oversized_texts_are_refused(workspace, monkeypatch):
    monkeypatch.setattr(texts, "MOST_CHARACTERS", 12)
    with pytest.raises(CijieError, match="no text"):
        texts.add(workspace, "blank", [Record(" ")])
    with pytest.raises(CijieError, match="13 characters"):
        texts.add(workspace, "long", RECORDS)
    assert texts.listed(workspace) == []
