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
from cijie.db.database import scratch_database
from cijie.db.dictionaries.rows import VALUES_A_QUERY
from cijie.workbench import dictionaries, entries
from cijie.workbench.workspace import Person, Storage, Workspace, open_workspace

GLAZE = Entry("青霜釉", Kind.FORCE, frozenset({"PKU", "UD"}), "蓝\0色\ufdd0'%", 5, "n")


@pytest.fixture
def terms(workspace):
    return entries.import_entries(
        workspace, "terms", [GLAZE, Entry("茶盏")], "a.txt"
    ).change.dictionary_id


def seen(workspace, number):
    return next(stored for stored in dictionaries.listed(workspace) if stored.id == number)


def add(workspace, number, entry):
    return entries.add(workspace, seen(workspace, number), [entry])[0]


def everything(workspace):
    return [
        (stored, entries.listed(workspace, stored.id)) for stored in dictionaries.listed(workspace)
    ]


def first_row(workspace, terms):
    return entries.search(workspace, terms).entries[-1]


ACTIONS = {
    "create": lambda workspace, terms: dictionaries.create(workspace, "other"),
    "copy": lambda workspace, terms: dictionaries.copy(workspace, terms, "other"),
    "rename": lambda workspace, terms: dictionaries.rename(
        workspace, seen(workspace, terms), "术语"
    ),
    "delete": lambda workspace, terms: dictionaries.delete(workspace, seen(workspace, terms)),
    "switch": lambda workspace, terms: dictionaries.switch(workspace, terms, on=False),
    "add": lambda workspace, terms: add(workspace, terms, Entry("好|吃", Kind.SPLIT)),
    "replace": lambda workspace, terms: add(workspace, terms, Entry("茶|盞", Kind.SPLIT)),
    "edit": lambda workspace, terms: entries.edit(
        workspace, terms, first_row(workspace, terms), Entry("青釉")
    ),
    "remove": lambda workspace, terms: entries.remove(workspace, terms, [GLAZE]),
    "import": lambda workspace, terms: (
        entries.import_entries(workspace, "terms", [Entry("窑"), GLAZE], "b").change
    ),
}


def test_every_change_can_be_undone_redone_and_undone_again(workspace, terms):
    for name, action in ACTIONS.items():
        before = everything(workspace)
        change = action(workspace, terms)
        after = everything(workspace)
        assert after != before, name

        undoing = dictionaries.undo(workspace, change.id)
        assert everything(workspace) == before, name
        redoing = dictionaries.undo(workspace, undoing.id)
        assert [one.takes_back for one in (change, undoing, redoing)] == [False, True, False]
        assert everything(workspace) == after, name
        dictionaries.undo(workspace)
        assert everything(workspace) == before, name
    assert entries.listed(workspace, terms) == [GLAZE, Entry("茶盏")]


def test_undoing_an_old_change_keeps_what_was_done_since(workspace, terms):
    imported, created = dictionaries.history(workspace)
    add(workspace, terms, Entry("入窑"))
    edited = entries.edit(
        workspace, terms, first_row(workspace, terms), replace(GLAZE, note="checked")
    )

    dictionaries.undo(workspace, imported.id)
    assert entries.listed(workspace, terms) == [replace(GLAZE, note="checked"), Entry("入窑")]

    entries.remove(workspace, terms, [replace(GLAZE, note="checked")])
    for overtaken in (edited, created):
        with pytest.raises(CijieError, match="later changes overtook it"):
            dictionaries.undo(workspace, overtaken.id)
    with pytest.raises(CijieError, match="undone already"):
        dictionaries.undo(workspace, imported.id)
    assert entries.listed(workspace, terms) == [Entry("入窑")]


def test_a_long_import_skips_what_is_there_already(workspace, terms):
    words = [Entry(f"词{number}") for number in range(VALUES_A_QUERY)]
    change, held = entries.import_entries(
        workspace, "terms", [Entry("茶盞"), *words, words[0]], "long.txt"
    )
    assert (change.added, held) == (len(words), {0, len(words) + 1})


def test_names_stay_distinct(workspace, terms):
    with pytest.raises(CijieError, match="already a dictionary called terms"):
        dictionaries.create(workspace, " Terms ")
    stale = seen(workspace, terms)
    deleted = dictionaries.delete(workspace, stale)
    dictionaries.create(workspace, "terms")
    with pytest.raises(CijieError, match="already a dictionary called"):
        dictionaries.undo(workspace, deleted.id)
    with pytest.raises(CijieError, match="has been deleted"):
        entries.add(workspace, stale, [Entry("窑")])
    with pytest.raises(CijieError, match=r"no stored dictionary 'term'\. Choose from terms"):
        dictionaries.named(workspace, "term")


def test_adding_replaces_the_entry_for_the_same_string_and_criteria(workspace, terms):
    assert add(workspace, terms, Entry("茶盞")) is None
    add(workspace, terms, Entry("青霜釉", criteria=GLAZE.criteria))
    add(workspace, terms, Entry("青霜釉"))
    assert entries.listed(workspace, terms) == [
        replace(GLAZE, kind=Kind.SUGGEST),
        Entry("茶盏"),
        Entry("青霜釉"),
    ]


