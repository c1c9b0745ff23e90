import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from cijie.core.formats.records import Format
from cijie.trainer.sources.catalogue import SOURCES

SENTENCE = ["我们", "买", "了", "３", "本", "书", "。"]
_CONLL = "".join(f"{n}\t{word}\t_\tX\tX\t_\t0\t_\t_\t_\n" for n, word in enumerate(SENTENCE, 1))
_WRITTEN = {
    Format.SIGHAN: "　".join(SENTENCE) + "  \r\n",
    Format.SLASH_TAGS: " ".join(f"{word}/n" for word in SENTENCE) + "\n",
    Format.UNDERSCORE_TAGS: " ".join(f"{word}_NN" for word in SENTENCE) + "\n",
    Format.CONLL: f"{_CONLL}\n",
    Format.CONLLU: f"# text = {''.join(SENTENCE)}\n{_CONLL}\n",
}


@pytest.fixture(scope="session")
def archives():
    """Each source's archive with its real paths and formats, and twenty sentences in each file."""
    made = {}
    for source in SOURCES:
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
            for original in source.corpora:
                for split, path in original.files.items():
                    text = "我们\r\n书\r\n" if split == "words" else _WRITTEN[original.format] * 20
                    archive.writestr(f"top/data/{path}", text)
        made[source.archive] = buffer.getvalue()
    return made


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        mirror = self.server
        mirror.requests.append((self.path, self.headers["Range"]))
        if (data := mirror.files.get(self.path[1:])) is None:
            return self.send_error(404)
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if mirror.resumes else 0
        if start >= len(data):
            return self.send_error(416)
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", mirror.stated_size or len(data) - start)
        self.end_headers()
        return self.wfile.write(data[start : mirror.breaks_at])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def mirror(archives, monkeypatch, tmp_path):
    monkeypatch.setenv("CIJIE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.files, server.requests = dict(archives), []
        server.resumes, server.breaks_at, server.stated_size = True, None, None
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
