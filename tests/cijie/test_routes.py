"""The HTTP API behind the real doorkeeper, gate and database."""

import io
import json
import re
from dataclasses import replace

import jsonschema
import pytest
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.testclient import TestClient

from cijie import Segmenter
from cijie.core.models.own.criterion import OwnCriterion
from cijie.core.models.own.model import AdaptedModel
from cijie.routes.admission import Allowance
from cijie.routes.limits import Limits
from cijie.routes.mount import api_routes
from cijie.webapp.server import hosting
from cijie.webapp.server.doorkeeper import Doorkeeper
from cijie.workbench import accounts, credentials, criteria
from cijie.workbench.workspace import Person, Workspace

PASSPHRASE = "一个 long enough passphrase"
SENTENCE = "王建华喜欢学习。"
SMALL = Limits(body_bytes=20_000, texts=5, entries=3, characters=3000)


def app_with(limits):
    return Starlette(routes=api_routes(limits), middleware=[Middleware(Doorkeeper)])


@pytest.fixture(scope="module")
def client():
    with TestClient(app_with(SMALL), "http://127.0.0.1/api/v1") as client:
        yield client


@pytest.fixture
def serve(monkeypatch):
    monkeypatch.setattr(hosting, "_current", None)
    monkeypatch.setenv("CIJIE_PASSPHRASE", PASSPHRASE)
    yield lambda models=("lstm",), **options: hosting.configure("127.0.0.1", models, **options)
    hosting.current().storage.close()


@pytest.fixture
def api(client, serve):
    serve()
    return client


def bearer(server, name):
    account = accounts.add(Workspace(server.storage, Person()), name, "twelve characters")
    token = credentials.make_token(Workspace(server.storage, Person(account=account)), "script")
    return {"Authorization": f"Bearer {token}"}


def words(reply):
    assert reply.status_code == 200, reply.text
    return [" ".join(row) for result in reply.json()["results"] for row in result["words"].values()]


def assert_as_described(api, path, method, reply):
    openapi = api.get("openapi.json").json()
    described = openapi["paths"][path][method]["responses"][str(reply.status_code)]
    schema = described["content"]["application/json"]["schema"]
    jsonschema.validate(reply.json(), schema | {"components": openapi["components"]})


@pytest.mark.parametrize("evidence", [False, True])
def test_results_are_the_lines_of_the_jsonl_export(api, tmp_path, evidence):
    texts = [SENTENCE, "", "𠮷野家\u2028a\0 b\n两行 "]
    asked = {
        "texts": texts,
        "criteria": ["pku", "UNC"],
        "force": ["喜欢学习"],
        "evidence": evidence,
    }
    reply = api.post("segment", json=asked)
    (path := tmp_path / "a.jsonl").write_text("\n".join(json.dumps({"text": t}) for t in texts))
    Segmenter(force="喜欢学习", evidence=evidence).segment_files(
        path, out := io.BytesIO(), "pku,unc", format="jsonl"
    )
    origins = [{"source": str(path), "line": line} for line in (1, 2, 3)]
    results = [one | origin for one, origin in zip(reply.json()["results"], origins, strict=True)]
    assert results == list(map(json.loads, out.getvalue().splitlines()))
    assert ("grades" in results[0]) == evidence
    assert_as_described(api, "/segment", "post", reply)
    assert api.post("segment", json={"texts": []}).json() == {"results": []}


def test_a_comparison_has_the_tables_of_the_python_api(api):
    reply = api.post("compare", json={"texts": ["", SENTENCE], "criteria": "pku,msra"})
    tables = Segmenter().tables(["", SENTENCE], "pku,msra")
    for name in ("disagreements", "concordance", "words"):
        assert reply.json()[name] == tables[name].to_dict("records") != []
    assert_as_described(api, "/compare", "post", reply)


def test_evidence_counts_a_string_in_each_corpus(api):
    reply = api.get("evidence", params={"query": "两个", "criteria": "msra,pku"})
    msra, pku = reply.json()["criteria"].values()
    assert msra["whole"] > msra["cut"]
    assert pku["whole"] < pku["cut"]
    assert_as_described(api, "/evidence", "get", reply)
    assert api.get("evidence", params={"query": ""}).status_code == 422


