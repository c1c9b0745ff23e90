"""What released versions stored must open whole. `scripts/build_fixtures.py` writes the files."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import select

from cijie.core.dictionary.entry import Entry, Kind
from cijie.core.engine import Engine
from cijie.core.formats.records import Record
from cijie.core.text.alignment import from_words
from cijie.db.backups import back_up, restore
from cijie.db.database import open_database
from cijie.db.revisions import LATEST
from cijie.db.schema import whole_schema
from cijie.workbench import (
    accounts,
    analyses,
    annotations,
    dictionaries,
    entries,
    gold,
    projects,
    runs,
    teams,
    texts,
)
from cijie.workbench.workspace import Person, Storage, Workspace

FIXTURES = Path(__file__).with_name("fixtures")
RELEASED = sorted(path.stem for path in FIXTURES.glob("*.sqlite"))
SENTENCE = from_words(["𠮷家", "研究", "生命"])


def open_copy(schema, folder):
    copy = shutil.copy(FIXTURES / f"{schema}.sqlite", folder)
    return closing(open_database(f"sqlite:///{copy}"))


def every_row(database):
    with database.reading() as connection:
        return {
            table.name: connection.execute(select(table).order_by(*table.primary_key)).all()
            for table in whole_schema().sorted_tables
        }


def check_whole(database):
    workspace = Workspace(Storage(lambda: database), Person(came_by_passphrase=True))
    glaze = Entry("青霜釉", Kind.FORCE, frozenset({"PKU", "UD"}), "蓝\0色", 500, "n")
    assert entries.listed(workspace, dictionaries.named(workspace, "陶瓷").id) == [
        glaze,
        Entry("好|吃", Kind.SPLIT),
    ]
    dictionaries.undo(workspace)
    dictionaries.undo(workspace)
    assert [(d.name, d.size) for d in dictionaries.listed(workspace)] == [
        ("陶瓷", 3),
        ("deleted", 3),
    ]
    assert entries.for_word(workspace, 1, "茶盏") == [Entry("茶盞")]

    (text,) = texts.listed(workspace)
    record = Record(SENTENCE.text, "diary.csv", 2, {"year": "2024"}, SENTENCE)
    assert texts.records(workspace, text) == [record]

    (run,) = runs.listed(workspace)
    scores = {score.name: score for score in runs.scores(workspace, run.id)}
    assert run.setup.dictionaries == ("陶瓷",)
    assert scores["other"].by_sentence[0, :3].tolist() == [3, 3, 3]

    (project,) = projects.listed(workspace)
    saved = annotations.saved(workspace, project.annotator("B")).values()
    assert gold.adjudicated(workspace, project, None).sentences == [SENTENCE]
    assert [(str(a.segmentation), a.note) for a in saved] == [("𠮷家 研究生 命", "备注")]
    texts.delete(workspace, text)
    assert texts.add(workspace, "next", [record]).id > text.id


@pytest.mark.parametrize("schema", RELEASED)
def test_a_released_database_opens_whole(schema, tmp_path):
    with open_copy(schema, tmp_path) as database:
        check_whole(database)


@pytest.mark.parametrize("schema", RELEASED)
def test_a_released_backup_restores_whole(schema, database):
    restore(database, FIXTURES / f"{schema}.zip")
    check_whole(database)


def test_a_released_analysis_opens(tmp_path, lstm):
    with open_copy("0008_lasting_work", tmp_path) as database:
        workspace = Workspace(Storage(lambda: database), Person())
        job = analyses.reopen_analysis(workspace, "diary", *texts.listed(workspace), Engine(lstm))
        assert job.wait(60)
        assert list(job.result.analysis.corpus.row("[imported]")) == [SENTENCE]


def test_work_from_before_accounts_is_shared_and_a_name_can_be_handed_on(database):
    restore(database, FIXTURES / "0006_folding.zip")
    server = Workspace(Storage(lambda: database), Person())
    head, reader = (
        Workspace(server.storage, Person(account=accounts.add(server, name, name * 3, is_head)))
        for name, is_head in (("Head", True), ("Reader", False))
    )
    assert [(stored.name, stored.active) for stored in dictionaries.listed(reader)] == [
        ("陶瓷", True)
    ]
    assert (texts.listed(reader), runs.listed(reader)) == (
        texts.listed(server),
        runs.listed(server),
    )

    teams.hand_name(head, projects.listed(head)[0].annotator("B"), reader.person.account)
    (project,) = projects.listed(reader)
    assert [str(s) for s in gold.own(reader, project.annotator("B")).sentences] == [
        "𠮷家 研究生 命"
    ]
    assert gold.adjudicated(reader, project, None).sentences == [SENTENCE]
    assert project.ownership.owner_name == "Head"
    assert projects.listed(Workspace(server.storage, Person(came_by_passphrase=True))) == []


def test_every_table_of_the_latest_schema_survives_the_way_there_and_back(database, tmp_path):
    with open_copy(LATEST, tmp_path) as first:
        rows = every_row(first)
        back_up(first, tmp_path / "there.zip")
    assert {table for table, held in rows.items() if not held} == {
        *("credentials", "invitations", "unfinished_jobs"),  # which no backup holds
        *("criteria", "criterion_switches", "model_files"),  # a base is too large for a fixture
    }

    restore(database, tmp_path / "there.zip")
    back_up(database, tmp_path / "back.zip")
    with closing(open_database()) as last:
        restore(last, tmp_path / "back.zip")
        assert every_row(database) == every_row(last) == rows
