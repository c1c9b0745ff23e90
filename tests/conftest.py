import os
import subprocess
import sys
import uuid
from pathlib import Path

import pytest
from hypothesis import settings
from sqlalchemy import make_url

from cijie.core.models.loading import load_model
from cijie.db.database import locate_database, open_database
from cijie.workbench.workspace import Person, Storage, Workspace, open_workspace

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Every storage test runs on SQLite, and on PostgreSQL too if this holds a URL.
POSTGRES = os.environ.get("CIJIE_TEST_POSTGRES")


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


@pytest.fixture(params=["sqlite", "postgresql"] if POSTGRES else ["sqlite"])
def database_url(request, tmp_path):
    """The URL of an empty database of the test's own."""
    if request.param == "sqlite":
        yield f"sqlite:///{tmp_path / 'test.db'}"
        return
    schema = f"test_{uuid.uuid4().hex}"
    server = locate_database(POSTGRES)
    with server.reading() as connection:
        connection.exec_driver_sql(f"CREATE SCHEMA {schema}")
    url = make_url(POSTGRES).update_query_dict({"options": f"-csearch_path={schema}"})
    yield url.render_as_string(hide_password=False)
    with server.reading() as connection:
        connection.exec_driver_sql(f"DROP SCHEMA {schema} CASCADE")
    server.close()


@pytest.fixture
def database(database_url):
    database = open_database(database_url)
    yield database
    database.close()


@pytest.fixture
def workspace(database):
    return Workspace(Storage(lambda: database), Person())


@pytest.fixture
def home_workspace():
    """The one that commands use."""
    with open_workspace() as workspace:
        yield workspace
