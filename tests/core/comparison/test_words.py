from collections import Counter

import pytest

from cijie.core.comparison.candidates import Reason, find_candidates, select_candidates
from cijie.core.comparison.concordance import occurrences, word_occurrences
from cijie.core.comparison.statistics import Statistics, WordCounts


def test_statistics_match_a_count_by_hand(make_corpus, lstm):
    lines = ["我们|的|鑫淼焱|。", "我们|的|，|2031"]
    corpus = make_corpus(PKU=lines, mine=["我|们|的|鑫淼焱|。", lines[1]])
    words = WordCounts(corpus, lstm.lexicon)
    # No corpus has 鑫淼焱. Any four digits are known, since runs count by their length.
    assert words.statistics("PKU") == Statistics(6, 4, 13 / 6, 2 / 4, 1 / 6, 1 / 6)
    with_punctuation = words.statistics("PKU", punctuation=True)
    assert (with_punctuation.tokens, with_punctuation.types) == (8, 6)
    assert words.statistics("mine").oov_rate is None


def test_a_text_of_punctuation_has_no_measures(make_corpus, lstm):
    words = WordCounts(make_corpus(PKU=["。|！"], AS=["。！"]), lstm.lexicon)
    assert words.statistics("PKU") == Statistics(0, 0, None, None, None, None)


def test_each_row_has_its_own_frequency_list(make_corpus, lstm):
    rows = {"A": ["一个|人|一个", "人|一个"], "B": ["一|个|人|一|个", "人|一个"]}
    corpus = make_corpus(**rows)
    words = WordCounts(corpus, lstm.lexicon)
    for row, (name, lines) in enumerate(rows.items()):
        listed = [(words.words[n], words.counts[row, n]) for n in words.ranked(name)]
        assert dict(listed) == Counter("|".join(lines).split("|"))
        assert listed == sorted(listed, key=lambda item: -item[1])
    assert [words.words[n] for n in words.ranked("B", search="個")] == ["个", "一个"]
    assert word_occurrences(corpus, "一个", "B").tolist() == [[7, 9]]
    assert occurrences(corpus, "一个").tolist() == [[0, 2], [3, 5], [7, 9]]


@pytest.fixture(scope="module")
def candidates(make_corpus, lstm):
    frames = ["他|买|{}|了", "用|{}|吧", "{}|很|贵", "看|{}|去"]
    filler = ["天|气|不|错|山|高|水|长"] * 400

    def lines(wavering):
        strings = ["鑫淼焱", "犇骉|猋麤", "我们", "不|知道", "Python"]
        made = [frame.format(string) for string in strings for frame in frames]
        made += [frame.format(cut) for frame, cut in zip(frames, wavering, strict=True)]
        return [*made, "买|龘靐", "用|龘靐", *filler]

    corpus = make_corpus(A=lines(["羴鱻", "羴|鱻"] * 2), B=lines(["羴鱻"] * 4))
    return find_candidates(corpus, lstm.lexicon)


def test_candidates_are_terms_and_not_fragments_phrases_or_rare_or_known_words(candidates):
    assert {(c.term, c.frequency, c.reason, c.kept_whole, c.usual_cut) for c in candidates} == {
        ("鑫淼焱", 4, Reason.UNKNOWN, 1, ""),
        ("羴鱻", 4, Reason.INCONSISTENT, 0.75, "羴|鱻"),
        ("犇骉猋麤", 4, Reason.COMPOUND, 0, "犇骉|猋麤"),
        ("犇骉", 4, Reason.UNKNOWN, 1, ""),
        ("猋麤", 4, Reason.UNKNOWN, 1, ""),
    }


def test_candidates_can_be_searched_and_filtered(candidates):
    assert [c.term for c in select_candidates(candidates, "麤", Reason.COMPOUND)] == ["犇骉猋麤"]
