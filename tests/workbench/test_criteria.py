import json
import os
import shutil
from dataclasses import replace
from io import BytesIO
from itertools import product
from zipfile import ZipFile

import pytest
from sqlalchemy import select

from cijie.core.engine import Engine
from cijie.core.errors import CijieError
from cijie.core.models import loading
from cijie.core.models.loading import load_model, model_folder
from cijie.core.models.terms import Terms
from cijie.core.storage import criteria_folder
from cijie.core.text.alignment import from_words
from cijie.db.schema.criteria import model_files
from cijie.trainer.adaptation.learning import adapt
from cijie.workbench import accounts, backups, criteria
from cijie.workbench.criteria import Lesson
from cijie.workbench.workspace import NotPermittedError, Person, Storage, Workspace, open_workspace

GOLD = [
    from_words([f"{owner}的", thing, "。"])
    for owner, thing in product(["老师", "学生", "医生"], ["电脑", "房间", "衣服", "汽车"])
]
TEXT = "老师的手机。研究生命的起源"


def learn(workspace, name="MINE", model="lstm"):
    lesson = Lesson(name, GOLD, "diary", model)
    criteria.learn(workspace, lesson, criteria.own_called(workspace, name))
    return criteria.own_called(workspace, name)


def row(model, name="MINE"):
    cut = Engine(model).compare(TEXT, name)[name]
    return cut.words, [round(float(chance), 4) for chance in cut.probabilities]


def rows_of(workspace, model):
    return set(criteria.added_to(workspace, model).criteria) - set(model.criteria)


def stored_folders(workspace):
    with workspace.reading() as transaction:
        return set(transaction.scalars(select(model_files.c.folder)))


@pytest.fixture
def wipe(tmp_path, monkeypatch):
    """A new process on an empty disk."""

    def wipe(workspace):
        monkeypatch.setenv("CIJIE_HOME", str(tmp_path / "wiped"))
        monkeypatch.setattr(loading, "_loaded", {})
        return Workspace(Storage(lambda: workspace.storage.database), Person())

    return wipe


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """A whole folder, as they were before they named their base or its terms."""
    folder = tmp_path_factory.mktemp("released") / "own-mine"
    adapt(GOLD, "MINE", folder)
    manifest = json.loads((folder / "manifest.json").read_text(encoding="utf-8"))
    del manifest["terms"], manifest["network"]["base_name"]
    (folder / "manifest.json").write_text(json.dumps(manifest), encoding="utf-8")
    return folder


def test_it_outlives_the_disk_and_the_model_that_it_was_built_on(workspace, lstm, wipe, tmp_path):
    base = shutil.copytree(model_folder("lstm"), tmp_path / "mybase")
    stored = learn(workspace, model=base)
    before = row(criteria.added_to(workspace, lstm))
    assert before[0][0] == "老师的"
    shutil.rmtree(base)
    later = wipe(workspace)
    assert row(criteria.added_to(later, lstm, ["mine"])) == before
    assert (stored.source, stored.base_name, stored.terms) == ("diary", "mybase", Terms.RESEARCH)
    ZipFile(BytesIO(criteria.export(later, stored))).extractall(tmp_path)
    shutil.rmtree(criteria_folder())
    assert row(load_model(tmp_path / "own-mine")) == before


def test_a_base_is_kept_once_and_goes_with_the_last_criterion(workspace, lstm):
    first, second = learn(workspace), learn(workspace, "Other")
    assert len(stored_folders(workspace)) == 3
    assert len(list(criteria_folder().rglob("vocabulary.json"))) == 1
    assert row(load_model(criteria.folder_for("mine"))) == row(criteria.added_to(workspace, lstm))
    criteria.delete(workspace, first)
    assert (rows_of(workspace, lstm), len(stored_folders(workspace))) == ({"Other"}, 2)
    assert not criteria.folder_for("mine").exists()
    criteria.delete(workspace, second)
    assert not stored_folders(workspace)
    with pytest.raises(CijieError, match="deleted or learned again"):
        criteria.delete(workspace, second)


def test_a_released_folder_is_taken_in_whole_and_left_as_it_is(workspace, lstm, released, wipe):
    folder = shutil.copytree(released, criteria.folder_for("MINE"))
    damaged = shutil.copytree(released, criteria.folder_for("other"))
    (damaged / "manifest.json").write_text("{")
    (stored,) = criteria.listed(workspace)
    assert (stored.base_name, stored.ownership.is_private) == ("lstm", False)
    assert "missing or damaged" in str(criteria.refused_folders(workspace)[damaged])
    criteria.delete_refused(workspace, damaged)
    assert not criteria.refused_folders(workspace)
    before = row(load_model(folder))
    assert row(criteria.added_to(wipe(workspace), lstm)) == before


def test_of_a_folder_and_a_criterion_of_one_name_the_newer_counts(workspace, released):
    learned = learn(workspace)
    folder = shutil.copytree(released, criteria_folder() / "copied")
    assert criteria.listed(workspace) == [learned]
    assert "another criterion is called MINE" in str(criteria.refused_folders(workspace)[folder])
    os.utime(folder / "manifest.json", (0, learned.created_at.timestamp() + 1))
    (taken,) = criteria.listed(workspace)
    assert taken.id > learned.id
    again = learn(workspace)
    assert (criteria.listed(workspace), folder.exists()) == ([again], False)


def test_a_backup_holds_it_once_and_gives_its_folder_back(workspace, released, wipe, tmp_path):
    shutil.copytree(released, criteria.folder_for("MINE"))
    assert backups.back_up(workspace, tmp_path / "backup.zip").criteria == ["own-mine"]
    wipe(workspace)
    with open_workspace() as restored:
        backups.restore(restored, tmp_path / "backup.zip")
        assert len(stored_folders(restored)) == 2
        backups.back_up(restored, tmp_path / "again.zip")
        backups.restore(restored, tmp_path / "again.zip", replace=True)
        assert [stored.name for stored in criteria.listed(restored)] == ["MINE"]
    assert row(load_model(criteria.folder_for("MINE"))) == row(load_model(released))
    sizes = [(tmp_path / name).stat().st_size for name in ("backup.zip", "again.zip")]
    assert max(sizes) < 1.2 * min(sizes)


def test_it_is_its_makers_until_she_shares_it(workspace, lstm):
    ann, bo = (
        replace(workspace, person=Person(account=accounts.add(workspace, name, "a long password")))
        for name in ("ann", "bo")
    )
    hers = learn(ann)
    assert hers.ownership.owner_name == "ann"
    assert (rows_of(bo, lstm), rows_of(workspace, lstm)) == (set(), set())
    assert not criteria.folder_for("MINE").exists()
    with pytest.raises(NotPermittedError):
        criteria.export(bo, hers)
    criteria.share(ann, hers, is_shared=True)
    assert rows_of(bo, lstm) == set()
    assert "MINE" in criteria.added_to(bo, lstm, ["mine"]).criteria
    criteria.switch(bo, hers, is_on=True)
    hers = learn(ann)
    assert (rows_of(bo, lstm), rows_of(workspace, lstm)) == ({"MINE"}, set())
    with pytest.raises(NotPermittedError):
        criteria.delete(bo, hers)
    with pytest.raises(CijieError, match="Someone is learning"):
        learn(workspace)
    his = learn(bo, "mine")
    assert (rows_of(ann, lstm), rows_of(bo, lstm)) == ({"MINE"}, {"mine"})
    with pytest.raises(CijieError, match="A shared criterion is called mine"):
        criteria.share(bo, his, is_shared=True)
