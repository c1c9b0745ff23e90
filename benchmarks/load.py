"""A class with accounts, in which each student acts every few seconds. Then one analyses a text.

    python -m benchmarks.load FILE [--users 30] [--pause 5] [--seconds 40] [--database URL]

FILE gives the students' sentences, and its first million characters are the text. The clients draw
nothing, so a wait is the server's own. It counts from when the action was due, however late the
answer before it came. The run fails on any error, and on any write that the database lacks.
"""

import asyncio
import random
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, closing
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from typing import Annotated
from uuid import uuid4

import psutil
import typer

from benchmarks.light_tab import LightTab, open_tab
from cijie.core.annotation.planning import NO_CUTS
from cijie.core.annotation.work import Sentence
from cijie.core.batching import batches
from cijie.core.formats.reading import read_segmented
from cijie.core.formats.records import Record
from cijie.core.text.cuts import with_cuts
from cijie.db.database import open_database
from cijie.workbench import accounts, annotations, dictionaries, projects, texts
from cijie.workbench.gate import Caller, Gate
from cijie.workbench.projects import Origin
from cijie.workbench.workspace import Person, Storage, Workspace
from scripts.local_app import Server, running_server

_CHARACTERS = 1_000_000
_PROJECT_SENTENCES = 200
_SENTENCE_LENGTHS = range(20, 60)
_PASSWORD = "only for this benchmark"
_ALONE, _ANALYSING = "The class", "While one analyses"

Action = tuple[str, Callable[[], Awaitable[None]]]


class Student:
    def __init__(self, tab: LightTab, sentences: Sequence[str], seed: int) -> None:
        self.tab, self.words, self.saved = tab, set[str](), set[int]()
        self._sentences, self._random, self._text = sentences, random.Random(seed), ""
        compare: Action = ("Compare a sentence", self._compare)
        save: Action = ("Save a sentence", self._save)
        comparing = [self._visit(""), compare, ("Add an entry", self._add), compare, compare]
        annotating = [self._visit("annotate"), save, save, save]
        rounds = [comparing, annotating, [self._visit("dictionaries")]]
        first = seed % len(rounds)
        self.actions = cycle(action for part in rounds[first:] + rounds[:first] for action in part)

    def _visit(self, page: str) -> Action:
        return "Change page", lambda: self.tab.visit(page)

    async def _compare(self) -> None:
        self._text = self._random.choice(self._sentences)
        await self.tab.type("Chinese text", self._text)
        self.tab.find("bidi_component", component_name="cijie_grid")

    async def _add(self) -> None:
        pairs = [self._text[n : n + 2] for n in range(len(self._text) - 1)]
        word = self._random.choice([p for p in pairs if p.isalpha() and p not in self.words])
        self.words.add(word)
        request = {"id": uuid4().hex, "text": word, "kind": "force", "criteria": []}
        await self.tab.trigger("cijie_grid", "entries", [request])

    async def _save(self) -> None:
        at = len(self.saved)
        (seen,) = (s for s in self.tab.data("cijie_editor")["sentences"] if s["position"] == at)
        edit = {"position": at, "cuts": [], "status": "accepted", "note": "read"}
        edit |= {"revision": uuid4().hex, "follows": [seen["revision"]]}
        self.saved.add(seen["line"])
        message = {"position": at + 1, "edits": [edit], "hints": []}
        await self.tab.trigger("cijie_editor", "message", message)


class Classroom:
    def __init__(self, server: Server, pause: float) -> None:
        self.waits: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        self.usage: dict[str, tuple[float, float]] = {}  # seconds by the clock and of processor
        self.students: list[Student] = []
        self.peak_bytes = 0
        self._url, self._process, self._pause = server.url, psutil.Process(server.pid), pause
        self._phase: str | None = _ALONE

    async def run(self, sign_ins: Sequence[str], sentences: Sequence[str], seconds: float) -> None:
        """The first student analyses, in a second tab."""
        async with AsyncExitStack() as tabs, asyncio.TaskGroup() as tasks:
            tasks.create_task(self._watch_memory())
            analyst = await tabs.enter_async_context(open_tab(self._url, sign_ins[0]))
            for page in ("", "dictionaries", "annotate", "results", "corpus"):
                await analyst.visit(page)  # each page's imports are paid once in a server's life
            for number, sign_in in enumerate(sign_ins):
                tab = await tabs.enter_async_context(open_tab(self._url, sign_in))
                self.students.append(Student(tab, sentences, number))
            moments = random.Random(0)
            for student in self.students:
                tasks.create_task(self._work(student, moments.uniform(0, self._pause)))
            await self._measure(_ALONE, asyncio.sleep(seconds))
            await self._measure(_ANALYSING, _analyse(analyst))
            self._phase = None

    async def _work(self, student: Student, delay: float) -> None:
        due = time.perf_counter() + delay
        for name, act in student.actions:
            await asyncio.sleep(due - time.perf_counter())
            if (phase := self._phase) is None:
                return
            await act()
            self.waits[phase][name].append(time.perf_counter() - due)
            due += self._pause

    async def _measure(self, phase: str, lasting: Awaitable[None]) -> None:
        self._phase, began, busy = phase, time.perf_counter(), self._busy_seconds()
        await lasting
        self.usage[phase] = time.perf_counter() - began, self._busy_seconds() - busy

    async def _watch_memory(self) -> None:
        while self._phase:
            self.peak_bytes = max(self.peak_bytes, self._process.memory_info().rss)
            await asyncio.sleep(0.02)

    def _busy_seconds(self) -> float:
        return sum(self._process.cpu_times()[:2])


