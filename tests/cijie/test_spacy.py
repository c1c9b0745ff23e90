import pickle

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from cijie import CijieError, Segmenter
from cijie.api.spacy_tokenizer import create_tokenizer

SENTENCE = "王建华喜欢学习。"
NAME = "cijie.Tokenizer.v1"

# The entry point itself is tried on the installed wheel, by scripts/check_installed.py.
spacy.registry.tokenizers.register(NAME, func=create_tokenizer)


def blank(**settings):
    return spacy.blank("zh", config={"nlp": {"tokenizer": {"@tokenizers": NAME, **settings}}})


@pytest.fixture(scope="module")
def nlp():
    return blank(criterion="pku", force=["New York"])


@settings(max_examples=60)
@given(st.lists(st.sampled_from([*"  \t\n\r\u3000\xa0\u200b\0我们𠮷a1。", "New York", "👨‍👩‍👧"])))
def test_the_text_is_kept_and_the_words_are_cijie_s(nlp, pieces):
    doc = nlp(text := "".join(pieces))
    assert doc.text == text
    spans = [(token.idx, token.idx + len(token)) for token in doc if not token.is_space]
    assert tuple(spans) == Segmenter(force="New York").segment(text, "PKU").spans


def test_a_saved_pipeline_outlives_its_dictionary_files(tmp_path):
    (terms := tmp_path / "terms.txt").write_text("喜欢学习\n", encoding="utf-8")
    nlp = blank(criterion="PKU", force_files=[str(terms)])
    nlp.add_pipe("sentencizer")
    nlp.to_disk(tmp_path / "pipeline")
    terms.unlink()
    for copy in (
        spacy.load(tmp_path / "pipeline"),
        blank().from_bytes(nlp.to_bytes()),
        pickle.loads(pickle.dumps(nlp)),
    ):
        assert [token.text for token in copy(SENTENCE)] == ["王", "建华", "喜欢学习", "。"]


@pytest.mark.parametrize(("criterion", "cause"), [("all", "one criterion"), ("pk", "Unknown")])
def test_a_wrong_criterion_is_named(criterion, cause):
    with pytest.raises(CijieError, match=cause):
        blank(criterion=criterion)(SENTENCE)
