from dataclasses import astuple

import pytest
from sqlalchemy import func, select

from cijie.core.dictionary.entry import Entry
from cijie.core.dictionary.index import Dictionary
from cijie.core.engine import Engine
from cijie.core.errors import CijieError
from cijie.core.formats.records import Document, Format, Record
from cijie.core.outside.aligned import align_row
from cijie.core.scoring.counts import KnownWords
from cijie.core.scoring.scorecard import score_gold
from cijie.core.text.alignment import from_words
from cijie.db.schema.runs import scores
from cijie.workbench import runs

NAME = "'); DROP TABLE runs; -- \0 金.txt"

GOLD = [from_words(["我们", "喜欢", "蓝的\0猫"]), from_words(["好"])]
RECORDS = [Record(sentence.text, segmentation=sentence) for sentence in GOLD]


def test_a_run_comes_back_as_it_was_saved(workspace, lstm):
    engine, known = Engine(lstm, [Dictionary([Entry("蓝的")], NAME)]), KnownWords(["我们"])
    outputs = [Document(NAME, Format.SIGHAN, None, [*RECORDS, Record("。")])]
    run = runs.score(workspace, runs.Scoring(NAME, RECORDS, outputs, ("words.txt", known)), engine)
    assert runs.listed(workspace) == [run]
    assert astuple(run.setup) == (NAME, "lstm", lstm.manifest.checksum, (NAME,), "words.txt")
    card = score_gold(GOLD, engine, [align_row(NAME, RECORDS, outputs[0].records)], known)
    assert [s.name for s in card.scores if s.closest and s.changes] == [NAME]
    for saved, loaded in zip(card.scores, runs.scores(workspace, run.id), strict=True):
        assert loaded.by_sentence.tolist() == saved.by_sentence.tolist()
        assert vars(loaded) | {"by_sentence": 0} == vars(saved) | {"by_sentence": 0}


def test_deleting_a_run_takes_its_scores_and_no_others(workspace, database, lstm):
    def score():
        return runs.score(workspace, runs.Scoring("gold", RECORDS), Engine(lstm))

    first, second, third = score(), score(), score()
    runs.delete(workspace, second.id)
    assert runs.listed(workspace) == [third, first]
    with database.reading() as connection:
        assert connection.scalar(select(func.count()).select_from(scores)) == 2 * len(lstm.criteria)
    with pytest.raises(CijieError, match="deleted"):
        runs.scores(workspace, second.id)
    runs.delete(workspace, third.id)
    assert score().id > third.id
