"""Whatever gives a row: a model's criteria, own ones included, a file's words, another tool."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import tee
from typing import Protocol

from cijie.core.engine import Engine, Rows
from cijie.core.progress import Progress, unwatched
from cijie.core.text.alignment import align
from cijie.core.text.segmentation import Segmentation

IMPORTED = "[imported]"  # the row of the words that came with a text


def is_imported(row: str) -> bool:
    """Of a text's several rows, each is called [imported NAME]."""
    return row.startswith(IMPORTED[:-1])


class RowSource(Protocol):
    def cut(self, lines: Iterable[str]) -> Iterator[Rows]:
        """Its rows for each line in turn, by name. It may read ahead."""


@dataclass(frozen=True)
class ModelRows:
    engine: Engine
    criteria: Sequence[str]

    def cut(self, lines: Iterable[str]) -> Iterator[Rows]:
        return self.engine.stream(lines, self.criteria)


@dataclass(frozen=True)
class GivenRow:
    """Words that were cut elsewhere, line for line. A line that has None goes without."""

    name: str
    sentences: Iterable[Segmentation | None]

    def cut(self, lines: Iterable[str]) -> Iterator[Rows]:
        for _, sentence in zip(lines, self.sentences, strict=True):
            yield {} if sentence is None else {self.name: sentence}


@dataclass(frozen=True)
class ToolRow:
    name: str
    split: Callable[[str], Iterable[str]]

    def cut(self, lines: Iterable[str]) -> Iterator[Rows]:
        return ({self.name: align(line, self.split(line))} for line in lines)


def cut_lines(
    lines: Iterable[str], sources: Sequence[RowSource], report: Progress = unwatched
) -> Iterator[Rows]:
    """The rows of all the sources for each line, in flat memory. Progress is in characters."""
    done, total = 0, sum(map(len, lines)) if isinstance(lines, Sequence) else 0
    own, *copies = tee(lines, len(sources) + 1)
    streams = (source.cut(copy) for source, copy in zip(sources, copies, strict=True))
    for line, *parts in zip(own, *streams, strict=True):
        report(done := done + len(line), total)
        yield {name: row for rows in parts for name, row in rows.items()}
