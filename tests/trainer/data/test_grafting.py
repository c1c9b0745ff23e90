import pytest

from cijie.core.text.alignment import from_words
from cijie.trainer.data.grafting import with_grafts
from cijie.trainer.data.text import TrainingText, stretches

CUTTING = ["老师 们 笑 了", "， 们 笑 了"] * 10
PRONOUNS = "我你他她它"


def text_of(*corpora):
    return TrainingText.of([[from_words(line.split()) for line in c] for c in corpora], 1)


def lines_of(text, corpus):
    marked = [chr(s) + " " * int(cut) for s, cut in zip(text.symbols, text.ends_word, strict=True)]
    spans = zip(*stretches(text.ends_line), strict=True)
    return ["".join(marked[a:b]).strip() for a, b in spans if text.corpus[a] == corpus]


def test_a_bound_suffix_gets_the_stems_of_a_corpus_that_cuts_it_off():
    joining = [f"听说 {pronoun}们 来 了" for pronoun in PRONOUNS] * 3
    text = text_of(joining, CUTTING)

    grown = with_grafts(text, 1, seed=0)

    assert lines_of(grown, 0)[: len(joining)] == joining
    assert set(lines_of(grown, 0)[len(joining) :]) == {"听说 老师们 来 了"}
    assert lines_of(grown, 1) == lines_of(text, 1)
    assert grown.corpus.tolist() == sorted(grown.corpus)


@pytest.mark.parametrize(
    "lines",
    [
        pytest.param([f"{pronoun}们 来" for pronoun in PRONOUNS], id="too rare to tell"),
        pytest.param(["我们 来"] * 15, id="in one word only"),
        pytest.param([*(f"{p}们 来" for p in PRONOUNS * 9), "猫 们"], id="cut off once"),
        pytest.param([f"{p}们 图们江" for p in PRONOUNS * 3], id="inside words too"),
    ],
)
def test_nothing_is_grafted_without_clear_evidence(lines):
    text = text_of(lines, CUTTING)
    assert lines_of(with_grafts(text, 1, seed=0), 0) == lines_of(text, 0)
