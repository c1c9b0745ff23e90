"""Twenty people at once, each in her own browser session, who compare, add entries and annotate.

Nobody pauses to think, and the browsers share the server's machine, so this is a worst case.
It fails on any error and on any write that did not reach the database.

python -m benchmarks.load [--users 20] [--rounds 3] [--model lstm] [--database URL]
"""

import asyncio
import shutil
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import psutil
import typer
from playwright.async_api import Browser, Page, async_playwright

from cijie.core.annotation.planning import NO_CUTS
from cijie.core.annotation.work import Sentence
from cijie.core.text.alignment import align
from cijie.db.database import open_database
from cijie.workbench import annotations, dictionaries, entries, projects
from cijie.workbench.projects import MOST_ANNOTATORS, Origin, Project
from cijie.workbench.workspace import Person, Storage, Workspace
from scripts.local_app import running_server

_USER_MARKS = "甲乙丙丁戊己庚辛壬癸子丑寅卯辰巳午未申酉"
_ROUND_MARKS = "金木水火土日月山川风"
_REST = "号样品已经送到学校图书馆，两位科学家将在下周讨论委员会提出的新方案。"
_PATIENCE_SECONDS = 180
_LIMIT_SECONDS = 900


def term(user: int, turn: int) -> str:
    return _USER_MARKS[user] + _ROUND_MARKS[turn]


class Crowd:
    def __init__(self, url: str, project: Project, rounds: int) -> None:
        self.seconds: defaultdict[str, list[float]] = defaultdict(list)
        self.errors: list[str] = []
        self._url, self._project, self._rounds = url, project, rounds

    async def run(self) -> None:
        async with async_playwright() as playwright, asyncio.timeout(_LIMIT_SECONDS):
            browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
            pages = [await self._arrive(browser, one.name) for one in self._project.annotators]
            await asyncio.gather(*map(self._work, pages, range(len(pages))))

    async def _arrive(self, browser: Browser, annotator: str) -> Page:
        page = await browser.new_page(base_url=self._url, locale="en")
        page.set_default_timeout(_PATIENCE_SECONDS * 1000)
        page.on("pageerror", lambda error: self.errors.append(error.message))
        await page.goto(f"/annotate?project={self._project.id}&annotator={annotator}")
        await page.locator(".sheet .character").first.wait_for()
        return page

    async def _work(self, page: Page, user: int) -> None:
        for turn in range(self._rounds):
            # Half start with each job, so that both kinds of write overlap.
            jobs = [self._compare_and_add(page, term(user, turn)), self._annotate(page, turn)]
            for job in jobs if user % 2 else reversed(jobs):
                await job
                alerts = page.locator(
                    "[data-testid=stException], [data-testid=stAlertContentError]"
                )
                self.errors += await alerts.all_inner_texts()

    async def _compare_and_add(self, page: Page, word: str) -> None:
        await self._open(page, "Compare", ".blocks .row")
        box = page.get_by_label("Chinese text")
        await box.fill(word + _REST)
        with self._timing("Enter to grid"):
            await box.press("Enter")
            await page.locator('[data-row="10"] .words', has_text=word).wait_for()
        await page.locator(".blocks").press("Home")
        await page.keyboard.press("Shift+ArrowRight")
        with self._timing("Add an entry"):
            await page.keyboard.press("f")
            await page.locator(".st-key-entry_notice", has_text=word).wait_for()

    async def _annotate(self, page: Page, turn: int) -> None:
        await self._open(page, "Annotate", ".sheet .character")
        await page.locator(".sheet").press(" ")
        with self._timing("Save a sentence"):
            await page.keyboard.press("Enter")
            await page.get_by_role("button", name=f"Changed {turn + 1}").wait_for()
            await page.locator(".saving").get_by_text("Saved", exact=True).wait_for()

    async def _open(self, page: Page, link: str, ready: str) -> None:
        if not await page.locator(ready).count():
            with self._timing("Change page"):
                await page.get_by_role("link", name=link, exact=True).click()
                await page.locator(ready).first.wait_for()

    @contextmanager
    def _timing(self, action: str) -> Iterator[None]:
        began = time.perf_counter()
        yield
        self.seconds[action].append(time.perf_counter() - began)


def lost_writes(workspace: Workspace, project: Project, rounds: int) -> list[str]:
    words = {
        entry.text
        for stored in dictionaries.listed(workspace)
        for entry in entries.listed(workspace, stored.id)
    }
    work = {p.name: annotations.saved(workspace, p).values() for p in project.annotators}
    lost = []
    for user, annotator in enumerate(project.annotators):
        lost += [f"entry {term(user, n)}" for n in range(rounds) if term(user, n) not in words]
        done = {
            a.line for a in work[annotator.name] if a.status.is_gold and len(a.segmentation) == 2
        }
        lost += [f"line {n + 1} of {annotator.name}" for n in range(rounds) if n + 1 not in done]
    return lost


def main(
    users: Annotated[int, typer.Option(min=2, max=MOST_ANNOTATORS)] = 20,
    rounds: Annotated[int, typer.Option(min=1, max=len(_ROUND_MARKS))] = 3,
    model: str = "lstm",
    database: Annotated[str | None, typer.Option(help="An empty one. Default: SQLite.")] = None,
) -> None:
    with tempfile.TemporaryDirectory() as home:
        url = database or f"sqlite:///{home}/load.db"
        stored = Workspace(Storage(lambda: open_database(url)), Person())
        sentences = [
            Sentence(n + 1, align(mark + _REST, [mark + _REST]))
            for n, mark in enumerate(_ROUND_MARKS)
        ]
        people = [chr(ord("A") + user) for user in range(users)]
        project = projects.create(stored, "Load", Origin("load", NO_CUTS), sentences, people)
        with running_server(Path(home), ["--model", model], {"DATABASE_URL": url}) as server:
            crowd = Crowd(server.url, project, rounds)
            asyncio.run(crowd.run())
            usage = psutil.Process(server.pid)
            memory, busy = usage.memory_info().rss, sum(usage.cpu_times()[:2])
            errors = crowd.errors + ([server.log] if "Traceback" in server.log else [])
        lost = lost_writes(stored, project, rounds)
        stored.storage.close()

    print(f"{users} users, {rounds} rounds, {model}.\n")
    print("| Action | Times | Median | p95 |\n|---|---|---|---|")
    everything = [value for values in crowd.seconds.values() for value in values]
    for action, seconds in [*sorted(crowd.seconds.items()), ("All", everything)]:
        slow = statistics.quantiles(seconds, n=20, method="inclusive")[-1]
        print(f"| {action} | {len(seconds)} | {statistics.median(seconds):.2f} s | {slow:.2f} s |")
    print(f"\nErrors: {len(errors)}. Lost writes: {len(lost)} of {2 * users * rounds}.")
    print(f"Server: {memory / 1e6:.0f} MB, {busy:.0f} s of processor time.")
    if errors or lost:
        sys.exit("\n".join([*errors, *lost]))


if __name__ == "__main__":
    typer.run(main)
