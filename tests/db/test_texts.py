import pytest

from cijie.core.errors import CijieError
from cijie.core.formats.records import Record
from cijie.core.text.alignment import align
from cijie.db import texts
from cijie.db.database import open_database
from cijie.db.texts import TextStore

RECORDS = [
    Record("𠮷家 面馆\0开张", "调查'; --.xlsx", 3, {"编号": "007", "b": "=1+1", "a": "\0\n"}),
    Record("研究 生命", "gold.txt", 12, {}, align("研究 生命", ["研究", "生", "命"])),
]


@pytest.fixture
def store(database):
    return TextStore(database)


def test_everything_about_a_line_survives_a_restart(store, database_url):
    stored = store.add(" 问卷 ", RECORDS)
    assert (stored.name, stored.lines, stored.characters) == ("问卷", 2, 13)
    reopened = open_database(database_url)
    again = TextStore(reopened)
    assert again.all() == [stored]
    assert again.records(stored.id) == RECORDS
    assert list(again.records(stored.id)[0].columns) == ["编号", "b", "a"]
    assert again.lines(stored.id, limit=1) == [RECORDS[0].text]
    reopened.close()


def test_a_text_is_segmented_only_if_every_line_is(store):
    assert not store.add("mixed", RECORDS).is_segmented
    assert store.add("gold", RECORDS[1:]).is_segmented


def test_names_are_unique_and_can_be_changed(store):
    first, second = store.add("a", RECORDS), store.add("b", RECORDS)
    assert store.unused_name("a") == "a 2"
    for attempt in (lambda: store.add("a", RECORDS), lambda: store.rename(second.id, "a ")):
        with pytest.raises(CijieError, match="exists already"):
            attempt()
    with pytest.raises(CijieError, match="1 to 100"):
        store.rename(first.id, " ")
    store.rename(first.id, "a")
    store.rename(second.id, "c")
    assert [text.name for text in store.all()] == ["c", "a"]


def test_deleting_takes_one_text_and_its_identity_is_never_reused(store):
    kept, gone = store.add("kept", RECORDS), store.add("gone", RECORDS)
    store.delete(gone.id)
    with pytest.raises(CijieError, match="deleted"):
        store.records(gone.id)
    new = store.add("gone", RECORDS[:1])
    assert new.identity != gone.identity
    assert (store.records(kept.id), store.records(new.id)) == (RECORDS, RECORDS[:1])


def test_blank_and_oversized_texts_are_refused(store, monkeypatch):
    monkeypatch.setattr(texts, "MOST_CHARACTERS", 12)
    with pytest.raises(CijieError, match="no text"):
        store.add("blank", [Record(" ")])
    with pytest.raises(CijieError, match="13 characters"):
        store.add("long", RECORDS)
    assert store.all() == []
