"""What all commands have in common."""

import json
import os
from collections import defaultdict

import pytest
from typer.main import get_command

import cijie as package
from cijie.cli import build_app


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["segmnt"], "Did you mean 'segment'? See cijie --help."),
        (["segment", "--format", "pdf"], "'--format': 'pdf' is not one of 'text',"),
        (["score", "gold.txt"], "Missing argument 'PRED'. See cijie score --help."),
    ],
)
def test_a_wrong_option_gets_one_line(cijie, arguments, cause):
    result = cijie(*arguments, check=False)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert cause in result.stderr


def test_a_line_break_in_a_name_stays_on_the_line(cijie):
    result = cijie("segment", "a\nb.txt", check=False)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)


def test_no_command_gets_the_help(cijie):
    assert "\nCommands:\n" in cijie("corpora", check=False).stderr


def test_the_version(cijie):
    assert cijie("--version").stdout == f"cijie {package.__version__}\n"


def test_a_commands_own_exit_status_is_kept(cijie):
    result = cijie("dict", "check", "-", stdin="好|\n", check=False)
    assert (result.returncode, "1 rejected" in result.stderr) == (1, True)


def test_a_flag_has_the_same_short_form_in_every_command():
    spellings, waiting = defaultdict(set), [get_command(build_app())]
    for command in waiting:
        waiting += getattr(command, "commands", {}).values()
        for parameter in command.params:
            spellings[max(parameter.opts, key=len)].add(frozenset(parameter.opts))
    assert [flag for flag, forms in spellings.items() if len(forms) > 1] == []


def test_a_dash_pipes_segment_into_score(cijie, tmp_path):
    (tmp_path / "gold.txt").write_text("我们 喜欢 学习 。\n", encoding="utf-8")
    words = cijie("segment", "--out", "-", stdin="我们喜欢学习。").stdout
    assert (
        json.loads(cijie("score", tmp_path / "gold.txt", "-", "--json", stdin=words).stdout)["f1"]
        == 1
    )


def test_a_file_whose_name_is_not_utf_8_is_named_in_the_export(cijie, tmp_path):
    path = tmp_path / os.fsdecode("词表.txt".encode("gbk"))
    path.write_text("喜欢学习\n", encoding="utf-8")
    line = json.loads(cijie("segment", path, "--force", path, "--format", "jsonl").stdout)
    assert line["source"].endswith(line["dictionaries"][0])


def test_evaluate_keeps_the_results_of_other_text_unless_told(cijie, tmp_path):
    (tmp_path / "Mine").mkdir()
    for split in ("train", "test"):
        (tmp_path / f"Mine/{split}.txt").write_text("我们 喜欢 学习\n", encoding="utf-8")
    command = ("evaluate", tmp_path / "Mine", "--part", "scores", "-o", out := tmp_path / "a.json")
    cijie(*command)
    first = out.read_bytes()
    (tmp_path / "Mine/test.txt").write_text("他们 喜欢 音乐\n", encoding="utf-8")
    assert "--overwrite" in cijie(*command, check=False).stderr
    assert out.read_bytes() == first
    cijie(*command, "--overwrite")
    assert out.read_bytes() != first
