"""The sentence and the settings, kept in the URL so that any view can be shared."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from cijie.webapp import state
from cijie.webapp.address import LONGEST_VALUE, go, place
from cijie.webapp.views.compare.gallery import OPENING_TEXT

LONGEST_TEXT = LONGEST_VALUE
_PASTED = "row."


@dataclass(frozen=True)
class Settings:
    text: str = OPENING_TEXT
    criteria: tuple[str, ...] = ()  # empty stands for all
    reference: str = ""
    fold: bool = False
    against: str = ""  # a second model
    open_rows: tuple[str, ...] = ()  # of the open model, under those of the chosen one
    rows: tuple[str, ...] = ()  # peers, and the finest and the coarsest cut
    pasted: tuple[tuple[str, str], ...] = ()  # each row's name and words
    tree: bool = False

    @classmethod
    def from_query(cls, query: Mapping[str, str]) -> Self:
        return cls(
            text=query.get("text", OPENING_TEXT),
            criteria=tuple(filter(None, query.get("criteria", "").split(","))),
            reference=query.get("reference", ""),
            fold=query.get("fold") == "1",
            against=query.get("against", ""),
            open_rows=tuple(filter(None, query.get("open", "").split(","))),
            rows=tuple(filter(None, query.get("rows", "").split(","))),
            pasted=tuple(
                (name.removeprefix(_PASTED), words)
                for name, words in query.items()
                if name.startswith(_PASTED)
            ),
            tree=query.get("tree") == "1",
        )

    def to_query(self) -> dict[str, str]:
        query = {
            "criteria": ",".join(self.criteria),
            "reference": self.reference,
            "fold": "1" if self.fold else "",
            "against": self.against,
            "open": ",".join(self.open_rows),
            "rows": ",".join(self.rows),
            **{_PASTED + name: words for name, words in self.pasted},
            "tree": "1" if self.tree else "",
        }
        text = {} if self.text == OPENING_TEXT else {"text": self.text}
        return text | {name: value for name, value in query.items() if value}


def current() -> Settings:
    if model := place().get("model"):
        state.choose_model(model)  # it holds on the other pages too
    return Settings.from_query(place())


def change(**changes: Any) -> None:
    old = Settings.from_query(place())
    go(**dict.fromkeys([*changes, *old.to_query()]) | replace(old, **changes).to_query())
