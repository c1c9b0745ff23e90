import http.client
import os
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest

from cijie.core.errors import CijieError
from cijie.webapp.server.serving import serve
from scripts.local_app import announced_url

ROOT = Path(__file__).parents[2]
WEBSOCKET = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


def status(url, path, method="GET", **headers):
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)
    connection.request(method, path, headers=headers)
    answer = connection.getresponse().status
    connection.close()
    return answer


def started(command, log, **options):
    with log.open("wb") as output:
        return psutil.Popen(command, stdout=output, stderr=subprocess.STDOUT, **options)


def stop(process):
    for member in [*process.children(recursive=True), process]:
        member.kill()
    process.wait()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe and a POSIX shell")
def test_by_default_it_serves_loopback_alone_and_opens_a_browser(tmp_path):
    opened, browser = tmp_path / "opened", tmp_path / "browser"
    os.mkfifo(opened)
    browser.write_text(f'#!/bin/sh\necho "$1" > "{opened}"\n')
    browser.chmod(0o755)
    command = [sys.executable, "-m", "cijie", "serve", "--port", "0", "--model", "lstm"]
    process = started(command, tmp_path / "log", env=os.environ | {"BROWSER": str(browser)})
    try:
        url = announced_url(process, tmp_path / "log")
        assert opened.read_text().strip() == url
        assert status(url, "/_stcore/health") == 200
        assert {link.laddr.ip for link in process.net_connections()} == {"127.0.0.1"}
        assert status(url, "/_stcore/stream", **WEBSOCKET, Origin=url) == 101
        # Another site's page, and another site's name for this machine.
        assert status(url, "/_stcore/stream", **WEBSOCKET, Origin="http://localhost:1") == 403
        assert status(url, "/_stcore/stream", **WEBSOCKET, Host="other.test") == 403
        assert status(url, "/access/sign-out", "POST", Origin="http://localhost:1") == 403
    finally:
        stop(process)


def test_a_busy_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(CijieError, match=f"Port {port} is in use"):
            serve("127.0.0.1", port, ["lstm"], sign_in=False, open_browser=False)


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")
def test_the_procfile_migrates_and_serves(tmp_path):
    assert "--host ${CIJIE_HOST:" in (ROOT / "Procfile").read_text()
    port = free_port()
    env = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "CIJIE_HOST": "127.0.0.1",
        "PORT": str(port),
        "DYNO": "web.1",
        "DATABASE_URL": f"sqlite:///{tmp_path / 'deployed.db'}",
        # An empty base, so that bert fails before any download.
        "CIJIE_CACHE": str(tmp_path / "cache"),
        "CIJIE_BERT_BASE": str(tmp_path),
    }
    honcho = [sys.executable, "-m", "honcho", "--app-root", ROOT, "--env", os.devnull, "start"]
    subprocess.run([*honcho, "release"], env=env, check=True, capture_output=True)
    assert (tmp_path / "deployed.db").stat().st_size > 0

    process = started([*honcho, "web"], tmp_path / "log", env=env)
    try:
        url = announced_url(process, tmp_path / "log")
        assert url == f"http://127.0.0.1:{port}"
        assert status(url, "/") == 200
    finally:
        stop(process)
    assert "only the demo" in (tmp_path / "log").read_text()
    assert "wiped at each restart" in (tmp_path / "log").read_text()
