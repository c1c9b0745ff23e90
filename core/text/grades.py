"""How far a word of a row can be taken for its standard's convention."""

from enum import StrEnum
from typing import NamedTuple

from cijie.core.arrays import Bytes, Floats


class Grade(StrEnum):
    """From the best founded to the worst."""

    RULED = "ruled"  # a constraint or a forced entry made it
    ATTESTED = "attested"  # the corpus has the string often enough, and mostly cuts it so
    LIKELY = "likely"  # the corpus says too little, but such words are seldom wrong on dev
    UNSURE = "unsure"
    CONTRADICTED = "contradicted"  # the corpus mostly cuts the string or its construction otherwise

    @property
    def code(self) -> int:
        return GRADES.index(self)

    @property
    def is_sure(self) -> bool:
        return self.code < Grade.UNSURE.code

    @property
    def sign(self) -> str:
        """As linguists mark a doubtful form and an impossible one."""
        return {Grade.UNSURE: "?", Grade.CONTRADICTED: "*"}.get(self, "")


GRADES = tuple(Grade)


class Grading(NamedTuple):
    """The grades of a row, as arrays with an item for each word."""

    codes: Bytes  # places in `GRADES`
    confidence: Floats  # the chance that the corpus's annotators would have the same word


class Explanation(NamedTuple):
    """Why a word has its grade."""

    text: str
    construction: str  # the name of the atlas's construction that the word is a part of, if any