def test_a_dictionary_is_made_filled_used_and_deleted(api):
    made = api.post("dictionaries", json={"name": "课程"}).json()
    path = f"dictionaries/{made['id']}"
    new = {"entries": [{"text": "喜欢学习", "kind": "force", "criteria": "pku"}, {"text": "好|吃"}]}
    assert api.post(f"{path}/entries", json=new).json() == {"added": 2, "already_present": []}
    assert api.post(f"{path}/entries", json=new).json() == {"added": 0, "already_present": [0, 1]}
    wrong = api.post(f"{path}/entries", json={"entries": [{"text": "青霜釉"}, {"text": " "}]})
    assert wrong.json()["detail"].startswith("entries[1]: The entry is empty")
    assert api.get(f"{path}/entries", params={"limit": 1}).json() == {
        "entries": [{"text": "好|吃", "kind": "split", "criteria": [], "note": ""}],
        "total": 2,
    }

    def cut(**options):
        asked = {"texts": "喜欢学习", "criteria": "pku", "words": True, **options}
        return words(api.post("segment", json=asked))[0]

    assert (cut(), cut(active_dictionaries=True)) == ("喜欢 学习", "喜欢学习")
    assert api.patch(path, json={"active": False}).json()["active"] is False
    assert (cut(active_dictionaries=True), cut(dictionaries="课程")) == ("喜欢 学习", "喜欢学习")

    removals = [api.delete(f"{path}/entries", params={"text": "喜欢学习"}) for _ in range(2)]
    assert [reply.status_code for reply in removals] == [204, 404]
    assert api.delete(path, params={"revision": made["revision"]}).status_code == 409
    (now,) = api.get("dictionaries").json()["dictionaries"]
    assert api.delete(path, params={"revision": now["revision"]}).status_code == 204
    assert api.get(f"{path}/entries").status_code == 404


