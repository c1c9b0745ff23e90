"""From Enter to the drawn grid in Chromium, and the server's memory.

python -m benchmarks.browser [--model lstm] [--model bert] [--repeats 30]
"""

import statistics
import tempfile
import time
from pathlib import Path
from typing import Annotated

import psutil
import typer
from playwright.sync_api import Browser, Page

from scripts.local_app import chromium, running_server, settle

_SENTENCE = "王建华在学校图书馆见到两位科学家，他们一起讨论了委员会提出的博物馆现代化新方案。"
_MODELS = ("lstm", "bert")  # those with eleven rows
_WARM_UPS = 3
_OTHER_PAGES = ("Dictionaries", "Corpus", "Annotate", "Results")

# Timed in the page, from the key to the frame after the new rows are in place.
_START_STOPWATCH = """(blocks, text) => {
    window.stopwatch = new Promise((resolve) => {
        let pressed;
        const once = { once: true, capture: true };
        addEventListener("keydown", (event) => (pressed = event.timeStamp), once);
        const observer = new MutationObserver(() => {
            const drawn = [...blocks.querySelectorAll('[data-row="10"] .character')];
            if (drawn.map((character) => character.textContent).join("") !== text) return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressed)));
        });
        observer.observe(blocks, { childList: true });
    });
}"""


def enter_to_grid(page: Page, text: str) -> float:
    box = page.get_by_label("Chinese text")
    box.fill(text)
    page.locator(".blocks").evaluate(_START_STOPWATCH, text)
    box.press("Enter")
    return float(page.evaluate("window.stopwatch")) / 1000


def measure(browser: Browser, model: str, repeats: int) -> None:
    began = time.perf_counter()
    with (
        tempfile.TemporaryDirectory() as home,
        running_server(Path(home), ["--model", model]) as server,
        browser.new_context(base_url=server.url, locale="en") as context,
    ):
        page = context.new_page()
        page.goto("/")
        page.get_by_role("row").first.wait_for()
        first_screen = time.perf_counter() - began
        seconds = []
        for turn in range(_WARM_UPS + repeats):
            # Each text is new, so no result comes from a cache.
            start = turn % len(_SENTENCE)
            seconds.append(enter_to_grid(page, _SENTENCE[start:] + _SENTENCE[:start]))
            settle(page)
        seconds = seconds[_WARM_UPS:]
        process = psutil.Process(server.pid)
        compare_only = process.memory_info().rss
        for name in _OTHER_PAGES:
            page.get_by_role("link", name=name, exact=True).click()
            page.get_by_role("heading", name=name, level=1).wait_for()
            settle(page)
        print(
            f"| {model} | {first_screen:.1f} s | {statistics.median(seconds):.3f} s "
            f"| {statistics.quantiles(seconds, n=20, method='inclusive')[-1]:.3f} s "
            f"| {compare_only / 1e6:.0f} MB | {process.memory_info().rss / 1e6:.0f} MB |"
        )


def main(
    model: Annotated[list[str] | None, typer.Option()] = None,
    repeats: Annotated[int, typer.Option(min=2)] = 30,
) -> None:
    print(f"Eleven rows of {len(_SENTENCE)} characters, {repeats} times, one model a server.\n")
    print(
        "| Model | Start to first grid | Enter to grid, median | p95 | Memory | After every page |"
    )
    print("|---|---|---|---|---|---|")
    with chromium() as browser:
        for name in model or _MODELS:
            measure(browser, name, repeats)


if __name__ == "__main__":
    typer.run(main)
