"""A model with users' own criteria as further rows. Its other rows are untouched."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from cijie.core.arrays import Bools, Floats, Ints
from cijie.core.models.lexicon import Lexicon
from cijie.core.models.model import Model, Prediction
from cijie.core.models.own.criterion import OWN_ROW, OwnCriterion
from cijie.core.models.terms import strictest
from cijie.core.text.units import Units


class AdaptedModel:
    def __init__(
        self, host: Model, own: Sequence[OwnCriterion], checksum: str = "", name: str | None = None
    ) -> None:
        """`checksum` identifies the own criteria, so that a stale result is never reused."""
        self.host = host
        self.own = {criterion.name: criterion for criterion in own}
        self.name = name or host.name
        self.criteria = (*host.criteria[:-1], *self.own, host.criteria[-1])
        checksums = host.manifest.checksums | {"own criteria": checksum}
        terms = strictest(model.manifest.terms for model in (host, *(one.base for one in own)))
        self.manifest = replace(host.manifest, checksums=checksums, terms=terms)

    @property
    def lexicon(self) -> Lexicon:
        return self.host.lexicon

    def predict(
        self, units: Units, suggested: Ints, cuts: Bools, criteria: Sequence[str]
    ) -> Prediction:
        built_in = [name for name in criteria if name not in self.own]
        gaps: dict[str, Floats] = {}
        resemblance = np.zeros((len(units), len(self.lexicon.rows) - 1), dtype=np.float32)
        # All the rows of a base under some suggestions, worked out once.
        passes: dict[tuple[int, bytes], Mapping[str, Floats]] = {}
        if built_in:
            prediction = self.host.predict(units, suggested, cuts, built_in)
            gaps, resemblance = dict(prediction.gaps), prediction.resemblance
            if tuple(built_in) == self.host.criteria:
                passes[id(self.host), suggested.tobytes()] = prediction.gaps
        for own in (self.own[name] for name in criteria if name in self.own):
            # The base would take the gold's own words for news, and outvote the gold's counts.
            base, new = own.base, suggested[~own.knows(units, suggested)]
            if (key := (id(base), new.tobytes())) not in passes:
                passes[key] = base.predict(units, new, cuts, base.criteria).gaps
            gaps[own.name] = own.gaps(units, new, cuts, passes[key])
        return Prediction(gaps, resemblance)

    def knows(self, units: Units, spans: Ints, criterion: str) -> Bools:
        if own := self.own.get(criterion):
            return own.knows(units, spans)
        return self.host.knows(units, spans, criterion)

    def lexicon_of(self, criterion: str) -> tuple[Lexicon, str]:
        if own := self.own.get(criterion):
            return own.lexicon, OWN_ROW
        return self.host.lexicon_of(criterion)