@pytest.mark.parametrize(
    ("body", "status", "detail"),
    [
        ({"texts": ["好", None]}, 422, "texts[1]: Input should be a valid string."),
        ({"text": "好"}, 422, "texts: Field required."),
        ({"texts": [], "criterion": "PKU"}, 422, "criterion: Extra inputs"),
        ({"texts": [], "\ud800": 1}, 422, ""),
        ({"texts": ["\ud800"]}, 422, "texts[0]: "),
        ({"texts": [], "criteria": ["x" * 5000]}, 422, "Unknown criterion"),
        ({"texts": [], "criteria": []}, 422, "criteria: "),
        ({"texts": [], "model": "../lstm"}, 422, "has no model '../lstm'. Choose from lstm."),
        ({"texts": [], "dictionaries": ["none"]}, 422, "no stored dictionary 'none'"),
        ({"texts": [], "force": ["明天 0"]}, 422, "'明天 0': "),
        ({"texts": [""] * 6}, 413, "5 texts, and this has 6"),
        ({"texts": [], "force": ["好"] * 4}, 413, "3 entries"),
        ({"texts": ["a" * 3001]}, 413, "3,000 characters for lstm"),
        ({"texts": ["a" * 20_000]}, 413, "20,000 bytes"),
        (b'{"texts": [', 422, "not JSON"),
        (b"[" * 19_000, 400, "JSON in UTF-8"),
        ('{"texts": "我们"}'.encode("gbk"), 400, "JSON in UTF-8"),
        (b"", 422, "body: Field required"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_wrong_request_gets_one_line(api, body, status, detail):
    content = body if isinstance(body, bytes) else json.dumps(body)
    for route in ("segment", "compare"):
        reply = api.post(route, content=content, headers={"Content-Type": "application/json"})
        assert (reply.status_code, list(reply.json())) == (status, ["detail"])
        assert detail in reply.json()["detail"]
        assert len(reply.text) < 1100


def test_a_body_must_be_json_and_is_counted_when_it_comes_in_chunks(api):
    assert api.post("segment", data={"texts": "好"}).status_code == 415
    chunks = iter([b" " * 15_000] * 2)
    reply = api.post("segment", content=chunks, headers={"Content-Type": "application/json"})
    assert reply.status_code == 413


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.example"},
        {"Origin": "null"},
        {"Host": "elsewhere.example", "Origin": "http://elsewhere.example"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_other_sites_are_refused(api, headers):
    reply = api.get("dictionaries", headers=headers)
    assert (reply.status_code, list(reply.json())) == (403, ["detail"])
    assert api.get("dictionaries", headers={"Origin": "http://127.0.0.1"}).status_code == 200


def test_with_sign_in_every_route_but_the_description_needs_a_token(client, serve):
    token = bearer(serve(sign_in=True), "ann")
    for path, methods in client.get("openapi.json").json()["paths"].items():
        for method in methods:
            reply = client.request(method, path.format(id=1), content=b"{" * 30_000)
            assert (reply.status_code, reply.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert client.get("docs").status_code == 200
    large = {"texts": ["学习" + " " * 2900], "words": True, "suggest": "a" * 99}
    for headers in (token, {"Authorization": f"Bearer {PASSPHRASE}".encode()}):
        content = json.dumps(large) + " " * 5000  # more than the doorkeeper lets a stranger send
        headers = headers | {"Content-Type": "application/json"}
        assert words(client.post("segment", content=content, headers=headers)) == ["学习"]
    tries = [client.get("server", headers={"Authorization": "Bearer wrong"}) for _ in range(6)]
    assert [reply.status_code for reply in tries] == [401] * 5 + [429]


def test_an_own_criterion_has_the_limit_of_the_model_that_it_is_built_on(api, lstm, monkeypatch):
    slow = AdaptedModel(lstm, [], name="bert")
    slow.manifest = replace(slow.manifest, kind="bert")
    mine = OwnCriterion("MINE", slow, "PKU", lstm.lexicon, weights=None)
    monkeypatch.setattr(criteria, "added_to", lambda _, model, __: AdaptedModel(model, [mine]))
    asked = {"texts": "字" * (SMALL.bert_characters + 1), "criteria": "pku,mine"}
    for route in ("segment", "compare"):
        reply = api.post(route, json=asked)
        assert (reply.status_code, "characters for bert" in reply.text) == (413, True)


def test_a_private_dictionary_is_its_owner_s_alone(client, serve):
    server = serve(sign_in=True)
    owner, other = bearer(server, "ann"), bearer(server, "bo")
    made = client.post("dictionaries", json={"name": "私"}, headers=owner).json()
    assert (made["owner"], made["is_private"]) == ("ann", True)
    assert client.get("dictionaries", headers=other).json() == {"dictionaries": []}
    entries, asked = f"dictionaries/{made['id']}/entries", {"texts": "好", "dictionaries": "私"}
    for headers, statuses in ((owner, (200, 200)), (other, (404, 422))):
        added = client.post(entries, json={"entries": [{"text": "好"}]}, headers=headers)
        used = client.post("segment", json=asked, headers=headers)
        assert (added.status_code, used.status_code) == statuses


def test_each_person_has_a_rate_of_her_own(serve):
    server = serve(sign_in=True)
    first, second = bearer(server, "ann"), bearer(server, "bo")
    with TestClient(app_with(Limits(requests_a_minute=2)), "http://127.0.0.1/api/v1") as client:
        replies = [client.get("server", headers=one) for one in (first, first, first, second)]
    assert [reply.status_code for reply in replies] == [200, 200, 429, 200]
    assert 0 < int(replies[2].headers["Retry-After"]) <= 60
    assert replies[0].json()["limits"]["requests_a_minute"] == 2


def test_an_allowance_comes_back_with_time_and_as_requests_end():
    now = 0
    allowance = Allowance(Limits(requests_a_minute=2, requests_at_once=1), lambda: now)
    with allowance.spending(), pytest.raises(HTTPException, match="at once"), allowance.spending():
        pass
    now = 50
    with allowance.spending():
        pass
    with pytest.raises(HTTPException, match="a minute") as refusal, allowance.spending():
        pass
    now += int(refusal.value.headers["Retry-After"])
    with allowance.spending():
        assert now == 60


def test_what_is_not_ready_is_no_fault_of_the_request(client, serve, monkeypatch, tmp_path):
    (damaged := tmp_path / "damaged.db").write_bytes(b"no database" * 100)
    monkeypatch.setenv("DATABASE_URL", f"sqlite:///{damaged}")
    serve(["lstm", "bert"])  # which is never started
    assert client.post("segment", json={"texts": [], "model": "bert"}).status_code == 503
    assert client.get("dictionaries").status_code == 503
    assert words(client.post("segment", json={"texts": "学习", "words": True})) == ["学习"]


def test_the_documentation_shows_every_route_and_names_no_other_host(api):
    page = api.get("http://127.0.0.1/api/v1").text
    for methods in api.get("openapi.json").json()["paths"].values():
        assert all(f'id="{about["operationId"]}"' in page for about in methods.values())
    assert "3,000 characters" in page
    assert not re.search(r"https?:|[\"'(]//", page)
