import pytest
from playwright.sync_api import Error, expect

from cijie.workbench.workspace import open_workspace
from scripts.local_app import PATIENCE_SECONDS, chromium, running_server

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """`cijie serve --model lstm` with an empty data folder, shared by one file's tests."""
    with running_server(tmp_path_factory.mktemp("server")) as server:
        yield server
        assert "Traceback" not in server.log, server.log


@pytest.fixture
def workspace(server):
    """The server's data, as a colleague's process sees it."""
    with open_workspace(f"sqlite:///{server.home / 'cijie.db'}") as workspace:
        yield workspace


@pytest.fixture(scope="session")
def browser():
    try:
        with chromium() as browser:
            yield browser
    except Error as error:
        if "Executable doesn't exist" not in error.message:
            raise
        pytest.skip("needs Chromium: run `playwright install chromium`")


@pytest.fixture
def new_page(browser):
    """Opens a page as a new visitor. No page may raise a script error or ask another host."""
    contexts, faults = [], []

    def note_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "blob:", "data:")):
            faults.append(request.url)

    def open_page(server, **options):
        defaults = {"locale": "en-GB", "viewport": {"width": 1280, "height": 1000}}
        contexts.append(browser.new_context(base_url=server.url, **defaults | options))
        contexts[-1].set_default_timeout(PATIENCE_SECONDS * 1000)
        page = contexts[-1].new_page()
        page.on("request", note_request)
        page.on("pageerror", lambda error: faults.append(error.message))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(new_page, server):
    """Nothing is loaded yet: begin with `page.goto("/")` or `page.goto("/corpus")`."""
    return new_page(server)
