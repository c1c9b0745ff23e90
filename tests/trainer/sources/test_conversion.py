import io
import json
import zipfile

import pytest

from cijie.core.errors import CijieError
from cijie.trainer.data.corpora import Corpus
from cijie.trainer.sources.conversion import convert, known_corpora, open_files, own_corpus
from cijie.trainer.sources.statistics import statistics


def import_own(folder, out, name="MINE"):
    with open_files(folder) as files:
        convert(own_corpus(files, folder, name, None), files, Corpus(out))
    return Corpus(out)


def test_a_folder_that_the_user_has_is_recognised(cijie, archives, tmp_path):
    zipfile.ZipFile(io.BytesIO(archives["ud-gsdsimp.zip"])).extractall(tmp_path / "had")
    cijie("corpora", "import", tmp_path / "had", "--out", tmp_path / "out")
    rows = json.loads(cijie("corpora", "stats", tmp_path / "out", "--json").stdout)
    assert [(r["corpus"], r["split"], r["words"]) for r in rows] == [
        ("GSDSIMP", split, 140) for split in ("train", "dev", "test")
    ]


def test_a_corpus_with_a_file_missing_does_not_appear_in_part(archives, tmp_path):
    zipfile.ZipFile(io.BytesIO(archives["sighan2005.zip"])).extractall(had := tmp_path / "had")
    next(had.rglob("as_testing_gold.utf8")).unlink()
    with open_files(had) as files, pytest.raises(CijieError, match=r"as_testing_gold\.utf8 of AS"):
        convert(known_corpora(files, had)[0], files, Corpus(tmp_path / "AS"))
    assert not (tmp_path / "AS").exists()


def test_an_own_corpus_may_mix_formats_and_encodings(tmp_path):
    (tmp_path / "forum_training.txt").write_bytes("我们/r 今天/t 学习/v\n".encode("gbk") * 30)
    (tmp_path / "forum.test.bmes").write_bytes("他\tB\n们\tE\n来\tS\n".encode("utf-16"))
    (tmp_path / "latest-notes.txt").write_text("not a split")
    corpus = import_own(tmp_path, tmp_path / "out")
    assert [len(corpus.read(split)) for split in ("train", "dev")] == [27, 3]
    assert corpus.text("test") == "他们 来\n"


@pytest.mark.parametrize(
    ("files", "name", "message"),
    [
        ({"a.test": "好", "b.test": "好"}, "MINE", "could be the same split"),
        ({"notes": "好"}, "MINE", "no file with train, dev or test"),
        ({"test.txt": "\n"}, "MINE", "has no words"),
        ({"test.txt": "好"}, "../MINE", "cannot name a corpus"),
    ],
)
def test_what_is_unclear_is_refused(tmp_path, files, name, message):
    for file, text in files.items():
        (tmp_path / file).write_bytes(text.encode())
    with pytest.raises(CijieError, match=message):
        import_own(tmp_path, tmp_path / "out", name)


def test_a_file_that_is_no_archive_is_refused(tmp_path):
    (tmp_path / "train.txt").write_text("a b")
    with pytest.raises(CijieError, match="neither a folder nor a sound ZIP"):
        import_own(tmp_path / "train.txt", tmp_path / "out")


def test_statistics_count_a_run_of_digits_or_letters_once(tmp_path):
    (tmp_path / "train.txt").write_bytes("１９９８年 WTO 来\n".encode())
    (tmp_path / "test.txt").write_bytes("2024年 来\n\n去 去\n".encode())
    train, test = statistics(Corpus(tmp_path))
    assert (train.characters, test.characters, test.unique_words) == (4, 5, 3)
    assert (train.oov_rate, test.oov_rate, test.mean_sentence_length) == (0, 0.5, 2.5)


def test_real_files_convert_to_the_words_of_the_shared_corpora(shared, tmp_path):
    for file, name in {"zx.word_tag.txt": "ZX", "wtb.conll": "WTB", "as.utf8.txt": "AS"}.items():
        (folder := tmp_path / name).mkdir()
        (folder / f"test.{file}").write_bytes((shared / "formats" / file).read_bytes())
        lines = import_own(folder, folder / "out").text("test").splitlines()
        corpus = Corpus(shared / "corpora" / name)
        assert set(lines) <= {
            n for s in ("train", "dev", "test") for n in corpus.text(s).split("\n")
        }
