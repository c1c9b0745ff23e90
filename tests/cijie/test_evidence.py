import json

import pytest

import cijie as package
from cijie.commands import atlas
from cijie.core.annotation.planning import NO_CUTS
from cijie.core.annotation.work import Edit, Sentence, SentenceStatus
from cijie.core.text.alignment import from_words
from cijie.workbench import annotations, projects


@pytest.fixture
def corpora(tmp_path, monkeypatch):
    monkeypatch.setenv("CIJIE_CACHE", str(tmp_path / "cache"))
    for name, line in (("PKU", "两 个 开放 式 厨房\n"), ("MED", "两个 开放式 厨房\n")):
        (folder := tmp_path / "corpora" / name).mkdir(parents=True)
        (folder / "train.txt").write_text(line * 5, encoding="utf-8")
        (folder / "test.txt").write_text("我 有 两 个 朋友\n" * 5, encoding="utf-8")
    return tmp_path / "corpora"


def test_the_command_counts_in_a_folder_of_corpora(cijie, corpora):
    answer = json.loads(cijie("evidence", "兩個", "--corpus", corpora, "--json").stdout)
    counts = {k: (v["whole"], v["inside"], v["cut"]) for k, v in answer["criteria"].items()}
    assert counts == {"MED": (5, 0, 0), "PKU": (0, 0, 5)}
    assert "【两 个】 开放 式" in cijie("evidence", "两个", "--corpus", corpora).stdout


def test_installed_corpora_answer_and_the_shipped_counts_do_the_rest(corpora, monkeypatch):
    monkeypatch.setenv("CIJIE_CORPORA", str(corpora))
    found = package.evidence("两个").criteria
    assert [found[name].basis for name in ("PKU", "MED", "MSRA")] == ["text", "text", "counts"]


def test_an_index_follows_its_text_and_survives_damage(corpora, tmp_path):
    def cut():
        return package.evidence("两个", corpora, criteria="PKU").criteria["PKU"].cut

    assert cut() == cut() == 5
    (corpora / "PKU/train.txt").write_text("两 个\n", encoding="utf-8")
    assert cut() == 1
    files = list((tmp_path / "cache").rglob("*.npy"))
    assert len(files) == 3
    files[0].write_bytes(files[0].read_bytes()[:-2])
    assert cut() == 1


def test_her_own_gold_is_searched(corpora, home_workspace):
    queue = [Sentence(4, from_words(["两个梨"]))]
    project = projects.create(home_workspace, "PKU", projects.Origin("t", NO_CUTS), queue, ["A"])
    [annotator] = project.annotators
    follows = annotations.at(home_workspace, annotator, [0])[0].revision
    annotations.save(
        home_workspace, annotator, [Edit(0, (1, 2), SentenceStatus.ACCEPTED, "", "1", (follows,))]
    )
    file = corpora / "MED/train.txt"
    found = package.evidence("两个", corpora, gold=file, projects="PKU", lines=1).criteria
    assert (found[str(file)].whole, found["PKU"].cut) == (5, 5)
    assert found["PKU (gold)"].lines == [(4, "两|个", "", "两 个", "梨")]
    with pytest.raises(package.CijieError, match="no project 'news'"):
        package.evidence("两个", corpora, projects="news")


def test_the_atlas_is_printed_as_json_and_given_as_a_table(cijie):
    constructions = json.loads(cijie("atlas", "--json").stdout)["constructions"]
    assert len(constructions) >= 30
    assert all(len(one["criteria"]) == 10 for one in constructions)
    names = next(one for one in constructions if one["name"] == "personal-name")["criteria"]
    assert [names[name]["usual"] for name in ("PKU", "MSRA", "WTB")] == ["姓|名", "姓名", None]
    assert package.atlas("personal-name", "PKU")["count"].sum() == names["PKU"]["total"]


def test_her_own_construction_is_counted_and_a_model_measured(cijie, corpora, tmp_path):
    (file := tmp_path / "mine.toml").write_text(
        '[shi]\npattern = "{style} + 式"\nshape = "X+式"\n[two]\npattern = "两+个"\n'
        '[lists]\nstyle = "開放 封闭"',
        encoding="utf-8",
    )
    printed = cijie("atlas", "--constructions", file, "--corpus", corpora, "-m", "lstm").stdout
    assert "MED    X式 100%  n = 5  开放式\n  PKU    X|式 100%  n = 5  开放|式\n" in printed
    assert "两|个 100%  n = 5  两|个  model 100%" in printed


def test_the_atlas_replaces_no_corpus_that_it_counts(corpora):
    train = corpora / "PKU/train.txt"
    with pytest.raises(package.CijieError, match="also an input"):
        atlas.command(["plural-men"], out=train, corpus=corpora)
    assert train.read_text(encoding="utf-8").startswith("两 个")


def test_the_shipped_atlas_is_rebuilt_only_from_all_ten_corpora(corpora):
    with pytest.raises(package.CijieError, match="missing: AS, CITYU"):
        atlas.command(corpus=corpora, rebuild=True)


def test_the_atlas_knows_names_in_any_case_and_every_corpus_dot_in_foreign_names():
    assert package.atlas("AABB").equals(package.atlas("aabb"))
    assert not package.atlas("foreign-name", ["AS", "CITYU", "PKU"])["too_few"].any()
