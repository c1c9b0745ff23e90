"""Takes the manual's pictures from the running app: python -m scripts.screenshots [PAGE ...]"""

import io
import sys
import tempfile
from pathlib import Path
from urllib.parse import urlencode

from PIL import Image
from playwright.sync_api import Page

from cijie.core.annotation.work import Sentence
from cijie.core.dictionary.entry import Kind, make_entry
from cijie.core.engine import Engine
from cijie.core.formats.records import Record
from cijie.core.models.loading import load_model
from cijie.webapp.views.compare.gallery import EXAMPLES, OPENING_TEXT
from cijie.workbench import entries, projects, texts
from cijie.workbench.projects import Origin
from cijie.workbench.workspace import open_workspace
from scripts.local_app import chromium, running_server, settle

_IMAGES = Path(__file__).parents[1] / "docs" / "images"
_WIDTH = 1240
_HEIGHTS = {"steering": 880, "dictionaries": 760, "annotate": 740, "results": 1340}
_STEERED = "新款量子点显示屏支持星环协议和深度学习。"
_ADDRESSES = {
    "grid": "/",
    "steering": "/?" + urlencode({"text": _STEERED, "criteria": "CTB6,MSRA,PKU,UD"}),
}
# What each page shows last, so that the picture waits for it.
_READY = {
    "grid": ".legend .item",
    "steering": ".word.changed",
    "dictionaries": "[data-testid=stDataFrame] canvas",
    "corpus": "[data-testid=stDataFrame] canvas",
    "annotate": ".sheet .character",
    "results": "[data-testid=stMain] h1",
}


def store_samples(url: str) -> None:
    with open_workspace(url) as workspace:
        lines = [OPENING_TEXT, *(example.simplified for example in EXAMPLES)]
        records = [
            Record(line, "examples.txt", number) for number, line in enumerate(lines, start=1)
        ]
        texts.add(workspace, "Examples", records)
        terms = [
            make_entry("星环协议", Kind.SUGGEST, note="a product"),
            make_entry("量子点显示", Kind.SUGGEST),
            make_entry("深度学习", Kind.FORCE, ["PKU", "MSRA"]),
            make_entry("好|吃", Kind.SPLIT),
        ]
        entries.import_entries(workspace, "Terms", terms)
        cut = Engine(load_model("lstm")).batch(lines, "PKU")
        sentences = [Sentence(number, rows["PKU"]) for number, rows in enumerate(cut, start=1)]
        projects.create(workspace, "Gold", Origin("Examples", "PKU", "lstm"), sentences, ["A"])


def take(page: Page, name: str) -> None:
    page.goto(_ADDRESSES.get(name, f"/{name}"))
    if name in _ADDRESSES:
        page.get_by_text("output of the bert model").wait_for()
    if name == "corpus":
        page.get_by_role("button", name="Analyse").click()
    ready = page.locator(_READY[name]).first
    ready.wait_for(state="attached")
    settle(page)
    page.mouse.move(0, 0)
    page.wait_for_timeout(3000)  # charts and tables are drawn after the run has ended
    if name == "grid" and (box := ready.bounding_box()):
        page.set_viewport_size({"width": _WIDTH, "height": int(box["y"] + box["height"] + 14)})
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    picture.quantize().save(_IMAGES / f"{name}.png", optimize=True)  # 256 colours halve the size


def main(names: list[str]) -> None:
    _IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home, chromium() as browser:
        url = f"sqlite:///{home}/samples.db"
        store_samples(url)
        with running_server(Path(home), options=(), env={"DATABASE_URL": url}) as server:
            for name in names:
                page = browser.new_page(
                    base_url=server.url,
                    locale="en",
                    viewport={"width": _WIDTH, "height": _HEIGHTS.get(name, 860)},
                    device_scale_factor=1.5 if name == "grid" else 1,
                )
                page.set_default_timeout(120_000)
                take(page, name)
                page.close()


if __name__ == "__main__":
    main(sys.argv[1:] or list(_READY))
