"""Large dictionaries: import, memory, matching, search, and the time from an edit to new rows.

    python -m benchmarks.dictionary [--entries 500000] [--url DATABASE_URL] [--browser]

jieba's own dictionary is imported, and filled up to the size asked for with compounds of its words.
"""

import argparse
import random
import statistics
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from urllib.parse import urlencode

import psutil

from cijie.core.dictionary.entry import Entry, Kind
from cijie.core.dictionary.index import Dictionary
from cijie.core.dictionary.matching import effective, find_matches
from cijie.core.dictionary.reading import ImportOptions, read_dictionary_file
from cijie.core.dictionary.report import read_entries
from cijie.core.engine import Engine
from cijie.core.models.loading import load_model
from cijie.core.steering.outcomes import explain
from cijie.core.text.constraints import Constraints
from cijie.core.text.units import split_units
from cijie.workbench import dictionaries, entries
from cijie.workbench.workspace import Workspace, open_workspace
from scripts.local_app import chromium, running_server, settle

SENTENCE = "这批青霜釉茶盏下周入窑，厂里的老师傅说火候比配方更要紧，年轻人都在一旁认真地记着。"
NAME = "benchmark"
EDITS = 30

_START_STOPWATCH = """(blocks, word) => {
    window.stopwatch = new Promise((resolve, reject) => {
        let pressed;
        const once = { once: true, capture: true };
        addEventListener("keydown", (event) => (pressed = event.timeStamp), once);
        const observer = new MutationObserver(() => {
            const words = [...blocks.querySelectorAll("[role=cell]")];
            if (words.filter((cell) => cell.ariaLabel?.startsWith(word)).length < 11) return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressed)));
        });
        observer.observe(blocks, { childList: true });
        setTimeout(() => reject(new Error(`${word} was never drawn`)), 30000);
    });
}"""


@contextmanager
def timed(work: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    print(f"{work:<58}{time.perf_counter() - start:8.2f} s")


def repeated(work: str, step: Callable[[int], object], times: int = EDITS) -> None:
    durations = []
    for number in range(times):
        start = time.perf_counter()
        step(number)
        durations.append((time.perf_counter() - start) * 1000)
    summarise(work, durations)


def summarise(work: str, durations: list[float]) -> None:
    print(f"{work:<58}{statistics.median(durations):8.0f} ms (slowest {max(durations):.0f})")


def fill(workspace: Workspace, size: int) -> list[Entry]:
    with timed("Import of jieba's dict.txt: read, check and store"):
        reading = read_entries(
            read_dictionary_file(Path(str(files("jieba") / "dict.txt")), ImportOptions())
        )
        report = reading.report(
            entries.import_entries(workspace, NAME, reading.entries, "dict.txt")[1]
        )
    print(
        f"  {report.accepted:,} accepted, {report.duplicates} duplicate, {report.rejected} rejected"
    )
    choose = random.Random(0).choice
    while (lacking := size - dictionaries.named(workspace, NAME).size) > 0:
        pairs = (
            choose(reading.entries).text + choose(reading.entries).text for _ in range(lacking)
        )
        entries.import_entries(workspace, NAME, list(map(Entry, pairs)), "compounds")
    print(f"  filled up to {dictionaries.named(workspace, NAME).size:,} entries")
    return reading.entries


def measure_matching(dictionary: Dictionary, words: list[Entry]) -> None:
    weights = [entry.frequency or 1 for entry in words]
    drawn = random.Random(0).choices(words, weights, k=1_000_000)
    units = split_units("".join(entry.text for entry in drawn)[:1_000_000])
    is_open = Constraints.of(units).open_offsets()
    with timed("Matching 1,000,000 characters"):
        matches = effective(find_matches([dictionary], units.text, is_open), "UNC")
    print(f"  {len(matches):,} matches")


def measure_memory(dictionary: Dictionary) -> None:
    listed = list(dictionary)
    tracemalloc.start()
    held = Dictionary(listed)
    size, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    print(f"{f'Memory that {len(held):,} entries hold':<58}{size / 1e6:8.0f} MB")


def measure_edits(workspace: Workspace) -> None:
    model, stored = load_model("lstm"), dictionaries.named(workspace, NAME)
    Engine(model).compare(SENTENCE)

    def edit(number: int) -> None:
        entries.add(workspace, NAME, [Entry(SENTENCE[number : number + 3], Kind.FORCE)])
        in_use = dictionaries.in_memory(workspace)
        rows = Engine(model, in_use).compare(SENTENCE)
        explain(in_use, rows, Engine(model).compare(SENTENCE))

    repeated("Edit to eleven rows and their explanation, with lstm", edit)
    repeated("First page of entries", lambda _: entries.search(workspace, stored.id), 5)
    repeated(
        "Last page", lambda _: entries.search(workspace, stored.id, offset=stored.size - 25), 5
    )
    repeated("Search for a word", lambda _: entries.search(workspace, stored.id, "茶盏"), 5)
    repeated(
        "Search for a common character", lambda _: entries.search(workspace, stored.id, "人"), 5
    )
    for _ in range(EDITS):
        dictionaries.undo(workspace)


def measure_browser(home: Path, url: str) -> None:
    """From the key that forces a word on Compare until the grid has drawn that word."""
    with (
        running_server(home, env={"DATABASE_URL": url}) as server,
        chromium() as browser,
        browser.new_context(base_url=server.url, locale="en") as context,
    ):
        page = context.new_page()
        page.goto("/?" + urlencode({"text": SENTENCE}))
        page.get_by_role("row").first.wait_for(timeout=120_000)
        durations = []
        for start in range(0, len(SENTENCE) - 3, 3):
            settle(page)
            page.locator(".blocks").focus()
            for key in ("Escape", "Home", *["ArrowRight"] * start, *["Shift+ArrowRight"] * 2):
                page.keyboard.press(key)
            page.locator(".blocks").evaluate(_START_STOPWATCH, SENTENCE[start : start + 3])
            page.keyboard.press("f")
            durations.append(float(page.evaluate("window.stopwatch")))
        summarise("Edit to grid in Chromium, with lstm", durations)
        megabytes = psutil.Process(server.pid).memory_info().rss / 1e6
        print(f"{'Memory of that server':<58}{megabytes:8.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=500_000)
    parser.add_argument("--url", help="an empty database to use, instead of a temporary SQLite")
    parser.add_argument("--browser", action="store_true", help="also time edits in Chromium")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        url = options.url or f"sqlite:///{folder}/cijie.db"
        with open_workspace(url) as workspace:
            words = fill(workspace, options.entries)
            with timed("Loading it into memory, once a process"):
                (dictionary,) = dictionaries.in_memory(workspace)
            measure_memory(dictionary)
            measure_matching(dictionary, words)
            del words
            measure_edits(workspace)
            if options.browser:
                measure_browser(Path(folder), url)
            with timed("Undoing the import of dict.txt"):
                dictionaries.undo(
                    workspace,
                    next(
                        c.id
                        for c in dictionaries.history(workspace, limit=None)
                        if c.subject == "dict.txt"
                    ),
                )


if __name__ == "__main__":
    main()
