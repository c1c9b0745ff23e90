import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from cijie.core.storage import replacing

WRITER = """
import sys, pathlib
from cijie.core.storage import replacing
with replacing(pathlib.Path(sys.argv[1])) as draft:
    draft.write_text("new")
    print(flush=True)
    input()
"""


def write(path, text="text"):
    with replacing(path) as draft:
        draft.write_text(text)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_replaced_file_keeps_its_permissions_and_the_links_to_it(tmp_path):
    write(tmp_path / "file", "old")
    (tmp_path / "file").chmod(0o640)
    (tmp_path / "link").symlink_to("file")
    write(tmp_path / "link", "new")
    assert (tmp_path / "file").read_text() == "new"
    assert stat.S_IMODE((tmp_path / "file").stat().st_mode) == 0o640
    assert names(tmp_path) == ["file", "link"]


def test_the_draft_of_a_killed_process_is_removed_and_that_of_a_live_one_is_not(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        subprocess.Popen([sys.executable, "-c", WRITER, tmp_path / "live"], **pipes) as live,
        subprocess.Popen([sys.executable, "-c", WRITER, tmp_path / "dead"], **pipes) as dead,
    ):
        assert live.stdout.readline() == dead.stdout.readline() == b"\n"
        dead.kill()
        dead.wait()
        for path in tmp_path.rglob("*"):
            os.utime(path, (0, 0))
        write(tmp_path / "next")
        assert len(list(tmp_path.glob(".partial-*"))) == 1
        live.communicate(b"\n")
    assert names(tmp_path) == ["live", "next"]


def test_a_draft_with_no_lock_is_removed_only_when_it_has_long_been_still(tmp_path):
    for name in (".partial-still000", ".partial-growing0", ".partial-mine"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "out.txt").touch()
        os.utime(tmp_path / name, (0, 0))
        if "growing" not in name:
            os.utime(tmp_path / name / "out.txt", (0, 0))
    write(tmp_path / "next")
    assert names(tmp_path) == [".partial-growing0", ".partial-mine", "next"]


def test_a_folder_that_was_moved_aside_comes_back_if_the_swap_is_cut_short(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    write(tmp_path / "model/weights", "old")
    monkeypatch.setattr(Path, "replace", interrupt)
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "model") as draft:
        draft.mkdir()
    assert (tmp_path / "model/weights").read_text() == "old"
