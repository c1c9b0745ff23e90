"""docs/reference.md must name every command, option and public member, and no others."""

import inspect
import re
from pathlib import Path

import pytest
from typer.main import get_command

import cijie as package
from cijie.cli import build_app
from cijie.core.formats.records import Format, Output

DOCS = Path(__file__).parents[2] / "docs"
REFERENCE = (DOCS / "reference.md").read_text(encoding="utf-8")
SECTIONS = dict(re.findall(r"^### `(.+?)`\n(.*?)(?=^##|\Z)", REFERENCE, re.MULTILINE | re.DOTALL))


def leaves(command, name="cijie"):
    children = getattr(command, "commands", {})
    if not children:
        return {name: command}
    return {
        k: v for sub, child in children.items() for k, v in leaves(child, f"{name} {sub}").items()
    }


COMMANDS = leaves(get_command(build_app()))


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_is_documented_with_exactly_its_options(name):
    """A command has a section; a subcommand has a row in its group's."""
    group = SECTIONS.get(name.rpartition(" ")[0], "")
    entry = SECTIONS.get(name) or "".join(re.findall(rf"^\| `{name}[ `].*", group, re.MULTILINE))
    assert entry, f"docs/reference.md lacks {name}"
    flags = {flag for p in COMMANDS[name].params for flag in (*p.opts, *p.secondary_opts)}
    assert set(re.findall(r"`(--[a-z-]+)", entry)) == {f for f in flags if f.startswith("--")}


def test_the_python_api_is_documented():
    assert set(package.__all__) <= set(SECTIONS)
    words = set(re.findall(r"\w+", " ".join(re.findall("`.+?`", SECTIONS["Segmenter"]))))
    for name, member in vars(package.Segmenter).items():
        if name == "__init__" or not name.startswith("_"):
            arguments = inspect.signature(member).parameters if callable(member) else ()
            assert {name, *arguments} - {"__init__", "self"} <= words
    for name, member in vars(package.Segmentation).items():
        assert not isinstance(member, property) or f"`{name}`" in SECTIONS["Segmentation"]


def test_the_python_example_runs(capsys):
    exec(re.search(r"```python\n(.*?)```", REFERENCE, re.DOTALL)[1])
    assert capsys.readouterr().out.startswith("PKU 江")


def test_every_format_is_documented():
    page = (DOCS / "formats.md").read_text(encoding="utf-8")
    assert not [name for name in (*Format, *Output) if f"`{name}`" not in page]
