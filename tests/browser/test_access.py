import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from shutil import copytree

import pytest
from playwright.sync_api import expect

from cijie.core.models.loading import model_folder
from cijie.workbench.gate import TRIES_A_MINUTE
from scripts.local_app import running_server

PASSPHRASE = "词与词之间 a thin line"
TEXT = "/?text=他们在讨论星环协议。"


class Hub(BaseHTTPRequestHandler):
    """A model hub that keeps its caller waiting until it is told to refuse."""

    may_answer = threading.Event()

    def do_HEAD(self):
        self.may_answer.wait()
        self.send_error(404)

    do_GET = do_HEAD  # noqa: N815

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guarded")
    twin = copytree(model_folder("lstm"), folder / "twin")
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        env = {
            "CIJIE_PASSPHRASE": PASSPHRASE,
            "CIJIE_CACHE": str(folder / "cache"),
            "CIJIE_BERT_BASE": "",
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HUB_CACHE": str(folder / "hub"),
            "HF_HUB_OFFLINE": "0",
            "HF_HUB_ETAG_TIMEOUT": "600",
        }
        options = ["--sign-in", "--model", "lstm", "--model", str(twin), "--model", "bert"]
        with running_server(folder / "home", options, env) as server:
            yield server
            assert "Traceback" not in server.log, server.log
        Hub.may_answer.set()
        hub.shutdown()


def force(page, first, last):
    page.locator(f'[data-row="0"] [data-column="{first}"]').hover()
    page.mouse.down()
    page.locator(f'[data-row="0"] [data-column="{last}"]').hover()
    page.mouse.up()
    page.keyboard.press("f")


def sign_in(page, passphrase):
    page.get_by_label("Passphrase").fill(passphrase)
    with page.expect_navigation():
        page.keyboard.press("Enter")


@pytest.mark.slow
def test_the_page_goes_on_while_bert_downloads_and_when_that_fails(page):
    page.goto("/")
    expect(page.get_by_text("output of the lstm model")).to_be_visible()
    expect(page.get_by_text("Until then the rows come from lstm")).to_be_visible()
    Hub.may_answer.set()
    expect(page.get_by_text("rows come from lstm. Could not download")).to_be_visible()
    expect(page.get_by_role("row")).to_have_count(11)
    page.get_by_text("Against twin").click()
    expect(page.get_by_text("The models agree")).to_be_visible()
    expect(page.get_by_role("row")).to_have_count(22)


def test_only_the_passphrase_opens_what_is_stored(new_page, server):
    member, visitor = new_page(server), new_page(server)
    member.goto("/annotate?lang=en")
    sign_in(member, PASSPHRASE)
    expect(member).to_have_url("/annotate?lang=en")
    expect(member.get_by_role("link", name="Signed in")).to_be_visible()
    member.goto(TEXT)
    force(member, 4, 5)
    expect(member.locator(".word.changed", has_text="论星")).to_have_count(11)

    visitor.goto(TEXT)
    force(visitor, 1, 2)
    expect(visitor.locator(".word.changed", has_text="们在")).to_have_count(11)
    expect(visitor.get_by_role("cell", name="论星")).to_have_count(0)
    visitor.get_by_role("link", name="Dictionaries").click()
    expect(visitor.get_by_text("scratch dictionary").first).to_be_visible()
    expect(visitor.get_by_text("My words")).to_have_count(0)
    for link in ("Corpus", "Annotate"):
        visitor.get_by_role("link", name=link).click()
        visitor.wait_for_url(f"**/{link.lower()}")
        expect(visitor.get_by_label("Passphrase")).to_be_visible()
    upload = visitor.request.put("/_stcore/upload_file/a/b", data=bytes(5000))
    assert upload.status == 413

    member.get_by_text("Fold identical rows").click()
    expect(member.get_by_role("row")).not_to_have_count(11)
    expect(member.get_by_role("cell", name="们在")).to_have_count(0)

    for _ in range(TRIES_A_MINUTE):
        answer = visitor.request.post("/access/sign-in", form={"passphrase": "a wrong guess"})
        assert answer.url.endswith("refused=wrong")
    sign_in(visitor, PASSPHRASE)
    expect(visitor.get_by_text("Too many wrong tries")).to_be_visible()

    member.get_by_role("link", name="Signed in").click()
    member.get_by_role("button", name="Sign out").click()
    expect(member.get_by_role("link", name="Demo · Sign in")).to_be_visible()
