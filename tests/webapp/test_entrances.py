"""The sign-in forms behind the real doorkeeper, gate and database."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.testclient import TestClient

from cijie.webapp.server import access, hosting
from cijie.webapp.server.callers import MARK_COOKIE, SIGN_IN_COOKIE
from cijie.webapp.server.doorkeeper import Doorkeeper
from cijie.webapp.server.handouts import MEDIA_PATH
from cijie.workbench import accounts
from cijie.workbench.gate import Caller

PASSWORD = "twelve characters"


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(hosting, "_current", None)
    yield hosting.configure("127.0.0.1", ["lstm"], sign_in=True)
    hosting.current().storage.close()


@pytest.fixture
def client(server):
    app = Starlette(routes=access.ROUTES, middleware=[Middleware(Doorkeeper)])
    with TestClient(app, follow_redirects=False) as client:
        yield client


def test_a_crowd_from_one_address_is_turned_away_but_not_a_known_browser(
    server, client, home_workspace, monkeypatch
):
    monkeypatch.setattr(access, "MOST_WAITING", 2)
    accounts.add(home_workspace, "Reader", PASSWORD)
    mark = server.gate.sign_in("Reader", PASSWORD, Caller()).mark
    pause = threading.Event()
    access._porter.submit(pause.wait, 30)

    def post(name):
        form, headers = (
            {"username": name, "password": PASSWORD},
            {"Cookie": f"{MARK_COOKIE}={mark}"},
        )
        return client.post("/access/sign-in", data=form, headers=headers).headers["location"]

    with ThreadPoolExecutor() as browsers:
        queue = []
        for name in ("One", "Two", "Reader"):
            queue.append(browsers.submit(post, name))
            while access._waiting.total() < len(queue) and not queue[-1].done():
                time.sleep(0.01)
        turned_away = post("Three")
        pause.set()
    assert turned_away == "../sign-in?refused=crowded"
    assert [turn.result() for turn in queue] == [*["../sign-in?refused=password"] * 2, "../"]
    assert not access._waiting


@pytest.mark.parametrize("path", ["/access/sign-in", "/access/sign-out", f"{MEDIA_PATH}a.csv"])
def test_a_database_out_of_use_is_a_503_that_does_not_name_it(client, home_workspace, path):
    with home_workspace.writing() as transaction:
        transaction.exec_driver_sql("UPDATE alembic_version SET version_num = 'later'")
    reply = client.post(path, headers={"Cookie": f"{SIGN_IN_COOKIE}=old"})
    assert reply.status_code == 503
    assert reply.text == "The server cannot use its database just now. Try again soon."
