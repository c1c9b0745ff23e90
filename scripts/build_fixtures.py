"""Writes a database and a backup of the latest schema, which all later code must open whole.

Run it once for each released schema: python -m scripts.build_fixtures
"""

import os
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from cijie.core.annotation.adjudication import adjudicate
from cijie.core.annotation.work import Edit, Sentence, SentenceStatus
from cijie.core.dictionary.entry import Entry, Kind
from cijie.core.engine import Engine
from cijie.core.formats.records import Record
from cijie.core.models.loading import load_model
from cijie.core.rows import GivenRow
from cijie.core.scoring.scorecard import score_gold
from cijie.core.text.alignment import from_words
from cijie.db.annotations import AnnotationStore
from cijie.db.backups import back_up
from cijie.db.database import Database, open_database
from cijie.db.dictionaries.store import DictionaryStore
from cijie.db.projects import Origin, ProjectStore
from cijie.db.revisions import LATEST
from cijie.db.runs import RunStore, Setup
from cijie.db.texts import TextStore

FIXTURES = Path(__file__).parents[1] / "tests" / "db" / "fixtures"
SENTENCE = from_words(["𠮷家", "研究", "生命"])


def store_dictionaries(database: Database) -> None:
    store = DictionaryStore(database)
    glaze = Entry("青霜釉", Kind.FORCE, frozenset({"PKU", "UD"}), "蓝\0色", 500, "n")
    store.import_entries("陶瓷", [glaze, Entry("茶盞"), Entry("好|吃", Kind.SPLIT)], "terms.csv")
    terms = store.named("陶瓷").id
    store.delete(store.copy(terms, "deleted").dictionary_id)
    store.remove(terms, [Entry("茶盞")])


def store_annotations(database: Database) -> None:
    origin, store = Origin("diary", "PKU"), AnnotationStore(database)
    project = ProjectStore(database).create("gold", origin, [Sentence(1, SENTENCE)], ["A", "B"])
    for person, cuts in zip(project.annotators, [(2, 4), (2, 5)], strict=True):
        store.save(person, [Edit(0, cuts, SentenceStatus.ACCEPTED, "备注", person.name, ("",))])
    (dispute,) = adjudicate(store.work(project.id), {}).disputes
    store.rule(project.id, dispute, [4])


def main() -> None:
    target = FIXTURES / f"{LATEST}.sqlite"
    if target.exists():
        raise SystemExit(f"{target} exists. A released fixture is never written again.")
    with tempfile.TemporaryDirectory() as home:
        os.environ["CIJIE_HOME"] = home
        with closing(open_database(f"sqlite:///{home}/cijie.db")) as database:
            store_dictionaries(database)
            store_annotations(database)
            record = Record(SENTENCE.text, "diary.csv", 2, {"year": "2024"}, SENTENCE)
            TextStore(database).add("diary", [record])
            card = score_gold(
                [SENTENCE], Engine(load_model("lstm")), [GivenRow("other", [SENTENCE])]
            )
            RunStore(database).add(Setup("gold.txt", "lstm", "checksum", ("陶瓷",)), card)
            back_up(database, target.with_suffix(".zip"))
        with closing(sqlite3.connect(f"{home}/cijie.db")) as connection:
            connection.execute("PRAGMA page_size = 1024")
            connection.execute("VACUUM INTO ?", [str(target)])


if __name__ == "__main__":
    main()
