import pytest

from cijie.core.criteria import BUILT_IN
from cijie.core.errors import CijieError
from cijie.trainer.data.corpora import find_corpora
from cijie.trainer.sources.download import MOST_BYTES, download

NAME = "sighan2005.zip"


@pytest.fixture
def fetch(mirror, tmp_path):
    return lambda: download(f"{mirror.url}/{NAME}", tmp_path / NAME).read_bytes()


def test_nothing_is_fetched_until_the_terms_are_accepted(cijie, mirror, tmp_path):
    result = cijie("corpora", "download", "--out", tmp_path, "--mirror", mirror.url, check=False)
    assert (result.returncode, mirror.requests) == (1, [])
    assert "Non-commercial research only" in result.stderr
    assert "--accept-terms" in result.stderr


def test_all_ten_arrive_in_the_trainers_layout_and_only_once(cijie, mirror, tmp_path):
    out = tmp_path / "corpora"
    command = ("corpora", "download", "--out", out, "--mirror", mirror.url, "--accept-terms")
    table = [line.split() for line in cijie(*command).stdout.splitlines()]
    assert table[1] == ["AS", "train", "144", "18", "126", "8", "7", "0.00", "8.00"]
    corpora = find_corpora(out)
    assert tuple(corpus.name for corpus in corpora) == BUILT_IN
    for corpus in corpora:
        assert corpus.path("test").read_bytes() == "我们 买 了 ３ 本 书 。\n".encode() * 20
        assert len(corpus.read("dev")) == (2 if corpus.name == "SXU" or corpus.has("words") else 20)
    assert sorted(corpora[0].known_words()) == ["书", "我们"]

    corpora[0].path("test").write_text("mine\n")
    assert "Keeping" in cijie(*command).stderr
    assert (corpora[0].text("test"), len(mirror.requests)) == ("mine\n", 2)


@pytest.mark.parametrize("resumes", [True, False])
def test_an_interrupted_download_goes_on(mirror, fetch, tmp_path, resumes):
    mirror.breaks_at, mirror.resumes = 1000, resumes
    with pytest.raises(CijieError, match="broke off after 1,000 bytes"):
        fetch()
    assert not (tmp_path / NAME).exists()
    mirror.breaks_at = None
    assert fetch() == fetch() == mirror.files[NAME]
    assert [asked for _, asked in mirror.requests] == [None, "bytes=1000-"]


def test_a_download_that_stopped_on_its_last_byte_is_kept(mirror, fetch, tmp_path):
    (tmp_path / NAME).with_suffix(".partial").write_bytes(mirror.files[NAME])
    assert fetch() == mirror.files[NAME]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data.replace("书".encode(), "画".encode(), 1),
        lambda data: data[:-50],
        lambda data: b"<html>Please sign in</html>",
    ],
)
def test_a_corrupt_download_is_discarded(mirror, fetch, archives, damage):
    mirror.files[NAME] = damage(archives[NAME])
    with pytest.raises(CijieError, match="damaged"):
        fetch()
    mirror.files[NAME] = archives[NAME]
    assert fetch() == archives[NAME]
    assert mirror.requests[-1] == (f"/{NAME}", None)


def test_a_copy_that_decayed_in_the_cache_is_fetched_again(mirror, fetch, tmp_path):
    (tmp_path / NAME).write_bytes(mirror.files[NAME][:100])
    assert fetch() == mirror.files[NAME]


def test_a_missing_or_oversized_file_is_named(mirror, fetch):
    mirror.stated_size = MOST_BYTES + 1
    with pytest.raises(CijieError, match="over the limit"):
        fetch()
    del mirror.files[NAME]
    with pytest.raises(CijieError, match=r"sighan2005\.zip \(HTTP 404\)"):
        fetch()
