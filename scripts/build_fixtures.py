"""Writes a database and a backup of the latest schema, which all later code must open whole.

Run it once for each released schema: python -m scripts.build_fixtures
"""

import os
import sqlite3
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from cijie.core.annotation.allotment import OverlapPlan
from cijie.core.annotation.work import Edit, Sentence, SentenceStatus
from cijie.core.dictionary.entry import Entry, Kind
from cijie.core.engine import Engine
from cijie.core.formats.records import Document, Format, Record
from cijie.core.models.loading import load_model
from cijie.core.text.alignment import from_words
from cijie.db.revisions import LATEST
from cijie.workbench import (
    accounts,
    analyses,
    annotations,
    dictionaries,
    entries,
    exchanges,
    gold,
    projects,
    runs,
    teams,
    texts,
)
from cijie.workbench.backups import back_up
from cijie.workbench.projects import Origin
from cijie.workbench.workspace import Person, Workspace, open_workspace

FIXTURES = Path(__file__).parents[1] / "tests" / "db" / "fixtures"
PASSWORD = "only for this fixture"
SENTENCE = from_words(["𠮷家", "研究", "生命"])


def store_dictionaries(workspace: Workspace) -> None:
    glaze = Entry("青霜釉", Kind.FORCE, frozenset({"PKU", "UD"}), "蓝\0色", 500, "n")
    words = [glaze, Entry("茶盞"), Entry("好|吃", Kind.SPLIT)]
    entries.import_entries(workspace, "陶瓷", words, "terms.csv")
    terms = dictionaries.named(workspace, "陶瓷").id
    dictionaries.copy(workspace, terms, "deleted")
    dictionaries.delete(workspace, dictionaries.named(workspace, "deleted"))
    entries.remove(workspace, terms, [Entry("茶盞")])


def store_annotations(workspace: Workspace) -> None:
    queue = [Sentence(1, SENTENCE)]
    project = projects.create(workspace, "gold", Origin("diary", "PKU"), queue, ["A", "B"])
    for person, cuts in zip(project.annotators, [(2, 4), (2, 5)], strict=True):
        edit = Edit(0, cuts, SentenceStatus.ACCEPTED, "备注", person.name, ("",))
        annotations.save(workspace, person, [edit])
    work = exchanges.export(workspace, project, project.annotators[0])
    found = exchanges.preview(workspace, project, work, "C")
    exchanges.receive(workspace, project, work, "c.jsonl", found)
    (dispute,) = gold.disputes(workspace, project, None).open
    gold.rule(workspace, project, dispute, [4])


def store_team(workspace: Workspace) -> None:
    """An account's own things, which only she sees."""
    account = accounts.add(workspace, "Reader", PASSWORD)
    hers = replace(workspace, person=Person(account=account))
    entries.add(hers, entries.NewDictionary("陶瓷"), [Entry("窑")])
    project = projects.create(
        hers, "gold", Origin("diary", "PKU"), [Sentence(1, SENTENCE)], [account]
    )
    teams.set_adjudicator(hers, project, account, True)
    teams.share_out(hers, project, OverlapPlan(1))


def main() -> None:
    target = FIXTURES / f"{LATEST}.sqlite"
    if target.exists():
        raise SystemExit(f"{target} exists. A released fixture is never written again.")
    with tempfile.TemporaryDirectory() as home:
        os.environ["CIJIE_HOME"] = home
        with open_workspace(f"sqlite:///{home}/cijie.db") as workspace:
            store_dictionaries(workspace)
            store_annotations(workspace)
            records = [Record(SENTENCE.text, "diary.csv", 2, {"year": "2024"}, SENTENCE)]
            text = texts.add(workspace, "diary", records)
            other = Document("other", Format.SIGHAN, None, records)
            engine = Engine(load_model("lstm"), dictionaries.in_memory(workspace))
            runs.score(workspace, runs.Scoring("gold.txt", records, [other]), engine)
            analyses.start_analysis(workspace, "diary", text, engine).wait()
            store_team(workspace)
            back_up(workspace, target.with_suffix(".zip"))
        with closing(sqlite3.connect(f"{home}/cijie.db")) as connection:
            connection.execute("PRAGMA page_size = 1024")
            connection.execute("VACUUM INTO ?", [str(target)])


if __name__ == "__main__":
    main()
