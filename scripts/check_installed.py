"""Use an installed Cijie as a user would: cut a line, run a pipeline, then open every page.

The arguments are the source files that it should hold.
"""

import io
import subprocess
import sys
import tempfile
from importlib import metadata
from pathlib import Path

import spacy
from playwright.sync_api import expect

from cijie import Segmenter, core
from cijie.core.models.loading import SHIPPED, model_folder
from cijie.core.models.manifest import Manifest
from scripts.local_app import PATIENCE_SECONDS, chromium, running_server, settle
from scripts.local_cluster import running_cluster

PAGES = {
    "": "[UNC]",
    "atlas": "Noun + 们",
    "dictionaries": "Dictionaries",
    "corpus": "Corpus",
    "annotate": "Annotate",
    "results": "per 100 words",
}


def check_files(tracked: list[str]) -> None:
    """The wheel holds each file of the layers once, inside `cijie`, and nothing else."""
    installed = [file for file in metadata.files("cijie") or () if file.parts[0] != ".."]
    found = {file.as_posix() for file in installed if not file.parts[0].endswith(".dist-info")}
    expected = {f"cijie/{path.removeprefix('cijie/')}" for path in tracked}
    assert found == expected, f"missing or stray: {sorted(found ^ expected)}"


def check_pipelines(folder: Path) -> None:
    """spaCy finds the tokenizer by its entry point, and a worker the engine by its pickle."""
    nlp = spacy.blank("zh", config={"nlp": {"tokenizer": {"@tokenizers": "cijie.Tokenizer.v1"}}})
    nlp.to_disk(folder / "pipeline")
    assert [token.text for token in spacy.load(folder / "pipeline")("我们学习")] == ["我们", "学习"]
    segmenter = Segmenter()
    assert "<svg" in str(segmenter.compare("我们学习")._repr_html_())
    (text := folder / "text.txt").write_text("我们学习\n", encoding="utf-8")
    with running_cluster(folder, workers=1) as cluster:
        segmenter.segment_files(text, out := io.BytesIO(), cluster=cluster.address)
    assert out.getvalue().decode() == "我们 学习\n"


def main() -> None:
    assert Path(core.__file__).is_relative_to(sys.prefix), "this is the checkout, not an install"
    check_files(sys.argv[1:])
    for name in SHIPPED:
        Manifest.load(model_folder(name))
    command = [str(Path(sys.executable).with_name("cijie")), "segment"]
    assert subprocess.check_output(command, input="我们学习\n".encode()).decode() == "我们 学习\n"
    program = "from cijie import Segmenter; print(len(Segmenter().segment('我们学习').words))"
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b"2"
    with tempfile.TemporaryDirectory() as folder:
        check_pipelines(Path(folder))

    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with tempfile.TemporaryDirectory() as home, running_server(Path(home)) as server:
        with chromium() as browser:
            page = browser.new_page(locale="en-GB", base_url=server.url)
            assert page.request.get("/api/v1/docs").ok
            reply = page.request.post("/api/v1/segment", data={"texts": ["我们学习"]}).json()
            assert reply["results"][0]["spans"] == {"UNC": [[0, 2], [2, 4]]}
            for path, text in PAGES.items():
                page.goto(f"/{path}")
                main_area = page.get_by_test_id("stMain")
                expect(main_area.get_by_text(text).filter(visible=True).first).to_be_visible()
                settle(page)
        assert "Traceback" not in server.log, server.log
    print("The installed package cuts text, runs pipelines and serves every page.")


if __name__ == "__main__":
    main()