async def _analyse(tab: LightTab) -> None:
    await tab.press("Analyse")
    while tab.polled_fragment:
        await asyncio.sleep(1)
        await tab.poll()
    tab.find("dataframe")


def set_up(
    server: Workspace, users: int, lines: Sequence[str], sentences: Sequence[str]
) -> list[Workspace]:
    """Each student's workspace. They annotate one project, and the first has stored the text."""
    team = [accounts.add(server, f"student{number}", _PASSWORD) for number in range(users)]
    people = [replace(server, person=Person(account=account)) for account in team]
    queue = [
        Sentence(number, with_cuts(text, ()))
        for number, text in enumerate(sentences[:_PROJECT_SENTENCES], start=1)
    ]
    projects.create(people[0], "Class", Origin("class", NO_CUTS), queue, team)
    texts.add(people[0], "Long", [Record(line, "long.txt", n + 1) for n, line in enumerate(lines)])
    return people


def lost_writes(workspace: Workspace, student: Student) -> int:
    held = dictionaries.in_memory(workspace)
    (project,) = projects.listed(workspace)
    (annotator,) = (a for a in project.annotators if a.account == workspace.person.account)
    lines = {saved.line for saved in annotations.saved(workspace, annotator).values()}
    lost_words = [word for word in student.words if not any(word in words for words in held)]
    return len(lost_words) + len(student.saved - lines)


def print_waits(room: Classroom) -> None:
    print("| When | Action | Times | Median | p95 |\n|---|---|---:|---:|---:|")
    for phase, by_action in room.waits.items():
        every = [wait for waits in by_action.values() for wait in waits]
        for action, waits in [*sorted(by_action.items()), ("All", every)]:
            ordered, median = sorted(waits), statistics.median(waits)
            slow = ordered[int(0.95 * len(ordered))]
            print(f"| {phase} | {action} | {len(waits)} | {median:.2f} s | {slow:.2f} s |")
    print()
    for phase, (seconds, busy) in room.usage.items():
        print(f"{phase}: {seconds:.0f} s, with {busy:.1f} s of the server's processor time.")
    print(f"The server's memory peaked at {room.peak_bytes / 1e6:.0f} MB.")


def main(
    file: Path,
    users: Annotated[int, typer.Option(min=1, max=100)] = 30,
    pause: Annotated[float, typer.Option(min=0.1, help="Seconds between her actions.")] = 5,
    seconds: Annotated[float, typer.Option(help="How long before the analysis begins.")] = 40,
    model: str = "lstm",
    database: Annotated[str | None, typer.Option(help="An empty one. Default: SQLite.")] = None,
) -> None:
    lines = next(batches((sentence.text for sentence in read_segmented(file)), _CHARACTERS, len))
    sentences = [line for line in lines if len(line) in _SENTENCE_LENGTHS]
    with tempfile.TemporaryDirectory() as home:
        url = database or f"sqlite:///{home}/load.db"
        with closing(Storage(lambda: open_database(url))) as storage:
            people = set_up(Workspace(storage, Person()), users, lines, sentences)
            gate, caller = Gate(storage, ""), Caller("127.0.0.1", "", "")
            names = [person.require_account().name for person in people]
            sign_ins = [gate.sign_in(name, _PASSWORD, caller).secret for name in names]
            options = ["--model", model, "--sign-in"]
            with running_server(Path(home), options, {"DATABASE_URL": url}) as server:
                room = Classroom(server, pause)
                asyncio.run(room.run(sign_ins, sentences, seconds))
                errors = [error for student in room.students for error in student.tab.errors]
                errors += [server.log] if "Traceback" in server.log else []
            lost = sum(map(lost_writes, people, room.students))

    print(
        f"{users} students, each every {pause:g} s; {model}; {sum(map(len, lines)):,} characters.\n"
    )
    print_waits(room)
    writes = sum(len(student.words) + len(student.saved) for student in room.students)
    print(f"Errors: {len(errors)}. Lost writes: {lost} of {writes}.")
    if errors or lost:
        sys.exit("\n".join(errors) or 1)


if __name__ == "__main__":
    typer.run(main)
