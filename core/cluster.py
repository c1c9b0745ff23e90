"""Work on a Dask cluster. Batches go out as they are read, and their results come back in order."""

import json
import logging
import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar
from uuid import uuid4

from cijie.core.batching import batches, line_weight
from cijie.core.criteria import ALL, resolve
from cijie.core.engine import Engine, Rows
from cijie.core.errors import CijieError, CijieWarning, warn

if TYPE_CHECKING:
    from distributed import Client, Future

Item = TypeVar("Item")
Result = TypeVar("Result")

# A task takes seconds: far more than it costs to send, and little to lose with a worker.
_TASK_CHARACTERS = 80_000
_BERT_TASK_CHARACTERS = 2_000
# Above two, Dask queues the tasks itself and hands each to whichever worker is free.
_TASKS_A_THREAD = 3
_CONNECT_SECONDS = 10
# For debugging, Dask keeps the last thousand messages that it sent, and ours hold the text.
_NO_MESSAGE_LOG = {"distributed.admin.low-level-log-length": 0}


class Cluster:
    def __init__(self, client: "Client", address: str) -> None:
        self._client, self._address = client, address

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Only a few tasks for each worker are under way, so memory does not grow with the input.

        All travels as plain pickles, which Dask neither searches for keys nor needs Cijie to pass.
        """
        # Unlike scattered data, a task's result is made again if the workers that held it die.
        with self._explained():
            shared = self._submit(bytes, pickle.dumps(work))
        pending: deque[Future[bytes]] = deque()
        for item in items:
            with self._explained():
                pending.append(self._submit(_perform, shared, pickle.dumps(item)))
                most = _TASKS_A_THREAD * max(self.threads, 1)
            while len(pending) > most:
                yield self._result(pending.popleft())
        while pending:
            yield self._result(pending.popleft())

    @property
    def threads(self) -> int:
        """Asked anew each time, since a job queue starts and stops workers as it likes."""
        return sum(self._client.nthreads().values())

    def _submit(self, function: Callable[..., bytes], *arguments: object) -> "Future[bytes]":
        key = (f"cijie-{function.__name__.strip('_')}", uuid4().hex)
        return self._client.submit(function, *arguments, key=key)

    def _result(self, future: "Future[bytes]") -> Any:
        with self._explained():
            return pickle.loads(future.result())

    @contextmanager
    def _explained(self) -> Iterator[None]:
        from distributed import KilledWorker

        try:
            yield
        except KilledWorker:
            raise CijieError(
                "One batch was lost with several workers in turn. Give the workers more memory, "
                "or split very long lines (--sentences)."
            ) from None
        except ModuleNotFoundError as error:
            raise CijieError(
                "The cluster lacks {name}. Start it from an environment with this Cijie.",
                name=error.name,
            ) from None
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, CancelledError | OSError):
                raise
            raise CijieError(
                "The work on the cluster at {address} broke off ({reason}). See its logs.",
                address=self._address,
                reason=type(error).__name__,
            ) from error


class ClusterEngine(Engine):
    """An engine whose streams are cut by a cluster's workers."""

    def __init__(self, engine: Engine, cluster: Cluster) -> None:
        super().__init__(engine.model, engine.dictionaries)
        self.local, self.cluster = engine, cluster
        is_bert = engine.model.manifest.kind == "bert"
        self.task_characters = _BERT_TASK_CHARACTERS if is_bert else _TASK_CHARACTERS

    def stream(self, texts: Iterable[str], criteria: str | Iterable[str] = ALL) -> Iterator[Rows]:
        work = partial(_cut, self.local, resolve(criteria, self.model.criteria))
        for rows in self.cluster.map(work, batches(texts, self.task_characters, line_weight)):
            yield from rows


@contextmanager
def on_cluster(engine: Engine, address: str | None) -> Iterator[Engine]:
    """The engine at a scheduler's address, or its scheduler file. With None, the engine itself."""
    if address is None:
        yield engine
        return
    with _connect(address) as client:
        cluster = Cluster(client, address)
        if not cluster.threads:
            warn([CijieWarning("The cluster has no worker yet. Waiting for one.")])
        yield ClusterEngine(engine, cluster)


def _connect(address: str) -> "Client":
    try:
        from dask import config
        from distributed import Client
    except ModuleNotFoundError:
        raise CijieError("A cluster needs Dask. Install it: pip install distributed") from None
    # Whatever matters reaches the user as one line, and Dask's own account has tracebacks.
    logging.getLogger("distributed").setLevel(logging.CRITICAL + 1)
    with config.set(_NO_MESSAGE_LOG), suppress(OSError, ValueError, KeyError, TypeError):
        # Read here, since Dask would wait for ever for a file that is missing.
        has_port = address.rpartition(":")[2].isdecimal()
        place = address if has_port else json.loads(Path(address).read_bytes())["address"]
        return Client(str(place), timeout=_CONNECT_SECONDS, set_as_default=False)
    raise CijieError(
        "No Dask scheduler answers at {address!r}. Give the address that it printed, such as "
        "tcp://127.0.0.1:8786, or its scheduler file.",
        address=address,
    )


def _perform(work: bytes, item: bytes) -> bytes:
    return pickle.dumps(_unpickled(work)(pickle.loads(item)))


_unpickled = lru_cache(maxsize=2)(pickle.loads)


def _cut(engine: Engine, criteria: tuple[str, ...], texts: list[str]) -> list[Rows]:
    return list(engine.stream(texts, criteria))
