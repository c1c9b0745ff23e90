import hashlib
import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from cijie.core.arrays import code_points
from cijie.core.errors import CijieError
from cijie.core.models.lexicon import LONGEST_WORD, CorpusCounts, Lexicon, StringIndex
from cijie.core.models.loading import SHIPPED, load_model, model_folder
from cijie.core.models.manifest import COUNTS, MANIFEST
from cijie.core.models.vocabulary import Vocabulary


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(model_folder("lstm"), tmp_path / "model")


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_model_is_small_enough_for_git(name):
    assert sum(path.stat().st_size for path in model_folder(name).iterdir()) < 25_000_000


def test_a_damaged_file_is_named(copy):
    (copy / COUNTS).write_bytes((copy / COUNTS).read_bytes()[:1000])
    with pytest.raises(CijieError, match=r"counts\.npz is missing or damaged"):
        load_model(copy)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 99}, "newer Cijie"),
        ({"folding": {"version": 99}}, "newer Cijie"),
        ({"kind": "crf"}, "newer Cijie"),
        ({"criteria": ["AS", "PKU"]}, "damaged"),
        ({"checksums": 3}, "damaged"),
        ({"checksums": {}}, "damaged"),
        ({"criteria": None}, "damaged"),
        ({"window": "wide"}, "damaged"),
        ({"mixture": "yes"}, "damaged"),
        ({"mixture": {"training_shares": [1, 1]}}, "damaged"),
        ({"mixture": {"training_shares": [0] * 10}}, "damaged"),
        ({"mixture": {"training_shares": [1] * 10, "floor": 1}}, "damaged"),
        ({"mixture": {"training_shares": [1] * 10, "lean": -1}}, "damaged"),
    ],
)
def test_an_unusable_manifest_is_refused(copy, change, message):
    manifest = json.loads((copy / MANIFEST).read_bytes())
    (copy / MANIFEST).write_text(json.dumps(manifest | change))
    with pytest.raises(CijieError, match=message):
        load_model(copy)


def test_a_manifest_need_not_mention_a_mixture(copy):
    manifest = json.loads((copy / MANIFEST).read_bytes())
    manifest.pop("mixture", None)
    (copy / MANIFEST).write_text(json.dumps(manifest))
    assert load_model(copy).manifest.mixture is None


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(CijieError, match="not a model folder"):
        load_model(tmp_path)


@pytest.mark.parametrize(("sent", "message"), [(10, "Could not download"), (100, "was damaged")])
def test_a_bad_download_leaves_nothing_behind(cijie, tmp_path, sent, message):
    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200)
            self.send_header("Content-Length", "100")
            self.send_header("ETag", f'"{hashlib.sha256(self.path.encode()).hexdigest()}"')
            self.send_header("X-Repo-Commit", "a" * 40)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            is_weights = self.path.endswith("safetensors")
            self.wfile.write(b"x" * (100 if not is_weights or sent == 100 else 0))

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        env = {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "CIJIE_CACHE": str(tmp_path / "cache"),
            "CIJIE_BERT_BASE": "",
        }
        result = cijie("segment", "--model", "bert", stdin="你好", env=env, check=False)
        hub.shutdown()

    assert result.returncode == 1
    assert message in result.stderr
    assert result.stderr.count("\n") == 1
    assert not [*tmp_path.rglob("model.safetensors"), *tmp_path.rglob("*.onnx")]


def test_counts_and_symbols_from_before_radicals_were_folded_serve_the_ordinary_form(tmp_path):
    strings = [np.zeros((0, length), dtype=np.uint32) for length in range(1, LONGEST_WORD + 1)]
    strings[1] = code_points("⽅法⼯作工作").reshape(-1, 2)
    numbers = np.array([1, 2, 3])
    counts = CorpusCounts(np.arange(3), numbers, numbers, numbers)
    Lexicon(StringIndex(strings), ["own"], lambda _: counts).save(tmp_path / COUNTS)

    evidence = Lexicon.load(tmp_path / COUNTS, ["own"]).evidence(["⽅法", "方法", "工作"], "own")

    assert [found.whole for found in evidence.values()] == [1, 1, 3]
    assert Vocabulary({"⽅": 1, "⼯": 2, "工": 3}, 0).encode(code_points("方工")).tolist() == [1, 3]
