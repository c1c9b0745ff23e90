import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from cijie.core.models.loading import load_model

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_data_folder(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("CIJIE_HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.delenv("DATABASE_URL", raising=False)


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the corpora in ../shared")
    return folder


@pytest.fixture(scope="session")
def lstm():
    return load_model("lstm")


@pytest.fixture(scope="session")
def bert():
    return load_model("bert")


@pytest.fixture(scope="session")
def cijie():
    """Runs the real command. Standard input may be text or bytes; the output is text."""

    def run(*arguments, stdin=b"", env=None, check=True):
        result = subprocess.run(
            [sys.executable, "-m", "cijie", *map(str, arguments)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            env=os.environ | (env or {}),
        )
        result.stdout, result.stderr = result.stdout.decode(), result.stderr.decode()
        assert "Traceback" not in result.stderr, result.stderr
        assert not check or result.returncode == 0, result.stderr
        return result

    return run
