"""A stretch of a gold sentence that could be cut in another way."""

from dataclasses import dataclass

CONTEXT = 16


@dataclass(frozen=True)
class Place:
    line: int
    text: str  # of the whole sentence, in which `start` and `end` are offsets
    start: int
    end: int
    words: tuple[str, ...]  # as the gold has them
    other: tuple[str, ...]

    @property
    def string(self) -> str:
        return self.text[self.start : self.end]

    @property
    def cut(self) -> str:
        return " | ".join(self.words)

    @property
    def other_cut(self) -> str:
        return " | ".join(self.other)

    @property
    def left(self) -> str:
        return self.text[max(self.start - CONTEXT, 0) : self.start]

    @property
    def right(self) -> str:
        return self.text[self.end : self.end + CONTEXT]
