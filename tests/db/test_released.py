"""What released versions stored must open whole. `scripts/build_fixtures.py` writes the files."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import select

from cijie.core.dictionary.entry import Entry, Kind
from cijie.core.formats.records import Record
from cijie.core.text.alignment import from_words
from cijie.db.annotations import AnnotationStore
from cijie.db.backups import back_up, restore
from cijie.db.database import open_database
from cijie.db.dictionaries.store import DictionaryStore
from cijie.db.projects import ProjectStore
from cijie.db.revisions import LATEST
from cijie.db.runs import RunStore
from cijie.db.schema import whole_schema
from cijie.db.texts import TextStore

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
    dictionaries = DictionaryStore(database)
    glaze = Entry("青霜釉", Kind.FORCE, frozenset({"PKU", "UD"}), "蓝\0色", 500, "n")
    assert dictionaries.entries(dictionaries.named("陶瓷").id) == [
        glaze,
        Entry("好|吃", Kind.SPLIT),
    ]
    dictionaries.undo()
    dictionaries.undo()
    assert [(d.name, d.size) for d in dictionaries.all()] == [("陶瓷", 3), ("deleted", 3)]
    assert dictionaries.entries_for(1, "茶盏") == [Entry("茶盞")]

    (text,) = TextStore(database).all()
    record = Record(SENTENCE.text, "diary.csv", 2, {"year": "2024"}, SENTENCE)
    assert TextStore(database).records(text.id) == [record]

    (run,) = RunStore(database).all()
    scores = {score.name: score for score in RunStore(database).scores(run.id)}
    assert run.setup.dictionaries == ("陶瓷",)
    assert scores["other"].by_sentence[0, :3].tolist() == [3, 3, 3]

    (project,) = ProjectStore(database).all()
    annotations = AnnotationStore(database)
    assert annotations.gold(project.id) == [SENTENCE]
    assert [(str(a.segmentation), a.note) for a in annotations.work(project.id)["B"]] == [
        ("𠮷家 研究生 命", "备注")
    ]


@pytest.mark.parametrize("schema", RELEASED)
def test_a_released_database_opens_whole(schema, tmp_path):
    with open_copy(schema, tmp_path) as database:
        check_whole(database)


@pytest.mark.parametrize("schema", RELEASED)
def test_a_released_backup_restores_whole(schema, database):
    restore(database, FIXTURES / f"{schema}.zip")
    check_whole(database)


def test_every_table_of_the_latest_schema_survives_the_way_there_and_back(database, tmp_path):
    with open_copy(LATEST, tmp_path) as first:
        rows = every_row(first)
        back_up(first, tmp_path / "there.zip")
    assert all(rows.values())

    restore(database, tmp_path / "there.zip")
    back_up(database, tmp_path / "back.zip")
    with closing(open_database()) as last:
        restore(last, tmp_path / "back.zip")
        assert every_row(database) == every_row(last) == rows
