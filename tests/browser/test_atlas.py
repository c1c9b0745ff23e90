import csv
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from playwright.sync_api import expect

from cijie.core.annotation.work import Sentence
from cijie.core.formats.records import Record
from cijie.core.text.alignment import from_words
from cijie.trainer.sources.catalogue import SOURCES
from cijie.workbench import projects, texts
from cijie.workbench.projects import Origin
from scripts.local_app import running_server, settle


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """With a mirror on loopback that has the first source."""
    folder = tmp_path_factory.mktemp("atlas")
    with zipfile.ZipFile(folder / SOURCES[0].archive, "w") as archive:
        for path in (path for one in SOURCES[0].corpora for path in one.files.values()):
            archive.writestr(path, "<b> 博主 们 都 来 了\n" * 10)
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)
    ) as mirror:
        threading.Thread(target=mirror.serve_forever, args=(0.01,), daemon=True).start()
        env = {
            "CIJIE_MIRROR": f"http://127.0.0.1:{mirror.server_port}",
            "CIJIE_CACHE": str(folder / "cache"),
            "no_proxy": "127.0.0.1",
        }
        with running_server(folder / "home", env=env) as server:
            yield server
            assert "Traceback" not in server.log, server.log
        mirror.shutdown()


def test_a_table_is_chosen_exported_and_opened(page):
    page.goto("/atlas?show=plural-men,dates&criteria=PKU,CTB6")
    expect(page.locator(".atlas td")).to_have_count(10)
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        assert len({(row["construction"], row["criterion"]) for row in csv.DictReader(file)}) == 10
    assert "reference=PKU" in page.locator(".atlas td a").first.get_attribute("href")
    page.get_by_role("button", name="Noun + 们", exact=True).click()
    expect(page.get_by_role("dialog")).to_contain_text("model-labelled")
    page.get_by_role("button", name="Look for it").click()
    expect(page.get_by_label("A string or a pattern")).to_have_value("{plural-men}")


def test_the_corpora_are_installed_and_searched_beside_her_gold(page, workspace):
    words = from_words(["博主们", "好"])
    text = texts.add(workspace, "mine", [Record(words.text, line=1, segmentation=words)])
    projects.create(workspace, "news", Origin("mine", "PKU"), [Sentence(1, words)], "AB")
    page.goto("/atlas?section=corpora")
    install = page.get_by_role("button", name="Download and install").first
    expect(install).to_be_disabled()
    page.get_by_text("I accept these terms").first.click()
    install.click()
    expect(page.get_by_text("Installed.")).to_be_visible()
    page.goto(f"/atlas?section=search&q=博主们&gold=text-{text.id}&in=PKU")
    expect(page.locator(".findings tbody tr").first).to_contain_text("Your gold100")
    expect(page.locator(".lines tbody tr").first).to_have_text("1<b>博主 们都 来 了")
    page.get_by_label("Search your gold too").click()
    page.get_by_role("option", name="news · A").click()
    expect(page.locator(".findings tbody tr").first).to_contain_text("Your gold000")
