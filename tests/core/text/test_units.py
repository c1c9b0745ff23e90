import numpy as np
import opencc
import pytest

from cijie.core.errors import CijieError
from cijie.core.text.alignment import align, from_words
from cijie.core.text.constraints import Constraints
from cijie.core.text.cuts import with_cuts
from cijie.core.text.folding import fold
from cijie.core.text.units import split_units
from cijie.trainer.data.corpora import find_corpora
from cijie.trainer.data.text import gold_gaps


def pieces(text):
    units = split_units(text)
    return [text[start:end] for start, end in zip(units.starts, units.ends, strict=True)]


def joined_by_constraints(text):
    """The words that remain when a model wants to cut everywhere."""
    units = split_units(text)
    constraints = Constraints.of(units)
    ends = units.ends[constraints.cuts | constraints.free].tolist()
    return [text[a:b].strip() for a, b in zip([0, *ends], ends, strict=False)]


def test_folding_takes_one_character_to_one():
    assert fold("ＧＰＵ　ｶ１，İß…米娅・洛文") == "gpu カ1,İß…米娅·洛文"


@pytest.mark.parametrize("config", ["s2t", "s2tw", "s2hk"])
def test_both_scripts_fold_alike(config):
    text = "他头发干了以后，看着面条里的两只虾，为什么不吃？"
    converted = opencc.OpenCC(config).convert(text)
    assert converted != text
    assert fold(converted) == fold(text)


def test_look_alikes_are_the_same_to_a_model_as_the_ordinary_characters():
    copied, typed = (
        split_units("⽅⾞⻓⻄⺠⾭㆒\uf90a\uf9d1\uf902"),
        split_units("方車长西民青一金六車"),
    )
    assert copied.symbols.tolist() == typed.symbols.tolist()
    assert copied.script.tolist() == typed.script.tolist()


@pytest.mark.parametrize(
    "expected",
    [
        ["\ufeff图", "书\u200b", "葛\U000e0100", "co\u00adop", "1\u20602"],
        ["唸", "ㄒㄩㄝˊ", "ㄒㄧㄠˋ", "ok", "ㄨㄛˇ", "˙ㄉㄜ", "ㄕˋ", "ㄇㄚ˙", "ㄅ", "ㄆ"],
        ["🇨🇳", "🇯🇵\ufe0f", "🇨", "好", "🇯🇵"],
    ],
)
def test_invisible_characters_tone_marks_and_flags_stay_in_their_units(expected):
    assert pieces("".join(expected)) == expected


def test_a_decomposed_word_is_as_long_to_a_model_as_a_composed_one():
    assert (
        split_units("e\u0301 ne\u0301e").symbols.tolist() == split_units("é née").symbols.tolist()
    )


def test_a_unit_is_a_cluster_or_a_run():
    text = "ＡI有2024个cafe\u0301s 👩🏽‍🚀🇨🇳🇯🇵1️⃣𠮷"
    assert pieces(text) == [
        "ＡI",
        "有",
        "2024",
        "个",
        "cafe\u0301s",
        "👩🏽‍🚀",
        "🇨🇳",
        "🇯🇵",
        "1️⃣",
        "𠮷",
    ]


def test_lines_end_at_lf_crlf_and_cr_only():
    starts, ends = split_units("一\r\n二\r三\n\n四\u2028五\x85六").lines
    assert (ends - starts).tolist() == [1, 1, 1, 3]


@pytest.mark.parametrize(
    "word",
    [
        "12,480",
        "1,234,567.89",
        "０．８",
        "192.168.0.1",
        "https://example.org/a_b?id=7",
        "https://example.org/wiki/Word_(unit)",
        "ｗｗｗ．ｅｘａｍｐｌｅ．ｏｒｇ",
        "desk.one+cn@example.com",
    ],
)
@pytest.mark.parametrize("after", "。，.)")
def test_numbers_and_addresses_are_never_cut(word, after):
    assert joined_by_constraints(f"见{word}{after}好") == ["见", word, after, "好"]


@pytest.mark.parametrize("text", ["1,2", "12，480", "1990,200", "3月", "2个"])
def test_lists_dates_and_measures_are_left_to_the_model(text):
    assert joined_by_constraints(text) == pieces(text)


@pytest.mark.parametrize(
    "text",
    ["2023/11/28", "２０２３－１１－２８", "11：30", "9:05:59", "010-55550100", "1\u200b1:30"],
)
def test_the_gaps_around_a_dates_separators_share_one_probability(text):
    units = split_units(f"于{text}到")
    lopsided = np.linspace(0, 1, len(units), dtype=np.float32)
    before, *inside, after, _ = Constraints.of(units).apply(lopsided)
    assert inside == pytest.approx([lopsided[1:-2].mean()] * len(inside))
    assert (before, after) == (lopsided[0], lopsided[-2])


@pytest.mark.parametrize(
    "expected",
    [
        "#|北京暴雨|#|今天",
        "看|＃|iPhone15|＃|发布",
        "#|2024新年|#|#|学C|#",
        "好吃|#|美食|#|旅行|#|vlog",
        "用C#和F#写",
        "3#楼和4#楼的#1",
        "弹#F，",
        "电话|(|010|)|55550100",
        "见|https://example.org/#top|吧",
    ],
)
def test_the_signs_of_hashtags_and_area_codes_stand_alone(expected):
    text = expected.replace("|", "")
    units = split_units(text)
    assert with_cuts(text, units.ends[Constraints.of(units).cuts]).words == expected.split("|")


def test_words_get_a_space_only_where_runs_would_fuse():
    gold = from_words(["他", "no", "table", "7", "2.5", "公斤"])
    assert gold.text == "他no table7 2.5公斤"
    assert gold.words == ["他", "no", "table", "7", "2.5", "公斤"]


def test_aligning_words_to_another_text_names_the_first_difference():
    assert align(" 春天 来了", ["春", "天来", "了"]).spans == ((1, 2), (2, 5), (5, 6))
    with pytest.raises(CijieError, match="character 3"):
        align("春天来了", ["春天", "去", "了"])


def test_a_perfect_model_can_reach_the_gold_through_the_pipeline(shared):
    for corpus in find_corpora(shared / "corpora"):
        gold = corpus.read("dev")
        units, ends_word = gold_gaps(gold)
        cuts = Constraints.of(units).apply(ends_word.astype("float32")) > 0.5
        ends = units.ends[cuts].tolist()
        starts = units.starts[[True, *cuts[:-1]]].tolist()
        wanted, offset = set(), 0
        for sentence in gold:
            wanted |= {(offset + a, offset + b) for a, b in sentence.spans}
            offset += len(sentence.text) + 1
        right = len(wanted & set(zip(starts, ends, strict=True)))
        assert 2 * right / (len(wanted) + len(ends)) > 0.998, corpus.name