def test_search_folds_pages_and_takes_wildcards_literally(workspace, terms):
    entries.import_entries(workspace, "terms", [Entry(f"茶盏{number}号") for number in range(5)])

    def found(query, **options):
        page = entries.search(workspace, terms, query, **options)
        return [row.entry.text for row in page.entries], page.total

    assert found("茶盞", limit=2) == (["茶盏", "茶盏4号"], 6)
    assert found("茶盞", offset=4, limit=2) == (["茶盏1号", "茶盏0号"], 6)
    assert found("%") == found("\0色") == found("", kind=Kind.FORCE) == (["青霜釉"], 1)
    assert found("_") == ([], 0)


def test_two_edits_of_one_entry_are_merged_or_the_later_is_refused(workspace, terms):
    row = first_row(workspace, terms)
    entries.edit(workspace, terms, row, replace(GLAZE, note="A"))
    entries.edit(workspace, terms, row, replace(GLAZE, kind=Kind.SUGGEST))
    with pytest.raises(CijieError, match="Someone else changed 青霜釉"):
        entries.edit(workspace, terms, row, replace(GLAZE, note="B"))
    with pytest.raises(CijieError, match="has 茶盞 already"):
        entries.edit(workspace, terms, first_row(workspace, terms), Entry("茶盞"))
    assert entries.listed(workspace, terms)[0] == replace(GLAZE, note="A", kind=Kind.SUGGEST)


def test_people_who_edit_at_once_lose_nothing_and_see_their_own_entries(workspace):

    def work(person):
        for number in range(5):
            entries.add(workspace, "shared", [Entry(f"{person}号{number}")])
            assert f"{person}号{number}" in dictionaries.in_memory(workspace)[0]

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, range(6)))

    (shared,) = dictionaries.listed(workspace)
    assert (
        shared.size
        == len(entries.listed(workspace, shared.id))
        == len(dictionaries.in_memory(workspace)[0])
        == 30
    )


def test_memory_catches_up_with_another_process_without_reloading(workspace, database_url):
    entries.import_entries(workspace, "large", [Entry(f"词{number}") for number in range(600)])
    bulk = occurrences(dictionaries.in_memory(workspace), "").packs[0]

    with open_workspace(database_url) as other:
        add(other, 1, Entry("词7", Kind.FORCE))
        dictionaries.rename(other, seen(other, 1), "renamed")
    (current,) = dictionaries.in_memory(workspace)
    assert (current.name, current.entries_for("词7")) == ("renamed", [Entry("词7", Kind.FORCE)])
    assert occurrences([current], "").packs[0] is bulk
    assert dictionaries.in_memory(workspace)[0].version == current.version


ENTRIES = st.builds(Entry, st.sampled_from("甲乙丙"), st.sampled_from([Kind.SUGGEST, Kind.FORCE]))
STEPS = st.tuples(
    st.sampled_from(["add", "remove", "import", "edit", "undo", "undo", "look"]),
    ENTRIES,
    st.integers(0, 5),
)


@settings(max_examples=10, suppress_health_check=[HealthCheck.too_slow])
@given(st.lists(STEPS, min_size=15, max_size=25))
def test_any_history_keeps_entries_distinct_and_memory_true(steps):
    with closing(Storage(scratch_database)) as storage:
        workspace = Workspace(storage, Person())
        terms = entries.import_entries(workspace, "terms", [Entry("丁")]).change.dictionary_id
        for action, entry, number in steps:
            try:
                if action == "import":
                    entries.import_entries(workspace, "terms", [entry, Entry("甲"), entry])
                elif action == "edit" and (listed := entries.search(workspace, terms).entries):
                    entries.edit(workspace, terms, listed[number % len(listed)], entry)
                elif action == "undo":
                    dictionaries.undo(
                        workspace, dictionaries.history(workspace)[:-1][: number + 1][-1].id
                    )
                elif action == "add":
                    add(workspace, terms, entry)
                elif action == "remove":
                    entries.remove(workspace, terms, [entry])
                else:
                    dictionaries.in_memory(workspace)
            except CijieError:
                continue
        held = entries.listed(workspace, terms)
        assert len(set(held)) == len(held) == dictionaries.named(workspace, "terms").size
        assert sorted(dictionaries.in_memory(workspace)[0], key=repr) == sorted(held, key=repr)


KILLED_IMPORT = """
import os, sys
from cijie.core.dictionary.entry import Entry
from cijie.db.dictionaries.history import Draft
from cijie.workbench.entries import import_entries
from cijie.workbench.workspace import open_workspace

finish = Draft.finish
Draft.finish = lambda draft: os._exit(9) if draft.added else finish(draft)
entries = [Entry(f"词{number}", note="长" * 500) for number in range(3000)]
with open_workspace(sys.argv[1]) as workspace:
    import_entries(workspace, "new", entries, "a.txt")
"""


def test_a_process_that_dies_during_an_import_leaves_none_of_it(workspace, terms, database_url):
    before = everything(workspace), dictionaries.history(workspace)
    assert subprocess.run([sys.executable, "-c", KILLED_IMPORT, database_url]).returncode == 9
    assert (everything(workspace), dictionaries.history(workspace)) == before
    assert add(workspace, terms, Entry("窑")).added == 1


def test_the_limit_on_entries_refuses_a_whole_import(workspace, monkeypatch):
    monkeypatch.setattr(entries, "MOST_ENTRIES", 2)
    with pytest.raises(CijieError, match="up to 2 entries, and this would make 3"):
        entries.import_entries(workspace, "new", [Entry(word) for word in "甲乙丙"])
    assert dictionaries.listed(workspace) == []
