import ast
from pathlib import Path
from string import Formatter

import pytest

from cijie.core.errors import CijieError
from cijie.webapp import i18n

ROOT = Path(__file__).parents[2]
# The place of the template among each function's arguments.
TEMPLATE_ARGUMENT = {
    "t": 0,
    "mark": 0,
    "tn": 1,
    "CijieError": 0,
    "CijieWarning": 0,
    "NotPermittedError": 0,
    "SignedOutError": 0,
    "NoSuchColumnError": 0,
    "NotTextError": 0,
    "StorageError": 0,
    "_notice": 0,
}
COMMANDS_ONLY = (
    *("cijie/", "db/backups.py", "trainer/sources/", "trainer/training.py", "webapp/server/"),
    *(
        "core/cluster.py",
        "core/comparison/report.py",
        "core/formats/destinations.py",
        "core/formats/writing.py",
        "core/networks/",
    ),
)


@pytest.fixture(scope="module")
def templates():
    """Each template's expression, the function that takes it, and its place in the source."""
    paths = [
        p
        for d in ("cijie", "core", "db", "trainer", "webapp", "workbench")
        for p in (ROOT / d).rglob("*.py")
    ]
    return [
        (node.args[TEMPLATE_ARGUMENT[name]], name, f"{path.relative_to(ROOT)}:{node.lineno}")
        for path in paths
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call)
        and (name := getattr(node.func, "id", getattr(node.func, "attr", ""))) in TEMPLATE_ARGUMENT
    ]


def literals(expression):
    if isinstance(expression, ast.IfExp):
        return literals(expression.body) + literals(expression.orelse)
    return [expression.value] if isinstance(expression, ast.Constant) else []


def placeholders(template):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(template) if name is not None}


def test_every_template_has_a_chinese_translation(templates):
    chinese = i18n.catalogue("zh")
    missing = [
        f"{place}: {template}"
        for expression, _, place in templates
        for template in literals(expression)
        if template not in chinese
    ]
    assert not missing, "\n".join(missing)


def test_no_template_is_built_where_it_could_not_be_translated(templates):
    assert not [p for node, _, p in templates if isinstance(node, ast.JoinedStr | ast.BinOp)]


def test_a_translation_has_the_placeholders_of_its_template():
    chinese = i18n.catalogue("zh")
    assert not [key for key, text in chinese.items() if placeholders(key) != placeholders(text)]


def test_an_error_is_translated_with_its_values(monkeypatch):
    monkeypatch.setattr(i18n, "language", lambda: "zh")
    error = CijieError("Port {port} is in use. Choose another with --port.", port=8501)
    assert i18n.error_text(error) == "端口 8501 已被占用。请用 --port 另选一个。"


@pytest.mark.parametrize("code", i18n.LANGUAGES)
def test_a_page_names_no_flag_of_a_command(templates, code):
    """Only what no page can run may name one outside brackets."""
    shown = {
        i18n._FLAG.sub("", i18n.catalogue(code).get(template, template))
        for expression, _, place in templates
        for template in literals(expression)
        if not place.startswith(COMMANDS_ONLY)
    }
    assert not [text for text in shown if "--" in text]
    error = CijieError(
        "{file}: the text could be in any of the columns {choices}. Choose one (--column).",
        file="a (--b)",
        choices="1",
    )
    assert i18n.error_text(error, code).startswith("a (--b)")
    assert i18n.error_text(error, code).endswith(("Choose one.", "请选择一列。"))
