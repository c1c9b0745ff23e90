"""What an own criterion gains on later documents, beside the gain that it reports.

    python -m benchmarks.adaptation FOLDER... [--sizes 30 100 300] [--gold dev] [--without-own-row]

Each folder holds train.txt, dev.txt and test.txt, segmented. The gold is the first sentences of
one file, in their order, and the unseen text is another file.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

from cijie.core.arrays import Bools, Ints
from cijie.core.criteria import UNC
from cijie.core.engine import Engine
from cijie.core.formats.reading import read_segmented
from cijie.core.models.lexicon import Lexicon
from cijie.core.models.loading import load_model
from cijie.core.models.model import Model, Prediction
from cijie.core.models.own.model import AdaptedModel
from cijie.core.scoring.bootstrap import Estimate
from cijie.core.scoring.counts import total
from cijie.core.scoring.ranking import counts_by_criterion
from cijie.core.text.units import Units
from cijie.trainer.adaptation.held_out import HeldOutScores
from cijie.trainer.adaptation.learning import learn

_OWN = "own"
_MOST_UNSEEN_SENTENCES = 1500


class WithoutRow:
    """A model less one corpus's row, and less [UNC], in which that row has a say."""

    def __init__(self, model: Model, hidden: str) -> None:
        self.name, self.manifest, self.lexicon = model.name, model.manifest, model.lexicon
        self.criteria = tuple(row for row in model.criteria if row not in (hidden, UNC))
        self._model = model

    def predict(
        self, units: Units, suggested: Ints, cuts: Bools, criteria: Sequence[str]
    ) -> Prediction:
        return self._model.predict(units, suggested, cuts, criteria)

    def knows(self, units: Units, spans: Ints, criterion: str) -> Bools:
        return self._model.knows(units, spans, criterion)

    def lexicon_of(self, criterion: str) -> tuple[Lexicon, str]:
        return self._model.lexicon_of(criterion)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--sizes", type=int, nargs="+", default=[30, 100, 300, 1000])
    parser.add_argument("--gold", choices=("train", "dev"), default="train")
    parser.add_argument("--split", choices=("dev", "test"), default="test", help="the unseen text")
    parser.add_argument("--without-own-row", action="store_true")
    parser.add_argument("--model", default="lstm")
    arguments = parser.parse_args()
    model = load_model(arguments.model)
    print(f"With `{model.name}` {model.manifest.checksum[:8]}.\n")
    print("| Corpus | Sentences | Reported gain | Best row | Own | Gain | Errors removed |")
    print("|---|---:|---:|---:|---:|---:|---:|")
    for folder in arguments.folders:
        base = WithoutRow(model, folder.name) if arguments.without_own_row else model
        gold = read_segmented(folder / f"{arguments.gold}.txt")
        unseen = read_segmented(folder / f"{arguments.split}.txt")[:_MOST_UNSEEN_SENTENCES]
        rows = counts_by_criterion(unseen, Engine(base), base.criteria)
        best = max(rows, key=lambda row: total(rows[row]).f1 or 0)
        for size in arguments.sizes:
            criterion, reported = learn(gold[:size], _OWN, base)
            engine = Engine(AdaptedModel(base, [criterion]))
            own = counts_by_criterion(unseen, engine, [_OWN])[_OWN]
            found = HeldOutScores.of(own, 1, best, rows[best])
            cells = (
                folder.name,
                f"{reported.sentences:,}",
                f"{_points(reported.gain)}, {reported.worth}",
                f"{best} {100 * found.built_in_f1.value:.2f}",
                f"{100 * found.f1.value:.2f}",
                _points(found.gain),
                f"{found.gain.value / (1 - found.built_in_f1.value):.1%}",
            )
            print(f"| {' | '.join(cells)} |", flush=True)


def _points(gain: Estimate) -> str:
    return "{:+.2f} ({:+.2f} to {:+.2f})".format(*(100 * value for value in gain))


if __name__ == "__main__":
    main()
