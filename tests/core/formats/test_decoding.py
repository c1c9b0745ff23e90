import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cijie.core.errors import CijieError
from cijie.core.formats.decoding import Lines, split_lines
from cijie.core.formats.reading import read_document

SIMPLIFIED = "今天下午我们在图书馆讨论了论文的结构。\n"
TRADITIONAL = "今天下午我們在圖書館討論了論文的結構。\n"


def decode(data, encoding=None, **how):
    lines = Lines(io.BytesIO(data), "a.txt", encoding, **how)
    return list(lines), lines.encoding, list(map(str, lines.notices))


@pytest.mark.parametrize(
    ("text", "codec", "name"),
    [
        (SIMPLIFIED, "utf-8", "UTF-8"),
        (SIMPLIFIED, "utf-8-sig", "UTF-8"),
        (SIMPLIFIED, "utf-16", "UTF-16"),
        (SIMPLIFIED, "utf-16-le", "UTF-16LE"),
        (SIMPLIFIED, "utf-16-be", "UTF-16BE"),
        (SIMPLIFIED, "utf-32", "UTF-32"),
        (SIMPLIFIED + "𠮷家", "gb18030", "GB18030"),
        (TRADITIONAL, "gb18030", "GB18030"),
        (TRADITIONAL, "big5", "Big5-HKSCS"),
        (TRADITIONAL + "佢喺深水埗", "big5hkscs", "Big5-HKSCS"),
        ("二〇〇五年香港的樂園開幕。", "big5hkscs", "Big5-HKSCS"),
        ("功能表", "big5", "Big5-HKSCS"),
        ("café", "utf-8", "UTF-8"),
        ("Привет, мир", "utf-8", "UTF-8"),
        ("a\0b\n", "utf-8", "UTF-8"),
        ("", "utf-8", "UTF-8"),
    ],
)
def test_the_encoding_is_detected(text, codec, name):
    assert decode(text.encode(codec))[:2] == (split_lines(text), name)


@pytest.mark.parametrize("text", ["医院", "学校", "谢谢"])
def test_a_file_with_no_chinese_gets_a_notice_and_naming_the_encoding_settles_it(text):
    (notice,) = decode(text.encode("gbk"))[2]
    assert re.match(r"a\.txt holds no Chinese when read as UTF-8.*--encoding", notice)
    assert decode(text.encode("gbk"), "gbk") == ([text], "GB18030", [])


@pytest.mark.parametrize(
    "text", ["", "12 + 3\n", r'{"text": "\u533b\u9662"}', "a\n" * 20_000 + "医"]
)
def test_no_notice_without_letters_or_with_chinese_anywhere(text):
    assert decode(text.encode())[2] == []


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_byte_order_mark_overrules_the_named_encoding(codec):
    assert decode("医院".encode(codec), "big5")[0] == ["医院"]


@pytest.mark.parametrize(
    ("text", "codec"), [("青霜釉", "utf-8"), ("医院", "gbk"), (TRADITIONAL.strip(), "big5")]
)
def test_a_hint_only_settles_a_doubt(text, codec):
    assert decode(text.encode(codec), "gbk", is_hint=True)[0] == [text]


@pytest.mark.parametrize(
    ("data", "encoding"),
    [
        ("こんにちは、みなさん".encode("shift_jis"), None),
        ("售价".encode("gbk") + b"\x805\n", "gbk"),
    ],
)
def test_what_no_offered_encoding_reads_is_refused(data, encoding):
    with pytest.raises(
        CijieError, match=r"line 1: .* not valid (UTF-8|GB18030).* save the file as"
    ):
        decode(data, encoding)


@pytest.mark.parametrize("codec", ["utf-8", "gb18030"])
@pytest.mark.parametrize(("before", "end"), [(2, "\n"), (5000, "\r\n"), (5000, "\r")])
def test_bad_bytes_are_reported_with_their_line(codec, before, end):
    line = SIMPLIFIED.replace("\n", end).encode(codec)
    with pytest.raises(CijieError, match=rf"a\.txt, line {before + 1}: the bytes FF"):
        decode(line * before + b"\xff" + line, codec if before == 2 else None)


def test_a_file_cut_inside_a_character_is_reported():
    with pytest.raises(CijieError, match="line 2"):
        decode((SIMPLIFIED + "结构").encode()[:-1])


@pytest.mark.parametrize(
    ("text", "codec"),
    [("plain\n" * 30_000 + SIMPLIFIED, "gbk"), (TRADITIONAL * 5000 + "深水埗", "big5hkscs")],
    ids=["ascii first", "hong kong characters last"],
)
def test_what_comes_late_in_a_file_is_read_right(text, codec):
    assert decode(text.encode(codec))[0] == split_lines(text)


@given(st.text("中a \r\n\u2028\x0c\x85", max_size=12), st.integers(0, 12))
def test_lines_end_at_lf_crlf_and_cr_only_wherever_a_chunk_ends(text, overhang):
    text = "x" * (2**16 - overhang) + text
    expected = re.findall(r"([^\r\n]*)(?:\r\n|\r|\n)", text + "\n" * (text[-1] not in "\r\n"))
    assert list(Lines(io.BytesIO(text.encode()), "a.txt", "utf-8")) == expected
    assert split_lines(text) == expected


@pytest.mark.parametrize("name", ["klingon", "base64"])
def test_an_unknown_encoding_lists_the_known(name):
    with pytest.raises(CijieError, match=r"Unknown encoding.*GB18030"):
        decode(b"a", name)


def test_other_kinds_of_file_are_named():
    with pytest.raises(CijieError, match="is a PDF file"):
        read_document("a.txt", b"%PDF-1.7\n")


def test_a_choice_on_little_evidence_gets_a_notice():
    (notice,) = decode("蓋飯".encode("big5"))[2]
    assert "is read as Big5-HKSCS, on little evidence" in notice
    assert decode("蓋飯".encode("big5"), "big5")[2] == decode(TRADITIONAL.encode("big5"))[2] == []


class Dripping(io.RawIOBase):
    """A pipe whose writer is slow: each read gives one piece."""

    def __init__(self, pieces):
        self.pieces = list(pieces)

    def readable(self):
        return True

    def readinto(self, buffer):
        piece = self.pieces.pop(0) if self.pieces else b""
        buffer[: len(piece)] = piece
        return len(piece)


@pytest.mark.parametrize("first", ["é", "序", "😀", "“a”", "°", "Ω", "𠮷", "\ufeff第一章"])
def test_a_first_line_in_utf_8_is_given_before_more_is_read(first):
    pipe = Dripping(f"{line}\n".encode() for line in (first, "我们喜欢学习。"))
    lines = iter(Lines(io.BufferedReader(pipe), "pipe"))
    assert (next(lines), len(pipe.pieces)) == (first.lstrip("\ufeff"), 1)
    assert list(lines) == ["我们喜欢学习。"]


@pytest.mark.parametrize("encoding", ["big5", "gb18030", "utf-16", "utf-8"])
def test_a_slow_pipe_is_not_judged_by_its_first_bytes(encoding):
    text = ["序", "我們喜歡學習，也喜歡在圖書館讀書和寫文章。"]
    pipe = Dripping(bytes([byte]) for byte in "\n".join(text).encode(encoding))
    assert list(Lines(io.BufferedReader(pipe), "pipe")) == text
