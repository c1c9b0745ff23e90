from cijie.core.text.alignment import from_words
from cijie.trainer.data.punctuating import clauses_of, with_punctuation

CLAUSES = [from_words(clause.split()) for clause in ["山 高", "君子 遠 行", "水 長"] * 40]


def test_marks_are_words_between_the_clauses_and_nothing_else_changes():
    sentences = with_punctuation(CLAUSES, 0.5, seed=1)
    assert clauses_of(sentences) == CLAUSES
    assert {sentence.text[-1] in "。？！" for sentence in sentences} == {True, False}
    assert any("高，君子" in sentence.text for sentence in sentences)


def test_a_corpus_with_punctuation_stays_as_it_is():
    punctuated = [*CLAUSES, from_words(["善", "。"])]
    assert with_punctuation(punctuated, 1.0, seed=1) == punctuated
