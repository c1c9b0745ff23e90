import socket
import subprocess
import sys
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect, text

from cijie.core.dictionary.entry import Entry, Kind
from cijie.core.errors import CijieError
from cijie.core.formats.records import Record
from cijie.core.storage import data_folder
from cijie.db import database as database_module
from cijie.db.database import locate_database, open_database
from cijie.db.revisions import LATEST, REVISIONS, stored_revision, upgrade
from cijie.db.schema import whole_schema
from cijie.workbench import dictionaries, entries, texts
from cijie.workbench.workspace import Person, Storage, Workspace, open_workspace


def test_the_migrations_build_the_schema_that_the_code_declares(database):
    with database.reading() as connection:
        context = MigrationContext.configure(connection, opts={"compare_type": True})
        assert compare_metadata(context, whole_schema()) == []
        assert context.get_current_revision() == LATEST


def store_as_released(connection, words):
    """One dictionary, in the columns that the first schema had, keyed by the first folding."""
    connection.exec_driver_sql(
        f"INSERT INTO dictionaries VALUES (1, 'terms', true, false, {len(words)}, {len(words)})"
    )
    connection.exec_driver_sql(
        "INSERT INTO dictionary_changes (dictionary_id, made_at, action, subject, added, removed, "
        "previous, undone) VALUES (1, '2026-01-01 00:00:00', 'add', '', 0, 0, '{}', false)"
    )
    same = {"dictionary_id": 1, "added_by": 1, "criteria": "", "tag": ""}
    for number, entry in enumerate(words, 1):
        own = {
            "key": entry.surface,
            "text": entry.text,
            "kind": entry.kind.value,
            "note": entry.note,
        }
        connection.execute(
            whole_schema()
            .tables["dictionary_entries"]
            .insert()
            .values(number=number, **same, **own)
        )


def test_an_older_schema_is_brought_up_to_date_with_its_data(database_url):
    with closing(locate_database(database_url)) as database:
        with database.writing() as connection:
            upgrade(connection, REVISIONS[0])
            store_as_released(connection, [Entry("茶盏")])
        workspace = Workspace(Storage(lambda: database), Person())

        assert (database.migrate(), database.migrate()) == (REVISIONS[0], LATEST)
        assert entries.listed(workspace, 1) == [Entry("茶盏")]


def test_entries_keyed_by_the_first_folding_all_survive_and_follow_the_second(database_url):
    alike = [Entry("⽂件", note="PDF"), Entry("文\u200b件", Kind.FORCE), Entry("文件")]
    others = [Entry("café\0"), Entry("⽅|法", Kind.SPLIT), Entry("\u200b")]
    with closing(locate_database(database_url)) as database:
        with database.writing() as connection:
            upgrade(connection, "0005_annotation_history")
            store_as_released(connection, alike + others)
        workspace = Workspace(Storage(lambda: database), Person())

        database.migrate()

        assert entries.listed(workspace, 1) == alike + others
        assert set(entries.for_word(workspace, 1, "文件")) == set(alike)
        assert entries.for_word(workspace, 1, "cafe\u0301\0") == others[:1]
        assert entries.for_word(workspace, 1, "方法") == others[1:2]
        entries.remove(workspace, 1, [alike[0], others[2]])
        assert entries.listed(workspace, 1) == alike[1:] + others[:2]


def test_the_id_of_a_text_that_was_deleted_before_accounts_is_not_given_again(database_url):
    with closing(locate_database(database_url)) as database:
        with database.writing() as connection:
            upgrade(connection, "0006_folding")
            connection.exec_driver_sql(
                "INSERT INTO texts (name, lines, characters, is_segmented, created_at) "
                "VALUES ('gone', 0, 0, false, '2026-01-01 00:00:00')"
            )
            connection.exec_driver_sql("DELETE FROM texts")
        database.migrate()
        assert (
            texts.add(Workspace(Storage(lambda: database), Person()), "new", [Record("茶")]).id == 2
        )


def test_a_migration_that_fails_leaves_nothing_half_done(database_url, monkeypatch):
    def fail_at_the_end(connection):
        upgrade(connection)
        raise KeyboardInterrupt

    monkeypatch.setattr(database_module, "upgrade", fail_at_the_end)
    with pytest.raises(KeyboardInterrupt):
        open_database(database_url)
    with closing(locate_database(database_url)) as database, database.reading() as connection:
        assert inspect(connection).get_table_names() == []


START_ON_CUE = """
import sys, alembic.command
from cijie.db.database import locate_database
database = locate_database(sys.argv[1])
print(flush=True)
input()
print(database.migrate())
"""


def test_of_processes_that_start_at_once_exactly_one_migrates(database_url):
    command = [sys.executable, "-c", START_ON_CUE, database_url]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    processes = [subprocess.Popen(command, **pipes) for _ in range(2)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        print(file=process.stdin, flush=True)
    assert sorted(process.communicate()[0].strip() for process in processes) == [LATEST, "None"]


def test_a_database_from_a_newer_version_is_left_alone(database, database_url):
    with database.writing() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999_future'"))
    with pytest.raises(CijieError, match=r"newer version of Cijie \(schema 9999_future\)"):
        open_database(database_url)
    with database.reading() as connection:
        assert stored_revision(connection) == "9999_future"


@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_corrupt_file_is_named_and_left_alone(kept):
    with open_workspace() as workspace:
        entries.import_entries(workspace, "terms", [Entry(f"词{n}") for n in range(3000)])
    path = data_folder() / "cijie.db"
    sound = path.read_bytes()
    spoilt = sound[: int(len(sound) * kept)].ljust(len(sound), b"?")
    path.write_bytes(spoilt)

    with pytest.raises(CijieError, match=r"cijie.db is damaged"), open_workspace() as workspace:
        entries.listed(workspace, 1)
    assert path.read_bytes() == spoilt


def test_a_full_disk_is_named_and_nothing_is_changed(database, workspace):
    entries.import_entries(workspace, "terms", [Entry("茶盏")])
    with database.writing() as connection:
        if database.path:
            connection.exec_driver_sql("PRAGMA max_page_count = 1")  # no more than it has now
        else:
            connection.exec_driver_sql(
                "CREATE FUNCTION full_disk() RETURNS trigger LANGUAGE plpgsql AS "
                "$$ BEGIN RAISE disk_full; END $$; CREATE TRIGGER full_disk BEFORE INSERT "
                "ON dictionary_entries EXECUTE FUNCTION full_disk()"
            )

    with pytest.raises(CijieError, match="is full, and nothing was changed"):
        entries.import_entries(workspace, "terms", [Entry(f"词{n}") for n in range(3000)])

    assert entries.listed(workspace, 1) == [Entry("茶盏")]


def test_a_reader_keeps_its_snapshot_and_blocks_no_writer(database, workspace):
    count = text("SELECT count(*) FROM dictionaries")
    with database.reading() as connection:
        assert connection.scalar(count) == 0
        dictionaries.create(workspace, "terms")
        assert connection.scalar(count) == 0


def test_errors_about_the_url_never_show_its_password(monkeypatch):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        port = unanswered.getsockname()[1]
        monkeypatch.setenv("DATABASE_URL", f"postgres://me:secret@127.0.0.1:{port}/work")
        with pytest.raises(CijieError, match="Cannot reach the database postgresql://me") as error:
            open_database()
    assert "secret" not in str(error.value)
    with pytest.raises(CijieError, match="not understood") as error:
        open_database("me:secret")
    assert "secret" not in str(error.value)
