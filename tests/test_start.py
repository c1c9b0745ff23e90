import sys

import pytest

import start


@pytest.mark.parametrize(
    ("python", "macos", "machine", "obstacle"),
    [
        ((3, 10), "", "x86_64", "Python 3.10"),
        ((3, 15), "", "x86_64", "Python 3.15"),
        ((3, 12), "15.1", "x86_64", "an Intel Mac"),
        ((3, 12), "13.6", "arm64", "macOS 13.6"),
        ((3, 11), "14.0", "arm64", None),
        ((3, 14), "", "AMD64", None),
    ],
)
def test_an_unsupported_system_is_named(monkeypatch, tmp_path, python, macos, machine, obstacle):
    monkeypatch.setattr(start, "PYTHON", tmp_path / "python")
    monkeypatch.setattr(start.platform, "mac_ver", lambda: (macos, (), machine))
    monkeypatch.setattr(start.platform, "machine", lambda: machine)
    monkeypatch.setattr(start.venv, "create", lambda *_, **__: sys.exit("installing"))
    message = f"3.11 to 3.14.* This is {obstacle}" if obstacle else "installing"
    with pytest.raises(SystemExit, match=message), monkeypatch.context() as patch:  # noqa: PT012
        patch.setattr(sys, "version_info", python)
        start.main([])


@pytest.mark.parametrize(
    ("command", "has_torch"),
    [
        *((light, False) for light in ("", "--port 0", "segment -m bert train", "adapt gold.txt")),
        *((light, False) for light in ("evaluate corpora", "train --help")),
        *((full, True) for full in ("train c", "experiment x", "evaluate c --gpu", "test")),
    ],
)
def test_torch_is_installed_only_for_what_needs_it(command, has_torch):
    assert ("torch" in pinned_in(start.requirements_for(command.split()))) == has_torch


def test_a_small_host_installs_too_little_to_load_bert():
    preparing = {"huggingface-hub", "onnx", "safetensors"}
    assert not preparing & pinned_in("requirements.txt")
    assert preparing <= pinned_in(start.LIGHT)


def pinned_in(file):
    lines = (start.ROOT / file).read_text().splitlines()
    included = (pinned_in(line.removeprefix("-r ")) for line in lines if line.startswith("-r "))
    return {line.partition("==")[0] for line in lines if "==" in line}.union(*included)
