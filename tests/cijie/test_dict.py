"""The storage commands. They run in this process, since each start would import SQLAlchemy."""

import pytest
from typer.testing import CliRunner

from cijie.cli import build_app
from cijie.core.errors import CijieError

APP = build_app(["dict", "migrate", "backup", "restore"])


def run(*arguments, exit_code=0):
    result = CliRunner().invoke(APP, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result


def test_a_dictionary_from_import_to_segment_and_export(tmp_path, cijie):
    terms = tmp_path / "terms.txt"
    terms.write_bytes("青霜釉茶盏 5 n\n青霜釉茶盞\n好|\n好|吃\n".encode("gb18030"))
    assert "青霜釉茶盏\tsuggest\tall\t\t5\tn\n" in run("dict", "check", terms, exit_code=1).stdout

    imported = run("dict", "import", "陶瓷", terms, "--kind", "force")
    assert "line 3: rejected '好|'. A split needs" in imported.stderr
    assert "2 accepted, 1 duplicate, 1 rejected" in imported.stderr
    run("dict", "add", "陶瓷", "周入", "--kind", "force", "-c", "pku", "--note", "a test")
    assert run("dict", "show", "陶瓷", "TEST").stdout == "周入\tforce\tPKU\ta test\n"

    text = tmp_path / "text.txt"
    text.write_text("这批青霜釉茶盏下周入窑。", encoding="utf-8")
    assert " 青霜釉茶盏 下 周入 窑" in cijie("segment", "--use", "陶瓷", "-c", "PKU", text).stdout
    assert (
        "周入\tforce\t1\t1\t1" in run("dict", "effect", text, "--use", "陶瓷", "-c", "pku").stdout
    )

    exported = run("dict", "export", "陶瓷", "-", "--format", "jieba")
    assert exported.stdout == "青霜釉茶盏 5 n\n周入\n"
    assert "cannot express them: 1, such as 好|吃" in exported.stderr
    with pytest.raises(CijieError, match="exists already"):
        run("dict", "export", "陶瓷", terms)


def test_an_import_says_how_much_it_changes_and_a_bad_sample_stores_nothing(tmp_path):
    (terms := tmp_path / "terms.txt").write_text("天去\n", encoding="utf-8")
    (text := tmp_path / "text.txt").write_text("我们明天去学校。\n" * 3, encoding="utf-8")
    options = ("--kind", "force", "--sample", text, "--sample-criterion")

    quiet, loud = run("dict", "check", terms), run("dict", "check", terms, *options, "pku")

    assert "changes 0 of the" in quiet.stderr
    assert "Warning" not in quiet.stderr
    assert "Under PKU, this list changes 6 of the 15 words (40.0%)" in loud.stderr
    assert "明天|去 → 明|天去\nWarning: that is many" in loud.stderr
    with pytest.raises(CijieError, match="Name one criterion"):
        run("dict", "import", "a", terms, *options, "all")
    assert run("dict", "list").stdout == ""


def test_an_import_that_rejects_every_line_fails(tmp_path):
    (terms := tmp_path / "terms.txt").write_text("好|\n", encoding="utf-8")
    run("dict", "import", "a", terms, "--input-format", "LIST", exit_code=1)
    assert run("dict", "list").stdout == ""


def test_dictionaries_are_managed_and_changes_undone():
    run("dict", "create", "a")
    run("dict", "add", "a", "茶盏", "好|吃")
    run("dict", "copy", "a", "b")
    run("dict", "rename", "b", "c")
    run("dict", "on", "c")
    run("dict", "off", "a")
    with pytest.raises(CijieError, match="no entry '茶杯', so nothing was removed"):
        run("dict", "remove", "c", "茶盏", "茶杯")
    run("dict", "remove", "c", "好|吃")
    run("dict", "delete", "a")
    assert run("dict", "list").stdout == "c\t1\ton\n"

    run("dict", "undo")
    run("dict", "undo")
    assert run("dict", "list").stdout == "a\t2\toff\nc\t2\ton\n"
    assert "remove 好|吃 −1\tundone" in run("dict", "history", "c").stdout


def test_migrate_backup_and_restore(tmp_path, monkeypatch):
    assert "Set up" in run("migrate").stdout
    assert "up to date" in run("migrate").stdout
    run("dict", "add", "a", "茶盏")
    assert "rows: 4;" in run("backup", tmp_path / "backup.zip").stdout

    monkeypatch.setenv("DATABASE_URL", f"sqlite:///{tmp_path}/new/other.db")
    run("restore", tmp_path / "backup.zip")
    assert run("dict", "show", "a").stdout == "茶盏\tsuggest\tall\n"
    assert "is saved in" in run("restore", tmp_path / "backup.zip", "--replace").stdout


def test_the_header_row_can_be_set(cijie, tmp_path):
    (path := tmp_path / "a.csv").write_text("我的\n旧称\n茶碗\n", encoding="utf-8")
    assert cijie("dict", "check", path, "--header-row", "2").stdout == "茶碗\tsuggest\tall\n"


def test_an_entry_may_be_limited_to_a_row_of_the_open_model(cijie):
    cijie("dict", "add", "yue", "睇戲", "--criterion", "hkcancor")
    assert "HKCANCOR" in cijie("dict", "export", "yue", "-", "--format", "csv").stdout
    assert "row of the model open" in cijie("segment", "-c", "GSD", check=False).stderr
