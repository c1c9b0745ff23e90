import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from cijie.core import cores
from cijie.webapp.server import turns

ACTION = BackMsg(rerun_script=ClientState(page_name="annotate")).SerializeToString()
ANSWERED = ForwardMsg(script_finished=ForwardMsg.FINISHED_SUCCESSFULLY)


class Tabs:
    """Notes which tabs' messages get through to the app, and answers when told to."""

    def __init__(self):
        self.arrived, self._inboxes, self._senders, self._tasks = "", {}, {}, []
        self._door = turns.TurnTaking(self._app)

    async def ask(self, tab, data=ACTION):
        if tab not in self._inboxes:
            inbox = self._inboxes[tab] = asyncio.Queue()
            serving = self._door({"type": "websocket", "tab": tab}, inbox.get, asyncio.Queue().put)
            self._tasks.append(asyncio.create_task(serving))
        await self._inboxes[tab].put({"type": "websocket.receive", "bytes": data})
        await self._settle()

    async def answer(self, tab, message=ANSWERED):
        await self._senders[tab]({"type": "websocket.send", "bytes": message.SerializeToString()})
        await self._settle()

    async def _app(self, scope, receive, send):
        self._senders[scope["tab"]] = send
        while await receive():
            self.arrived += scope["tab"]

    async def _settle(self):
        for _ in range(20):
            await asyncio.sleep(0)


def run(play):
    """In a thread, since Playwright may have left a loop running in this one."""
    with ThreadPoolExecutor() as pool:
        pool.submit(asyncio.run, play(Tabs())).result()


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    monkeypatch.setattr(turns, "LONGEST_TURN_SECONDS", 600)
    monkeypatch.setattr(turns, "LONGEST_WAIT_SECONDS", 600)


def test_actions_are_let_in_one_at_a_time_and_jobs_wait_for_them_all():
    async def play(tabs):
        for tab in "abc":
            await tabs.ask(tab)
        for tab, arrived in zip("abc", ("a", "ab", "abc"), strict=True):
            assert tabs.arrived == arrived
            assert cores._urgent
            await tabs.answer(tab)
        assert not cores._urgent

    run(play)


def test_a_tab_may_change_its_mind_within_its_turn_but_then_queues_again():
    async def play(tabs):
        for tab in "aba":
            await tabs.ask(tab)
        await tabs.answer("a", ForwardMsg(script_finished=ForwardMsg.FINISHED_EARLY_FOR_RERUN))
        await tabs.answer("a", ForwardMsg(ref_hash="a part of the page"))
        assert tabs.arrived == "aa"
        await tabs.answer("a")
        await tabs.ask("a")
        assert tabs.arrived == "aab"

    run(play)


@pytest.mark.parametrize(
    "data", [BackMsg(app_heartbeat=True).SerializeToString(), b"\xff not a message", None]
)
def test_what_draws_no_page_does_not_queue(data):
    async def play(tabs):
        await tabs.ask("a")
        await tabs.ask("b", data)
        assert tabs.arrived == "ab"

    run(play)


@pytest.mark.parametrize("limit", ["LONGEST_TURN_SECONDS", "LONGEST_WAIT_SECONDS"])
def test_a_page_that_is_never_answered_holds_nobody_up(monkeypatch, limit):
    monkeypatch.setattr(turns, limit, 0)

    async def play(tabs):
        for tab in "ab":
            await tabs.ask(tab)
        assert tabs.arrived == "ab"

    run(play)
