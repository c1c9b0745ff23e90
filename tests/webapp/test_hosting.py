import sys

import pytest

from cijie.core.models import loading
from cijie.core.models.prepared_lexicon import PREPARED
from cijie.webapp.server import hosting, offered_models


@pytest.mark.parametrize(
    ("host", "needs_sign_in"),
    [
        *((host, False) for host in ("127.0.0.1", "127.0.0.2", "::1", "localhost")),
        *((host, True) for host in ("0.0.0.0", "::", "", "192.0.2.1", "localhost.example.org")),
    ],
)
def test_the_bound_address_decides_on_sign_in(monkeypatch, host, needs_sign_in):
    monkeypatch.setattr(hosting, "_current", None)
    assert hosting.configure(host, ["lstm"]).needs_sign_in == needs_sign_in


@pytest.mark.parametrize(
    ("environment", "expected"),
    [
        ({}, False),
        ({"DYNO": "web.1"}, True),
        ({"DYNO": "web.1", "DATABASE_URL": "sqlite:///cijie.db"}, True),
        ({"DYNO": "web.1", "DATABASE_URL": "postgres://localhost/cijie"}, False),
        ({"RENDER": "true"}, True),
        ({"RENDER": "true", "CIJIE_HOME": "/mounted"}, False),
    ],
)
def test_sqlite_on_a_wiped_disk_is_noticed(monkeypatch, environment, expected):
    for name in ("DYNO", "RENDER", "K_SERVICE", "CIJIE_HOME"):
        monkeypatch.delenv(name, raising=False)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    assert hosting.loses_data_on_restart() == expected


def test_on_a_small_host_bert_is_not_even_downloaded(monkeypatch, tmp_path):
    monkeypatch.setenv("CIJIE_CACHE", str(tmp_path))
    monkeypatch.setitem(sys.modules, "onnx", None)  # requirements.txt leaves it out
    monkeypatch.setattr(loading, "_loaded", {})
    models = offered_models.OfferedModels(["lstm", "bert"])
    for thread in models.start():
        thread.join()
    assert list(models.ready) == ["lstm"]
    assert "leaves out bert" in str(models.unready["bert"].error)
    assert not models.unready["bert"].can_retry
    assert [path.name for path in tmp_path.iterdir()] == [PREPARED]
