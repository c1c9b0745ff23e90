import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cijie.core.dictionary.entry import Entry, Kind
from cijie.core.dictionary.matching import occurrences
from cijie.core.errors import CijieError
from cijie.db.database import open_database, scratch_database
from cijie.db.dictionaries.cache import DictionaryCache
from cijie.db.dictionaries.rows import VALUES_A_QUERY
from cijie.db.dictionaries.store import DictionaryStore

GLAZE = Entry("青霜釉", Kind.FORCE, frozenset({"PKU", "UD"}), "蓝\0色\ufdd0'%", 5, "n")


@pytest.fixture
def store(database):
    return DictionaryStore(database)


@pytest.fixture
def terms(store):
    return store.import_entries("terms", [GLAZE, Entry("茶盏")], "a.txt").change.dictionary_id


def everything(store):
    return [(stored, store.entries(stored.id)) for stored in store.all()]


def first_row(store, terms):
    return store.search(terms).entries[-1]


ACTIONS = {
    "create": lambda store, terms: store.create("other"),
    "copy": lambda store, terms: store.copy(terms, "other"),
    "rename": lambda store, terms: store.rename(terms, "术语"),
    "delete": lambda store, terms: store.delete(terms),
    "switch": lambda store, terms: store.switch(terms, on=False),
    "add": lambda store, terms: store.add(terms, Entry("好|吃", Kind.SPLIT)),
    "replace": lambda store, terms: store.add(terms, Entry("茶|盞", Kind.SPLIT)),
    "edit": lambda store, terms: store.edit(terms, first_row(store, terms), Entry("青釉")),
    "remove": lambda store, terms: store.remove(terms, [GLAZE]),
    "import": lambda store, terms: store.import_entries("terms", [Entry("窑"), GLAZE], "b").change,
}


def test_every_change_can_be_undone_redone_and_undone_again(store, terms):
    for name, action in ACTIONS.items():
        before = everything(store)
        change = action(store, terms)
        after = everything(store)
        assert after != before, name

        undoing = store.undo(change.id)
        assert everything(store) == before, name
        store.undo(undoing.id)
        assert everything(store) == after, name
        store.undo()
        assert everything(store) == before, name
    assert store.entries(terms) == [GLAZE, Entry("茶盏")]


def test_undoing_an_old_change_keeps_what_was_done_since(store, terms):
    imported, created = store.history()
    store.add(terms, Entry("入窑"))
    edited = store.edit(terms, first_row(store, terms), replace(GLAZE, note="checked"))

    store.undo(imported.id)
    assert store.entries(terms) == [replace(GLAZE, note="checked"), Entry("入窑")]

    store.remove(terms, [GLAZE])
    for overtaken in (edited, created):
        with pytest.raises(CijieError, match="later changes overtook it"):
            store.undo(overtaken.id)
    with pytest.raises(CijieError, match="undone already"):
        store.undo(imported.id)
    assert store.entries(terms) == [Entry("入窑")]


def test_a_long_import_skips_what_is_there_already(store, terms):
    words = [Entry(f"词{number}") for number in range(VALUES_A_QUERY)]
    change, held = store.import_entries("terms", [Entry("茶盞"), *words, words[0]], "long.txt")
    assert (change.added, held) == (len(words), {0, len(words) + 1})


def test_names_stay_distinct(store, terms):
    with pytest.raises(CijieError, match="already a dictionary called terms"):
        store.create(" Terms ")
    deleted = store.delete(terms)
    store.create("terms")
    with pytest.raises(CijieError, match="already a dictionary called"):
        store.undo(deleted.id)
    with pytest.raises(CijieError, match="has been deleted"):
        store.add(terms, Entry("窑"))
    with pytest.raises(CijieError, match=r"no stored dictionary 'term'\. Choose from terms"):
        store.named("term")


def test_adding_replaces_the_entry_for_the_same_string_and_criteria(store, terms):
    assert store.add(terms, Entry("茶盞")) is None
    store.add(terms, Entry("青霜釉", criteria=GLAZE.criteria))
    store.add(terms, Entry("青霜釉"))
    assert store.entries(terms) == [
        replace(GLAZE, kind=Kind.SUGGEST),
        Entry("茶盏"),
        Entry("青霜釉"),
    ]


def test_search_folds_pages_and_takes_wildcards_literally(store, terms):
    store.import_entries("terms", [Entry(f"茶盏{number}号") for number in range(5)])

    def found(query, **options):
        page = store.search(terms, query, **options)
        return [row.entry.text for row in page.entries], page.total

    assert found("茶盞", limit=2) == (["茶盏", "茶盏4号"], 6)
    assert found("茶盞", offset=4, limit=2) == (["茶盏1号", "茶盏0号"], 6)
    assert found("%") == found("\0色") == found("", kind=Kind.FORCE) == (["青霜釉"], 1)
    assert found("_") == ([], 0)


