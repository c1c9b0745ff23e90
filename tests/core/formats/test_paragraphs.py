import pytest

from cijie.core.formats.reading import read_document
from cijie.core.formats.records import Format, ReadOptions

SRT = """1
00:00:01,000 --> 00:00:03,500
<i>我们明天去图书</i>
馆看书

2
00:00:04,000 --> 00:00:05,000 X1:40
{\\an8}2024

3
00:00:06,000 --> 00:00:07,000
好的
"""


def read(text, name="a.txt", **options):
    return read_document(name, text.encode(), ReadOptions(**options))


@pytest.mark.parametrize(
    "text",
    [
        '小林问:"饭好了吗?"⏎妈妈没有回答。',
        '牌子上写着"请勿入内。"',
        '牌子上写着"请勿入内。"⏎我们只好回去。',
        "他喊了一声“快跑！”就冲了出去。",
        "他喊了一声“快跑。”就冲了出去。",
        "那本书（你看过吗？）很有意思。⏎借给你吧。",
        "那本书(你看过吗?我没有!)很有意思。",
        '天黑了。⏎"回家吧。"⏎"好。"',
        "他说：“天黑了。⏎她问‘走吗？’我没理。”⏎大家笑了。",
        "“走吗？”，他问。",
        "“快跑！”的喊声传来。",
        "她说：'It's 好的。'⏎我点点头。",
        "“你去吗？”他问。⏎“不去！”她笑着说道。⏎“为什么？”⏎我不知道。",
        "他问：“去吗？”⏎她没有回答。",
        "这件事，（我没骗你！）是真的。",
        "他想，“为什么呢？”却没有问出口。",
        '这台是15"的。⏎那台是13"的。',
        "“引文没有收尾。⏎下一句照样切开。",
        '这是上一段引文的结尾。"',
    ],
)
def test_sentences_break_only_at_the_marks(text):
    document = read(text.replace("⏎", ""), sentences=True, format=Format.TEXT)
    assert [record.text for record in document.records] == text.split("⏎")


def test_wrapped_lines_are_joined_but_headings_and_paragraphs_are_kept():
    lines = [
        "第一章",
        "　　今天下午我们在图书",
        "馆讨论了论文的结构和写",
        "法。",
        "老师推荐了一本叫 Deep",
        "Learning 的书给我们看。",
        "　　大家都觉得很有意思",
        "",
        "完",
    ]
    assert [(r.line, r.text) for r in read("\n".join(lines), join_lines=True).records] == [
        (1, "第一章"),
        (2, "　　今天下午我们在图书馆讨论了论文的结构和写法。"),
        (5, "老师推荐了一本叫 Deep Learning 的书给我们看。"),
        (7, "　　大家都觉得很有意思"),
        (9, "完"),
    ]


def test_lines_that_were_never_wrapped_are_not_joined():
    lines = ["今天下午我们在图书馆。", "老师来了。", "大家都觉得很有意思。"]
    assert [r.text for r in read("\n".join(lines), join_lines=True).records] == lines


@pytest.mark.parametrize("name", ["a.srt", "a.txt"])
def test_subtitles_are_read_as_their_text(name):
    records = read(SRT, name).records
    assert [record.text for record in records] == ["我们明天去图书", "馆看书", "2024", "好的"]
    assert (records[2].line, records[2].columns) == (
        8,
        {"start": "00:00:04,000", "end": "00:00:05,000"},
    )
    joined = read(SRT, name, join_lines=True).records
    assert [record.text for record in joined] == ["我们明天去图书馆看书", "2024", "好的"]
