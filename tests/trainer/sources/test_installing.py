import pytest

from cijie.core.errors import CijieError
from cijie.core.evidence.search import parse_query
from cijie.trainer.sources.catalogue import SOURCES, choose_sources
from cijie.webapp.i18n import catalogue
from cijie.workbench import corpora
from cijie.workbench.workspace import NotPermittedError, Person, Workspace, guest_workspace

SIGHAN = SOURCES[0]


@pytest.fixture(autouse=True)
def _from_the_mirror(mirror, monkeypatch):
    monkeypatch.setenv("CIJIE_MIRROR", mirror.url)


def install(workspace):
    job = corpora.start_installing(workspace, SIGHAN, accepts_terms=True)
    assert job.wait(30)
    return job


def test_only_an_administrator_who_accepts_the_terms_fetches_anything(home_workspace, mirror):
    with pytest.raises(CijieError, match="Accept the terms"):
        corpora.start_installing(home_workspace, SIGHAN, accepts_terms=False)
    with pytest.raises(NotPermittedError):
        install(Workspace(home_workspace.storage, Person(came_by_passphrase=True)))
    assert not mirror.requests


def test_installed_text_is_searched_but_never_shown_to_a_guest(home_workspace):
    assert (
        install(home_workspace).result
        == corpora.installed(home_workspace)
        == ["AS", "CITYU", "MSRA", "PKU"]
    )
    assert install(home_workspace).result == []
    query = parse_query("{number}本")
    hers = corpora.search(home_workspace, query, lines=1).criteria["PKU"]
    assert (hers.cut, hers.lines[0].left) == (18, "我们 买 了")
    guests = corpora.search(guest_workspace(), query, lines=1).criteria.values()
    assert {(found.basis, len(found.lines)) for found in guests} == {("words", 0)}


def test_a_failed_download_installs_nothing_and_can_be_tried_again(home_workspace, mirror):
    mirror.breaks_at = 100
    assert "broke off" in str(install(home_workspace).error)
    assert corpora.installed(home_workspace) == []
    mirror.breaks_at = None
    assert len(install(home_workspace).result) == 4


def test_the_terms_are_offered_in_chinese():
    assert all(source.terms in catalogue("zh") for source in choose_sources(()))
