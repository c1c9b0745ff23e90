import json
import signal
import sqlite3
import zipfile
from contextlib import closing

import pytest
from sqlalchemy import Connection

from cijie.core.dictionary.entry import Entry
from cijie.core.errors import CijieError
from cijie.core.storage import data_folder
from cijie.db import backups
from cijie.db.backups import back_up, restore
from cijie.db.database import open_database
from cijie.workbench import dictionaries, entries
from cijie.workbench.workspace import Person, Storage, Workspace


def on(database):
    return Workspace(Storage(lambda: database), Person())


def write_criterion(name):
    (data_folder() / "criteria" / name).mkdir(parents=True)
    (data_folder() / "criteria" / name / "manifest.json").write_text(name, encoding="utf-8")


def stored(database):
    workspace = on(database)
    files = (data_folder() / "criteria").glob("*/manifest.json")
    words = [
        entry.text
        for found in dictionaries.listed(workspace)
        for entry in entries.listed(workspace, found.id)
    ]
    return words, [file.read_text(encoding="utf-8") for file in files]


@pytest.fixture
def backup(tmp_path, monkeypatch):
    """Made from SQLite in another data folder."""
    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("CIJIE_HOME", str(tmp_path / "elsewhere"))
        with closing(open_database()) as source:
            entries.import_entries(on(source), "terms", [Entry("茶\0盏")])
            write_criterion("我的")
            back_up(source, tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


@pytest.fixture
def in_use(database):
    entries.import_entries(on(database), "work", [Entry("青霜釉")])
    write_criterion("old")
    return database


def test_a_restored_database_goes_on_working(database, backup):
    assert restore(database, backup).replaced is None
    assert stored(database) == (["茶\0盏"], ["我的"])
    assert dictionaries.create(on(database), "next").id == 3


def test_replacing_must_be_asked_for_and_can_be_taken_back(in_use, backup):
    workspace = on(in_use)
    assert "青霜釉" in dictionaries.in_memory(workspace)[0]
    with pytest.raises(CijieError, match="Add --replace"):
        restore(in_use, backup)
    assert stored(in_use) == (["青霜釉"], ["old"])

    replaced = restore(in_use, backup, replace=True).replaced
    assert stored(in_use) == (["茶\0盏"], ["我的"])
    assert list(dictionaries.in_memory(workspace)[0]) == [Entry("茶\0盏")]

    restore(in_use, replaced, replace=True)
    assert stored(in_use) == (["青霜釉"], ["old"])


def test_a_restore_that_fails_midway_changes_nothing(in_use, backup, monkeypatch):
    def copy_then_fail(source, place, target):
        replace_tables(source, place, target)
        if target.engine.url == in_use.url:
            raise KeyboardInterrupt

    replace_tables = backups.replace_tables
    monkeypatch.setattr(backups, "replace_tables", copy_then_fail)
    with pytest.raises(KeyboardInterrupt):
        restore(in_use, backup, replace=True)
    assert stored(in_use) == (["青霜釉"], ["old"])
    assert not list(data_folder().glob(".partial-*"))


def test_bad_backups_are_refused_before_anything_is_touched(in_use, backup, tmp_path):
    sound = backup.read_bytes()
    middle = len(sound) // 2
    for spoilt in (b"", sound[:middle], sound[:middle] + b"????" + sound[middle + 4 :]):
        backup.write_bytes(spoilt)
        with pytest.raises(CijieError, match=r"backup\.zip is damaged"):
            restore(in_use, backup, replace=True)

    with zipfile.ZipFile(tmp_path / "newer.zip", "w") as newer:
        manifest = {"format": "cijie-backup", "version": 1, "schema": "9999_future"}
        newer.writestr("manifest.json", json.dumps(manifest))
    with pytest.raises(CijieError, match="newer version"):
        restore(in_use, tmp_path / "newer.zip", replace=True)
    assert stored(in_use) == (["青霜釉"], ["old"])


def test_a_backup_overwrites_no_file_unasked(in_use, tmp_path):
    path = tmp_path / "notes.zip"
    path.write_text("notes")
    with pytest.raises(CijieError, match="exists already"):
        back_up(in_use, path)
    assert path.read_text() == "notes"
    assert back_up(in_use, path, overwrite=True).criteria == ["old"]
    assert zipfile.is_zipfile(path)


def test_ctrl_c_at_the_commit_leaves_no_restore_half_done(in_use, backup, monkeypatch):
    def commit_then_interrupt(connection):
        commit(connection)
        signal.raise_signal(signal.SIGINT)

    commit = Connection.commit
    monkeypatch.setattr(Connection, "commit", commit_then_interrupt)
    restore(in_use, backup, replace=True)
    assert stored(in_use) == (["茶\0盏"], ["我的"])


def spoil_a_page(path):
    with closing(sqlite3.connect(path)) as connection:
        query = "SELECT rootpage FROM sqlite_master WHERE name = 'dictionaries'"
        (page,), (size,) = *connection.execute(query), *connection.execute("PRAGMA page_size")
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)


def spoil_a_text(path):
    path.write_bytes(path.read_bytes().replace(b"terms", b"\xff" * 5))


@pytest.mark.parametrize("spoil", [spoil_a_page, spoil_a_text])
def test_damage_is_laid_at_the_door_of_the_damaged_file(in_use, backup, tmp_path, spoil):
    spoil(damaged := tmp_path / "elsewhere/cijie.db")
    with (
        closing(open_database(f"sqlite:///{damaged}")) as source,
        pytest.raises(CijieError, match=r"elsewhere/cijie\.db is damaged"),
    ):
        back_up(source, tmp_path / "new.zip")
    assert not (tmp_path / "new.zip").exists()

    with zipfile.ZipFile(backup) as sound, zipfile.ZipFile(tmp_path / "spoilt.zip", "w") as spoilt:
        spoilt.writestr("manifest.json", sound.read("manifest.json"))
        spoilt.write(damaged, "cijie.db")
    with pytest.raises(CijieError, match=r"spoilt\.zip is damaged"):
        restore(in_use, tmp_path / "spoilt.zip", replace=True)
    assert stored(in_use) == (["青霜釉"], ["old"])
