"""Other segmenters as rows. Each package holds its own model, so none downloads anything."""

import io
from collections.abc import Iterable, Iterator
from contextlib import redirect_stdout
from functools import cache
from importlib.util import find_spec
from threading import Lock
from typing import ClassVar, Protocol

from cijie.core.errors import CijieError
from cijie.core.rows import ToolRow


class Peer(Protocol):
    package: ClassVar[str]

    def __call__(self, text: str) -> Iterable[str]: ...


class Jieba:
    package: ClassVar[str] = "jieba"

    def __init__(self) -> None:
        import jieba

        # Left to itself, it logs, and loads a cache from the temporary folder that all users share.
        self._tool = tool = jieba.Tokenizer()
        tool.FREQ, tool.total = tool.gen_pfdict(tool.get_dict_file())
        tool.initialized = True

    def __call__(self, text: str) -> Iterator[str]:
        yield from self._tool.cut(text)


class Thulac:
    package: ClassVar[str] = "thulac"

    def __init__(self) -> None:
        import thulac

        with redirect_stdout(io.StringIO()):  # it says that it has loaded
            self._tool = thulac.thulac(seg_only=True)
        self._lock = Lock()  # it keeps the sentence at hand in the model

    def __call__(self, text: str) -> list[str]:
        # It takes time in the square of a line's length.
        pieces = (text[start : start + 10_000] for start in range(0, len(text), 10_000))
        with self._lock:
            return [word for piece in pieces for word, _ in self._tool.cut(piece)]


class Icu:
    package: ClassVar[str] = "icu4py"

    def __call__(self, text: str) -> Iterator[str]:
        from icu4py.breakers import WordBreaker

        yield from WordBreaker(text, "zh")


PEERS: dict[str, type[Peer]] = {"jieba": Jieba, "THULAC": Thulac, "ICU": Icu}


def installed_peers() -> list[str]:
    return [name for name, peer in PEERS.items() if find_spec(peer.package)]


def peer_row(name: str) -> ToolRow:
    """Its model loads with the first line, and is then kept."""
    if name not in installed_peers():
        raise CijieError(
            "{name} is not installed. Add it with: pip install {package}",
            name=name,
            package=PEERS[name].package,
        )
    return ToolRow(name, lambda text: _loaded(name)(text))


_loading = Lock()


def _loaded(name: str) -> Peer:
    with _loading:
        return _load(name)


@cache
def _load(name: str) -> Peer:
    return PEERS[name]()
