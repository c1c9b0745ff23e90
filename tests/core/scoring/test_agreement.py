import random

import krippendorff
import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from cijie.core.scoring.agreement import agreement
from cijie.core.text.alignment import align, from_words
from cijie.core.text.cuts import with_cuts


def work(**annotators):
    return {name: {0: from_words(words.split())} for name, words in annotators.items()}


def test_the_worked_example():
    result = agreement(work(A="研究 生命 的 起源", B="研究生 命 的 起源"))
    assert (result.word_f1, result.kappa, result.gaps) == (1 / 2, 1 / 3, 6)


@pytest.mark.parametrize(("annotators", "share_finished"), [(2, 1), (3, 1), (4, 0.7)])
def test_kappa_and_alpha_match_the_libraries(annotators, share_finished):
    chance = random.Random(annotators)
    lengths = [chance.randint(1, 15) for _ in range(60)]
    truth = [[chance.random() < 0.6 for _ in range(length - 1)] for length in lengths]
    sentences, table = {}, []
    for name in "ABCD"[:annotators]:
        sentences[name], row = {}, []
        for number, gaps in enumerate(truth):
            if chance.random() < share_finished:
                own = [cut != (chance.random() < 0.15) for cut in gaps]
                cuts = np.flatnonzero(own) + 1
                sentences[name][number] = with_cuts("字" * lengths[number], cuts.tolist())
                row += own
            else:
                row += [np.nan] * len(gaps)
        table.append(row)
    table = np.array(table, dtype=float)

    result = agreement(sentences)

    assert result.alpha == pytest.approx(krippendorff.alpha(table, level_of_measurement="nominal"))
    for pair in result.pairs:
        both = table[["ABCD".index(pair.first), "ABCD".index(pair.second)]]
        assert pair.kappa == pytest.approx(cohen_kappa_score(*both[:, ~np.isnan(both).any(0)]))
    assert result.kappa == pytest.approx(np.mean([pair.kappa for pair in result.pairs]))


def test_whitespace_is_no_character():
    spaced = align("𠮷家 面馆", ["𠮷家", "面馆"])
    result = agreement({"A": {0: spaced}, "B": {0: from_words(["𠮷家", "面馆"])}})
    assert (result.gaps, result.word_f1, result.kappa, result.alpha) == (3, 1, 1, 1)


def test_what_is_undefined_is_none():
    every_gap_cut = agreement(work(A="我 来 了", B="我 来 了"))
    assert (every_gap_cut.word_f1, every_gap_cut.kappa, every_gap_cut.alpha) == (1, None, None)
    nothing_shared = agreement({"A": {0: from_words(["我"])}, "B": {1: from_words(["你"])}})
    assert (nothing_shared.sentences, nothing_shared.word_f1) == (0, None)
