"""The models that a server offers: loaded once, shared by all, and never waited for."""

import logging
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from cijie.core.errors import CijieError
from cijie.core.models.bert.base import Stage
from cijie.core.models.bert.preparing import can_prepare
from cijie.core.models.loading import SHIPPED, load_model, model_folder
from cijie.core.models.model import Model

_logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Pending:
    stage: Literal["load"] | Stage = "load"
    done: float = 0


@dataclass(frozen=True)
class Failed:
    error: CijieError
    can_retry: bool = True


class OfferedModels:
    """The first model loads at once and the others in the background. The last is preferred."""

    def __init__(self, sources: Sequence[str]) -> None:
        self._sources = _by_name(sources)
        self._states: dict[str, Model | Pending | Failed] = dict.fromkeys(self._sources, Pending())
        self._lock = threading.Lock()
        first = next(iter(self._sources))
        self._states[first] = load_model(self._sources[first])

    @property
    def preferred(self) -> str:
        return next(reversed(self._sources))

    @property
    def default(self) -> str:
        """The first stands in for the preferred one until that is ready."""
        return self.preferred if self.preferred in self.ready else next(iter(self._sources))

    @property
    def ready(self) -> dict[str, Model]:
        return {n: s for n, s in self._states.items() if not isinstance(s, Pending | Failed)}

    @property
    def unready(self) -> dict[str, Pending | Failed]:
        return {n: s for n, s in self._states.items() if isinstance(s, Pending | Failed)}

    def source(self, name: str) -> str | Path:
        return self._sources[name]

    def start(self) -> list[threading.Thread]:
        return [self._load_in_background(name) for name in self.unready]

    def retry(self, name: str) -> None:
        with self._lock:
            if isinstance(self._states[name], Failed):
                self._states[name] = Pending()
                self._load_in_background(name)

    def _load_in_background(self, name: str) -> threading.Thread:
        thread = threading.Thread(target=self._load, args=[name], name=f"load-{name}", daemon=True)
        thread.start()
        return thread

    def _load(self, name: str) -> None:
        def report(stage: Stage, done: float) -> None:
            self._states[name] = Pending(stage, done)

        try:
            self._states[name] = load_model(self._sources[name], report)
        except CijieError as error:
            self._states[name] = Failed(error, can_retry=can_prepare())
        except Exception as error:  # a thread that died silently would leave the bar up for ever
            _logger.exception("Could not load %s", name)
            self._states[name] = Failed(CijieError("It failed to load ({reason}).", reason=error))


def _by_name(sources: Sequence[str]) -> dict[str, str | Path]:
    named: dict[str, str | Path] = {}
    for source in dict.fromkeys(sources):
        folder = model_folder(source)
        if folder.name in named:
            raise CijieError("Two models are called {name}. Rename one folder.", name=folder.name)
        named[folder.name] = source if source.lower() in SHIPPED else folder
    return named