def test_two_edits_of_one_entry_are_merged_or_the_later_is_refused(store, terms):
    seen = first_row(store, terms)
    store.edit(terms, seen, replace(GLAZE, note="A"))
    store.edit(terms, seen, replace(GLAZE, kind=Kind.SUGGEST))
    with pytest.raises(CijieError, match="Someone else changed 青霜釉"):
        store.edit(terms, seen, replace(GLAZE, note="B"))
    with pytest.raises(CijieError, match="has 茶盞 already"):
        store.edit(terms, first_row(store, terms), Entry("茶盞"))
    assert store.entries(terms)[0] == replace(GLAZE, note="A", kind=Kind.SUGGEST)


def test_people_who_edit_at_once_lose_nothing_and_see_their_own_entries(store, database):
    cache = DictionaryCache(database)

    def work(person):
        for number in range(5):
            store.add(store.ensure("shared").id, Entry(f"{person}号{number}"))
            assert f"{person}号{number}" in cache.active()[0]

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, range(6)))

    (shared,) = store.all()
    assert shared.size == len(store.entries(shared.id)) == len(cache.active()[0]) == 30


def test_memory_catches_up_with_another_process_without_reloading(store, database, database_url):
    store.import_entries("large", [Entry(f"词{number}") for number in range(600)])
    cache = DictionaryCache(database)
    bulk = occurrences(cache.active(), "").packs[0]

    with closing(open_database(database_url)) as elsewhere:
        other = DictionaryStore(elsewhere)
        other.add(1, Entry("词7", Kind.FORCE))
        other.rename(1, "renamed")

    (current,) = cache.active()
    assert (current.name, current.entries_for("词7")) == ("renamed", [Entry("词7", Kind.FORCE)])
    assert occurrences([current], "").packs[0] is bulk
    assert cache.active()[0].version == current.version


ENTRIES = st.builds(Entry, st.sampled_from("甲乙丙"), st.sampled_from([Kind.SUGGEST, Kind.FORCE]))
STEPS = st.tuples(
    st.sampled_from(["add", "remove", "import", "edit", "undo", "undo", "look"]),
    ENTRIES,
    st.integers(0, 5),
)


@settings(max_examples=10, suppress_health_check=[HealthCheck.too_slow])
@given(st.lists(STEPS, min_size=15, max_size=25))
def test_any_history_keeps_entries_distinct_and_memory_true(steps):
    with closing(scratch_database()) as database:
        store, cache = DictionaryStore(database), DictionaryCache(database)
        terms = store.import_entries("terms", [Entry("丁")]).change.dictionary_id
        for action, entry, number in steps:
            try:
                if action == "import":
                    store.import_entries("terms", [entry, Entry("甲"), entry])
                elif action == "edit" and (listed := store.search(terms).entries):
                    store.edit(terms, listed[number % len(listed)], entry)
                elif action == "undo":
                    store.undo(store.history()[:-1][: number + 1][-1].id)
                elif action == "add":
                    store.add(terms, entry)
                elif action == "remove":
                    store.remove(terms, [entry])
                else:
                    cache.active()
            except CijieError:
                continue
        held = store.entries(terms)
        assert len(set(held)) == len(held) == store.named("terms").size
        assert sorted(cache.active()[0], key=repr) == sorted(held, key=repr)


KILLED_IMPORT = """
import os, sys
from cijie.core.dictionary.entry import Entry
from cijie.db.database import open_database
from cijie.db.dictionaries.store import DictionaryStore
from cijie.db.dictionary_history import Draft

finish = Draft.finish
Draft.finish = lambda draft: os._exit(9) if draft.added else finish(draft)
entries = [Entry(f"词{number}", note="长" * 500) for number in range(3000)]
DictionaryStore(open_database(sys.argv[1])).import_entries("new", entries, "a.txt")
"""


def test_a_process_that_dies_during_an_import_leaves_none_of_it(store, terms, database_url):
    before = everything(store), store.history()
    assert subprocess.run([sys.executable, "-c", KILLED_IMPORT, database_url]).returncode == 9
    assert (everything(store), store.history()) == before
    assert store.add(terms, Entry("窑")).added == 1


def test_the_limit_on_entries_refuses_a_whole_import(database):
    store = DictionaryStore(database, most_entries=2)
    with pytest.raises(CijieError, match="up to 2 entries, and this would make 3"):
        store.import_entries("new", [Entry(word) for word in "甲乙丙"])
    assert store.all() == []
