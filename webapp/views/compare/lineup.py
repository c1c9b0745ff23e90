"""Which rows the grid shows: what the link asks for, of what this server and visitor have."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from cijie.core.criteria import resolve
from cijie.core.errors import CijieError
from cijie.core.models.loading import OPEN_MODEL
from cijie.core.models.model import Model
from cijie.core.outside.added import AddedRows
from cijie.webapp import state
from cijie.webapp.views.compare import adding, open_rows
from cijie.webapp.views.compare.settings import Settings


@dataclass(frozen=True)
class Lineup:
    model: str
    other: str  # the model that it may be set against, if there is one
    is_paired: bool  # two models are compared row by row, so no row without a twin is shown
    available: list[str]
    shown: list[str]
    open_available: list[str]
    open_shown: list[str]
    added: AddedRows
    reference: str
    models: Mapping[str, Model]  # all that give a row, with her own criteria

    @classmethod
    def of(cls, chosen: Settings) -> Self:
        model = state.active_model_name()
        models = {model: state.active_model(model)}
        available = list(models[model].criteria)
        others = [n for n in state.model_choices() if n != model and OPEN_MODEL not in (n, model)]
        other = chosen.against if chosen.against in others else next(reversed(others), "")
        if is_paired := bool(other) and chosen.against in (model, other):
            models[other] = state.active_model(other)
            available = [name for name in available if name in models[other].criteria]
        shown = _known(chosen.criteria, available) or available
        if is_paired:
            return cls(model, other, True, available, shown, [], [], AddedRows(), "", models)
        open_available = open_rows.offered(available)
        open_shown = _known(chosen.open_rows, open_available)
        if open_shown:
            models[OPEN_MODEL] = state.active_model(OPEN_MODEL)
        added = adding.added_rows(chosen, [*available, *open_available])
        named = _known([chosen.reference], [*shown, *open_shown, *added.names])
        reference = next(iter(named), "")
        return cls(
            model,
            other,
            False,
            available,
            shown,
            open_available,
            open_shown,
            added,
            reference,
            models,
        )

    @property
    def compared(self) -> list[str]:
        """The models that give every row in `shown`."""
        return [self.model, self.other] if self.is_paired else [self.model]

    @property
    def names(self) -> list[str]:
        return [*self.shown, *self.open_shown, *self.added.names]


def _known(names: Sequence[str], available: Sequence[str]) -> list[str]:
    found: set[str] = set()
    for name in names:
        with suppress(CijieError):
            found.update(resolve(name, available))
    return [name for name in available if name in found]
