import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cijie.core.errors import CijieError
from cijie.core.formats.records import Record
from cijie.core.outside.aligned import align_row
from cijie.core.outside.answers import words_in_answer
from cijie.core.outside.changes import TextChange
from cijie.core.text.alignment import align
from cijie.core.text.segmentation import Segmentation

GOLD = [
    "老师 说 ： “ 明天 我们 去 图书馆 看书 。 ”",
    "同学们 听 了 ， 都 很 高兴 。",
    "第二天 早上 ， 大家 在 学校 门口 集合 ， 一起 坐 公共汽车 出发 。",
    "车上 静 。",
    "到 了 以后 ， 每个 人 都 借 了 两 本 自己 喜欢 的 书 。",
]
SENTENCES = [align(line.replace(" ", ""), line.split()) for line in GOLD]


def records(source, lines):
    return [Record(line, source, number) for number, line in enumerate(lines, 1)]


def aligned(lines, text=tuple(sentence.text for sentence in SENTENCES)):
    return align_row("tool", records("text", text), records("tool", lines))


def changed(*pairs):
    text = "\n".join(GOLD)
    for old, new in pairs:
        text = text.replace(old, new)
    return text.split("\n")


@pytest.mark.parametrize("separator", [" ", "/", "/ ", " / ", "|", " | ", "｜", "／", "\u3000"])
def test_any_separator_gives_the_same_words(separator):
    row = aligned(changed((" ", separator)))
    assert (row.sentences, row.changes) == (SENTENCES, [])


@pytest.mark.parametrize("separator", [" ", "/", "/ ", "|"])
def test_the_texts_own_slashes_and_bars_are_no_separators(separator):
    words = ["约", "3/4", "的", "人", "用", "和", "/", "或", "看", "http://a.cn/b", "吧"]
    row = aligned([separator.join(words)], ["".join(words)])
    assert (row.sentences[0].words, row.changes) == (words, [])


def test_other_marks_and_another_script_are_listed_and_cost_nothing():
    row = aligned(changed(("，", ","), ("“", '"'), ("书", "書")))
    assert (row.sentences, row.unknown) == (SENTENCES, {})
    assert row.changes == [
        TextChange("，", ",", [2, 3, 3, 5]),
        TextChange("书", "書", [1, 1, 5]),
        TextChange("“", '"', [1]),
    ]


def test_a_quotation_mark_may_move_to_the_next_line():
    row = aligned(changed(("”\n", "\n” ")))
    assert (row.sentences, row.changes) == (SENTENCES, [TextChange("”⏎", "⏎”", [1])])


def test_lines_may_be_joined():
    row = aligned([" ".join(GOLD)])
    assert (row.sentences, row.changes) == (SENTENCES, [TextChange("⏎", "", [1, 2, 3, 4])])


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [("图书馆", "图书", "图书馆"), ("图书馆", "图馆", "图书馆"), ("明天", "今天", "明天")],
)
def test_a_changed_word_is_left_out_of_the_score_and_the_rest_is_in(old, new, lost):
    row = aligned(changed((old, new), ("看书", "看 书")))
    wanted, found = row.scorable(0, SENTENCES[0])
    assert str(wanted) == GOLD[0].replace(f" {lost}", "")
    assert str(found) == str(wanted).replace("看书", "看 书")


def test_a_missing_line_has_no_row_and_an_added_one_does_no_harm():
    row = aligned(["结果 ：", *GOLD[:3], GOLD[4]])
    assert row.sentences == [*SENTENCES[:3], None, SENTENCES[4]]
    assert row.changes == [TextChange("", "结果：", [1]), TextChange("车上静。", "", [4])]
    assert not any(row.scorable(3, SENTENCES[3]))


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (GOLD[:3], "text goes on at line 4"),
        ([*changed(("，", ","))[:2], *GOLD[:1:-1]], "text, line 3 has '第二天"),
        (["今天 天气 很 好"], "text, line 1"),
    ],
)
def test_another_text_is_refused_where_its_letters_first_differ(lines, message):
    with pytest.raises(CijieError, match=message):
        aligned(lines)


def test_a_long_text_with_its_lines_in_another_order_is_refused():
    chance = random.Random(0)
    lines = ["".join(chr(chance.randrange(0x4E00, 0x9000)) for _ in range(30)) for _ in range(500)]
    assert not aligned(lines, lines).changes
    with pytest.raises(CijieError, match="differ"):
        aligned(chance.sample(lines, len(lines)), lines)


@given(
    st.lists(st.text("我们𠮷a1，/| \u0301", max_size=8), min_size=1, max_size=4),
    st.lists(st.text("，,。/|” ", max_size=3), min_size=1),
)
def test_whatever_marks_are_added_the_row_is_of_the_untouched_text(lines, marks):
    copies = ["".join(c + marks[n % len(marks)] for n, c in enumerate(line)) for line in lines]
    for line, sentence in zip(lines, aligned(copies, lines).sentences, strict=True):
        assert sentence is None or sentence == Segmentation(line, sentence.spans)


@pytest.mark.parametrize(
    "answer",
    [
        "我们 / 用 / Python / 研究 / 语言",
        "好的！原句：我们用Python研究语言\n\n**分词结果**：我们/用/Python/研究/语言\n\n希望有帮助。",
        "我们用Python研究语言\n```\n我们|用|Python|研究|语言\n```",
        "结果如下：\n1. 我们\n2. 用\n3. Python\n4. 研究\n5. 语言\n其中“研究”是动词。",
        'Here it is:\n```json\n[\n  "我们", "用", "Python",\n  "研究", "语言"\n]\n```',
        "['我们', '用', 'Python', '研究', '语言']",
        "我们/r 用/v Python/nx 研究/v 语言/n",
    ],
)
def test_the_words_are_found_in_a_chatty_answer(answer):
    text = "我们用Python研究语言"
    row = aligned([words_in_answer(answer, text)], [text])
    assert (str(row.sentences[0]), row.changes) == ("我们 用 Python 研究 语言", [])
