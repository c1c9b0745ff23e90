import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cijie.core.errors import CijieError
from cijie.core.formats.decoding import Lines, decode, split_lines

SIMPLIFIED = "今天下午我们在图书馆讨论了论文的结构。\n"
TRADITIONAL = "今天下午我們在圖書館討論了論文的結構。\n"


@pytest.mark.parametrize(
    ("text", "codec", "name"),
    [
        (SIMPLIFIED, "utf-8", "UTF-8"),
        (SIMPLIFIED, "utf-8-sig", "UTF-8"),
        (SIMPLIFIED, "utf-16", "UTF-16LE"),
        (SIMPLIFIED, "utf-16-le", "UTF-16LE"),
        (SIMPLIFIED, "utf-16-be", "UTF-16BE"),
        (SIMPLIFIED, "utf-32", "UTF-32-LE"),
        (SIMPLIFIED + "𠮷家", "gb18030", "GB18030"),
        (TRADITIONAL, "gb18030", "GB18030"),
        (TRADITIONAL, "big5", "Big5"),
        (TRADITIONAL + "佢喺深水埗", "big5hkscs", "Big5-HKSCS"),
        ("医院", "gbk", "GB18030"),
        ("学校", "gbk", "GB18030"),
        ("功能表", "big5", "Big5"),
        ("café", "utf-8", "UTF-8"),
        ("Привет, мир", "utf-8", "UTF-8"),
        ("a\0b\n", "utf-8", "UTF-8"),
        ("", "utf-8", "UTF-8"),
    ],
)
def test_the_encoding_is_detected(text, codec, name):
    assert decode(text.encode(codec), "a.txt") == (text, name)


@pytest.mark.parametrize(("text", "codec"), [("蓋飯", "big5"), ("谢谢", "gbk")])
def test_a_doubt_shows_both_readings_and_naming_the_encoding_settles_it(text, codec):
    with pytest.raises(CijieError, match=f"in doubt.*{text}.*--encoding"):
        decode(text.encode(codec), "a.txt")
    assert decode(text.encode(codec), "a.txt", codec).text == text


def test_text_in_a_foreign_encoding_is_refused():
    with pytest.raises(CijieError, match="does not read as Chinese"):
        decode("こんにちは、みなさん".encode("shift_jis"), "a.txt")


@pytest.mark.parametrize("codec", ["utf-8", "gb18030"])
@pytest.mark.parametrize(("before", "end"), [(2, "\n"), (5000, "\r\n"), (5000, "\r")])
def test_bad_bytes_are_reported_with_their_line(codec, before, end):
    line = SIMPLIFIED.replace("\n", end).encode(codec)
    with pytest.raises(CijieError, match=rf"a\.txt, line {before + 1}: the bytes FF"):
        decode(line * before + b"\xff" + line, "a.txt")


def test_a_file_cut_inside_a_character_is_reported():
    with pytest.raises(CijieError, match="line 2"):
        decode((SIMPLIFIED + "结构").encode()[:-1], "a.txt")


@pytest.mark.parametrize(
    ("text", "codec"),
    [("plain\n" * 30_000 + SIMPLIFIED, "gbk"), (TRADITIONAL * 5000 + "深水埗", "big5hkscs")],
    ids=["ascii first", "hong kong characters last"],
)
def test_what_comes_late_in_a_file_is_read_right(text, codec):
    assert decode(text.encode(codec), "a.txt").text == text


@given(st.text("中a \r\n\u2028\x0c\x85", max_size=12), st.integers(0, 12))
def test_lines_end_at_lf_crlf_and_cr_only_wherever_a_chunk_ends(text, overhang):
    text = "x" * (2**16 - overhang) + text
    expected = re.findall(r"([^\r\n]*)(?:\r\n|\r|\n)", text + "\n" * (text[-1] not in "\r\n"))
    assert list(Lines(io.BytesIO(text.encode()), "a.txt", "utf-8")) == expected
    assert split_lines(text) == expected


@pytest.mark.parametrize("name", ["klingon", "base64"])
def test_an_unknown_encoding_lists_the_known(name):
    with pytest.raises(CijieError, match=r"Unknown encoding.*GB18030"):
        decode(b"a", "a.txt", name)


def test_other_kinds_of_file_are_named():
    with pytest.raises(CijieError, match="is a PDF file"):
        decode(b"%PDF-1.7\n", "a.txt")
