import json
import os
import select
import subprocess
import sys

import openpyxl
import pytest

from cijie.core.criteria import BUILT_IN

COMMAND = [sys.executable, "-m", "cijie", "segment"]
PIPES = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
SENTENCE = "我们喜欢学习。"
WORDS = "我们 喜欢 学习 。"


def test_each_input_line_gives_one_output_line_in_any_locale(cijie):
    text = f"{SENTENCE}\r\n\n \u2028\r我 们\0"
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    result = cijie("segment", stdin=text, env=locale)
    assert result.stdout.split("\n")[:3] == [WORDS, "", ""]
    assert result.stdout.count("\n") == 4
    assert result.stdout.split("\n")[3].startswith("我 们")
    assert result.stderr == ""


def test_an_empty_file_gives_no_output(cijie):
    assert cijie("segment", stdin="").stdout == ""


def test_files_of_several_formats_and_encodings_keep_their_origin(cijie, tmp_path):
    (tmp_path / "a.txt").write_bytes(f"\n{SENTENCE}\n".encode("gb18030"))
    (tmp_path / "b.csv").write_text(f"编号,text\n007,{SENTENCE}\n", encoding="utf-8")
    files = [tmp_path / "a.txt", "-", tmp_path / "b.csv"]
    result = cijie("segment", *files, "--criterion", "ALL", "--format", "jsonl", stdin="你好")
    _, first, piped, row = map(json.loads, result.stdout.splitlines())
    assert list(first["spans"]) == [*BUILT_IN, "UNC"]
    assert first["spans"]["PKU"] == [[0, 2], [2, 4], [4, 6], [6, 7]]
    assert (first["text"], first["source"], first["line"]) == (SENTENCE, str(files[0]), 2)
    assert (piped["text"], "source" in piped) == ("你好", False)
    assert row["columns"] == {"编号": "007"}


def test_dictionaries_keep_their_own_encoding_and_are_named_in_the_export(cijie, tmp_path):
    (tmp_path / "force.txt").write_text("喜欢学习\n", encoding="utf-8")
    (tmp_path / "terms.txt").write_bytes("蓋飯\n".encode("big5"))
    cijie(
        *("segment", "--force", tmp_path / "force.txt", "--dict", tmp_path / "terms.txt"),
        *("--encoding", "big5", "-c", "pku,ud", "--out", tmp_path / "out.xlsx"),
        stdin="我們喜歡學習。".encode("big5"),
    )
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    header, row = book.active.values
    assert (header[3:], row[3:]) == (("PKU", "UD"), ("我們 喜歡學習 。",) * 2)
    assert "terms.txt, force.txt" in book.properties.description


@pytest.mark.parametrize(
    ("arguments", "stdin", "message"),
    [
        (["missing.txt"], b"", "Cannot read missing.txt"),
        (["--criterion", "pkuu"], b"", "Unknown criterion 'pkuu'. Choose from AS,"),
        (["--column", "text"], b"", "--input-format"),
        (["--out", "words.docx"], b"", "Cannot write .docx files"),
        (["--dict", "-"], b"", "Give the dictionary as a file"),
        ([], f"{SENTENCE}\n".encode() + b"\xff\n", "standard input, line 2: the bytes FF"),
    ],
)
def test_a_mistake_gets_one_line(cijie, arguments, stdin, message):
    result = cijie("segment", *arguments, stdin=stdin, check=False)
    assert result.returncode == 1
    assert message in result.stderr
    assert result.stderr.count("\n") == 1


def test_a_closed_pipe_ends_it_quietly():
    with subprocess.Popen(COMMAND, **PIPES) as process:
        process.stdout.close()
        process.stdin.write(SENTENCE.encode())
        process.stdin.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize("encoding", [None, "gbk"])
def test_a_co_process_gets_each_answer_before_it_sends_more(encoding):
    command = [*COMMAND, *(["--encoding", encoding] if encoding else [])]
    with subprocess.Popen(command, **PIPES, bufsize=0) as process:
        try:
            for line, answer in [("abc", "abc"), ("é", "é"), ("", ""), (SENTENCE, WORDS)]:
                process.stdin.write(f"{line}\n".encode(encoding or "utf-8"))
                read_until(process.stdout.fileno(), f"{answer}\n")
            process.stdout.close()  # while it waits for more
            process.stdin.write(b"abc\n")
            assert (process.wait(60), process.stderr.read()) == (1, b"")
        finally:
            process.kill()


needs_terminal = pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")


def read_until(terminal, expected):
    seen = b""
    while expected.encode() not in seen:
        assert select.select([terminal], [], [], 60)[0], seen.decode(errors="replace")
        seen += os.read(terminal, 4096)


@needs_terminal
def test_a_typed_line_is_answered_before_the_next():
    terminal, other_end = os.openpty()
    with subprocess.Popen(COMMAND, stdin=other_end, stdout=other_end) as process:
        try:
            for _ in range(2):
                os.write(terminal, f"{SENTENCE}\n".encode())
                read_until(terminal, WORDS)
            os.write(terminal, b"\x04")
            assert process.wait(60) == 0
        finally:
            process.kill()


@needs_terminal
def test_progress_goes_to_a_terminal_and_stays_out_of_the_output(tmp_path):
    (tmp_path / "a.txt").write_text(SENTENCE, encoding="utf-8")
    terminal, other_end = os.openpty()
    command, env = [*COMMAND, tmp_path / "a.txt"], os.environ | {"TERM": "xterm"}
    assert subprocess.check_output(command, stderr=other_end, env=env).decode() == f"{WORDS}\n"
    read_until(terminal, "Segmenting")


def test_a_text_or_dictionary_with_no_chinese_gets_a_notice(cijie, tmp_path):
    (words := tmp_path / "words.txt").write_bytes("学校".encode("gbk"))
    arguments, text = ("segment", "--force", words), "医院".encode("gbk")
    notices = cijie(*arguments, stdin=text).stderr.splitlines()
    assert [line.partition(" holds no Chinese when read as UTF-8")[0] for line in notices] == [
        f"cijie: {words}",
        "cijie: standard input",
    ]
    settled = cijie(*arguments, "--encoding", "gbk", stdin=text)
    assert (settled.stdout, settled.stderr) == ("医院\n", "")
