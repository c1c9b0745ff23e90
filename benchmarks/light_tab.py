"""A browser tab without the browser: it speaks Streamlit's protocol, and draws nothing."""

import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, NamedTuple

from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect

from cijie.webapp.server.callers import SIGN_IN_COOKIE


class Element(NamedTuple):
    kind: str
    content: Any  # its protocol buffer
    fragment: str


class LightTab:
    """Each action returns when the server has sent all of its answer."""

    def __init__(self, socket: ClientConnection) -> None:
        self.errors: list[str] = []
        self.elements: list[Element] = []  # of the last answer
        self.polled_fragment = ""
        self._socket = socket
        self._cache: dict[str, ForwardMsg] = {}
        self._query = self._page = ""

    async def visit(self, page: str) -> None:
        self._query = ""
        await self._run(ClientState(page_name=page))

    async def type(self, label: str, text: str) -> None:
        box = self.find("text_input", label=label)
        await self._send(box, WidgetState(id=box.content.id, string_value=text))

    async def press(self, label: str) -> None:
        button = self.find("button", label=label)
        await self._send(button, WidgetState(id=button.content.id, trigger_value=True))

    async def trigger(self, component: str, event: str, value: object) -> None:
        """As a component's script does."""
        found = self.find("bidi_component", component_name=component)
        payload = json.dumps([{"event": event, "value": value}])
        widget = _make_trigger_id(found.content.id, "events")
        await self._send(found, WidgetState(id=widget, json_trigger_value=payload))

    async def poll(self) -> None:
        """As the timer of a progress bar does."""
        fragment = self.polled_fragment
        await self._run(
            ClientState(page_script_hash=self._page, fragment_id=fragment, is_auto_rerun=True)
        )

    def find(self, kind: str, **fields: str) -> Element:
        for element in self.elements:
            if element.kind == kind and all(
                getattr(element.content, name) == value for name, value in fields.items()
            ):
                return element
        raise LookupError(f"The page has no {kind} with {fields}. Its errors: {self.errors}")

    def data(self, component: str) -> Any:
        return json.loads(self.find("bidi_component", component_name=component).content.json)

    async def _send(self, element: Element, widget: WidgetState) -> None:
        state = ClientState(page_script_hash=self._page, fragment_id=element.fragment)
        state.widget_states.widgets.append(widget)
        await self._run(state)

    async def _run(self, state: ClientState) -> None:
        state.query_string, state.context_info.locale = self._query, "en"
        state.cached_message_hashes.extend(self._cache)
        await self._socket.send(BackMsg(rerun_script=state).SerializeToString())
        while True:
            message = ForwardMsg.FromString(await self._socket.recv(decode=False))
            if message.metadata.cacheable:
                self._cache.setdefault(message.hash, message)
            if self._take(self._cache[message.ref_hash] if message.ref_hash else message):
                return

    def _take(self, message: ForwardMsg) -> bool:
        """Returns whether the answer is complete."""
        match message.WhichOneof("type"):
            case "new_session":
                self.elements = []
            case "navigation":  # of a whole run, which ends every timer
                self._page, self.polled_fragment = message.navigation.page_script_hash, ""
            case "page_info_changed":
                self._query = message.page_info_changed.query_string
            case "auto_rerun":
                self.polled_fragment = message.auto_rerun.fragment_id
            case "delta" if kind := message.delta.new_element.WhichOneof("type"):
                content = getattr(message.delta.new_element, kind)
                self.elements.append(Element(kind, content, message.delta.fragment_id))
                if kind == "exception" or (kind == "alert" and content.format == Alert.ERROR):
                    self.errors.append(str(content))
            case "script_finished":
                return message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
        return False


@asynccontextmanager
async def open_tab(url: str, sign_in: str) -> AsyncIterator[LightTab]:
    """`sign_in` is the secret of its cookie."""
    async with connect(
        f"{url.replace('http', 'ws', 1)}/_stcore/stream",
        additional_headers={"Cookie": f"{SIGN_IN_COOKIE}={sign_in}"},
        proxy=None,
        max_size=None,
        open_timeout=60,
        ping_interval=None,
    ) as socket:
        yield LightTab(socket)
