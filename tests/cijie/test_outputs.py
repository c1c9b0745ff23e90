"""No command writes over stored work or an input, and a stream is written to as it stands."""

import io
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from cijie import CijieError, Segmenter
from cijie.cli import build_app
from cijie.core.models.loading import model_folder
from cijie.core.storage import data_folder, database_files
from cijie.db.database import locate_database

SENTENCE, WORDS = "我们喜欢学习。\n", "我们 喜欢 学习 。\n"
WRITERS = {
    "segment": "segment text.txt --out",
    "compare": "compare text.txt --out",
    "export": "dict export terms --overwrite",
    "backup": "backup --overwrite",
    "evaluate": "evaluate Mine --part scores --overwrite --out",
    "experiment": "experiment sun-steps Mine --out",
    "adapt": "adapt Mine/train.txt --name MINE --out",
}


def run(command, *more):
    build_app(command.split()[:1])([*command.split(), *map(str, more)], standalone_mode=False)


def shell(line):
    buffered = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    line = f'"{sys.executable}" -m cijie {line}'
    return subprocess.run(line, shell=True, env=buffered, capture_output=True, text=True).stderr


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("text.txt").write_text(SENTENCE, encoding="utf-8")
    Path("Mine").mkdir()
    for split in ("train", "test"):
        Path(f"Mine/{split}.txt").write_text(WORDS, encoding="utf-8")


@pytest.mark.parametrize("command", WRITERS.values(), ids=WRITERS)
def test_no_command_writes_over_a_database(command, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "sqlite:///named.db")
    with closing(sqlite3.connect("other.db")) as connection:
        connection.execute("CREATE TABLE work (id)")
    Path("link.csv").symlink_to("named.db")
    usual = data_folder() / "cijie.db"
    for name in (usual, f"{usual}-wal", "named.db-shm", "link.csv", "other.db"):
        with pytest.raises(CijieError, match="belongs to a database"):
            run(command, name)


@pytest.mark.parametrize("url", ["sqlite:///a.db", "sqlite+pysqlite:///词%20典.db?timeout=5"])
def test_the_guard_finds_the_database_where_it_is_opened(url, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", url)
    with closing(locate_database()) as database:
        assert database.path in database_files()


@pytest.mark.parametrize(
    ("command", "out"),
    [
        (WRITERS["segment"], "Mine/../text.txt"),
        ("segment text.txt --force Mine/test.txt --out", "Mine/test.txt"),
        ("compare text.txt --model own --out", "own/manifest.json"),
        (WRITERS["evaluate"], "Mine/test.txt"),
        (WRITERS["experiment"], "Mine/train.txt"),
        (WRITERS["adapt"], "Mine/train.txt"),
    ],
)
def test_no_command_writes_over_an_input(command, out):
    Path("own").mkdir()
    shutil.copy(model_folder("lstm") / "manifest.json", "own")
    with pytest.raises(CijieError, match="is also an input"):
        run(command, out)


def test_the_api_has_the_same_guard():
    with pytest.raises(CijieError, match="belongs to a database"):
        Segmenter().segment_files("text.txt", data_folder() / "cijie.db")
    with Path("text.txt").open("ab") as out, pytest.raises(CijieError, match="is also an input"):
        Segmenter().segment_files("text.txt", out)


@pytest.mark.parametrize(
    "line",
    [
        "segment -o text.txt < text.txt",
        "segment text.txt >> text.txt",
        "segment -o /dev/stdout < text.txt >> text.txt",
    ],
)
def test_a_redirected_input_is_an_input_too(line):
    assert "is also an input" in shell(line)
    assert Path("text.txt").read_text(encoding="utf-8") == SENTENCE


def test_no_output_is_appended_to_the_database():
    assert "belongs to a database" in shell('--version >> "$CIJIE_HOME/cijie.db"')


def test_dev_stdout_is_appended_to():
    Path("log").write_text("before\n")
    assert shell("segment text.txt -o /dev/stdout >> log") == ""
    assert Path("log").read_text(encoding="utf-8") == f"before\n{WORDS}"


@pytest.mark.parametrize(
    ("name", "read", "expected"),
    [
        ("compare", json.loads, "disagreements"),
        ("evaluate", json.loads, "parts"),
        ("export", bytes.decode, "喜欢学习"),
        ("backup", lambda data: zipfile.ZipFile(io.BytesIO(data)).namelist(), "cijie.db"),
    ],
)
def test_every_command_writes_to_an_open_file_as_it_stands(name, read, expected):
    run("dict add terms 喜欢学习")
    with Path("log").open("ab", buffering=0) as log:
        log.write(b"before\n")
        run(WRITERS[name], f"/dev/fd/{log.fileno()}")
    before, _, written = Path("log").read_bytes().partition(b"\n")
    assert before == b"before"
    assert expected in read(written)


def test_a_path_that_cannot_be_written_is_refused_before_the_work():
    with pytest.raises(NotADirectoryError, match=r"text\.txt"):
        run("segment Mine/test.txt --criterion unknown --out text.txt/words.txt")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_gets_one_line():
    run("dict add terms 喜欢学习")
    assert shell("dict list > /dev/full") == "cijie: No space left on device.\n"


def test_a_closed_pipe_ends_a_workbook_quietly():
    assert shell("segment text.txt --format xlsx | true") == ""


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_command_says_nothing_and_leaves_no_draft(stop):
    with subprocess.Popen(
        [sys.executable, "-m", "cijie", "segment", "--out", "out/words.txt"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not any(Path().glob("out/**/words.txt")):
            time.sleep(0.02)
        process.send_signal(stop)
        assert process.stderr.read() == b""
    assert process.returncode == (130 if stop == signal.SIGINT else -stop)
    assert not any(Path("out").iterdir())


INTERRUPTED_RESTORE = """
import signal, sys
from sqlalchemy import Engine, event
from cijie.cli import main

@event.listens_for(Engine, "do_execute")
@event.listens_for(Engine, "do_executemany")
def interrupt(cursor, statement, *_):
    if statement.startswith("INSERT INTO dictionaries"):
        signal.raise_signal(signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.argv = ["cijie", "restore", "backup.zip", "--replace"]
main()
"""


def test_ctrl_c_inside_a_statement_ends_a_restore_quietly():
    run("dict add terms 喜欢学习")
    run("backup backup.zip")
    result = subprocess.run([sys.executable, "-c", INTERRUPTED_RESTORE], capture_output=True)
    assert (result.returncode, result.stderr) == (130, b"")
