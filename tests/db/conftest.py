"""Every storage test runs on SQLite, and on PostgreSQL too if CIJIE_TEST_POSTGRES holds a URL."""

import os
import uuid

import pytest
from sqlalchemy import make_url

from cijie.db.database import locate_database, open_database

POSTGRES = os.environ.get("CIJIE_TEST_POSTGRES")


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
