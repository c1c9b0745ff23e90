"""Pages are drawn one at a time, in the order asked, and before any job.

Threads that run together hand the interpreter back and forth, which adds half to the work of each.
"""

import asyncio
from contextlib import suppress

from google.protobuf.message import DecodeError
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from cijie.core.cores import urgently

# Past either, pages run together: one may be waiting for `bert` or a distant database.
LONGEST_TURN_SECONDS = 0.3
LONGEST_WAIT_SECONDS = 0.7


class Turn:
    def __init__(self, ahead: "Turn | None") -> None:
        self.begun, self.ended = asyncio.Event(), asyncio.Event()
        self._task = asyncio.create_task(self._take(ahead.ended if ahead else None))

    async def _take(self, ahead_ended: asyncio.Event | None) -> None:
        with urgently():
            if ahead_ended:
                await _wait(ahead_ended, LONGEST_WAIT_SECONDS)
            self.begun.set()
            await _wait(self.ended, LONGEST_TURN_SECONDS)
            self.ended.set()


class TurnTaking:
    """Holds back a tab's action until the one before it has been answered."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._latest: Turn | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        own: Turn | None = None

        async def receive_in_turn() -> Message:
            nonlocal own
            message = await receive()
            # An action within her own turn replaces the one that is being answered.
            if _asks_for_run(message) and (own is None or own.ended.is_set()):
                own = self._latest = Turn(self._latest)
                await own.begun.wait()
            return message

        async def send_and_watch(message: Message) -> None:
            if own and not own.ended.is_set() and _ends_run(message):
                own.ended.set()
            await send(message)

        if scope["type"] == "websocket":
            await self._app(scope, receive_in_turn, send_and_watch)
        else:
            await self._app(scope, receive, send)


async def _wait(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), seconds)


def _asks_for_run(message: Message) -> bool:
    try:
        return bool(BackMsg.FromString(message.get("bytes") or b"").HasField("rerun_script"))
    except DecodeError:  # Streamlit refuses it
        return False


def _ends_run(message: Message) -> bool:
    sent = ForwardMsg.FromString(message.get("bytes") or b"")
    is_last = sent.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
    return bool(sent.HasField("script_finished") and is_last)
