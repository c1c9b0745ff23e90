"""The shipped result files as flat lists of figures, measured here or published."""

import json
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cijie.core.criteria import BUILT_IN
from cijie.core.models.loading import OPEN_MODEL, SHIPPED
from cijie.core.models.model import HINTED
from cijie.core.scoring.bootstrap import Estimate, mean_of
from cijie.trainer.evaluation.baselines import BASELINES
from cijie.trainer.evaluation.result_file import ResultFile
from cijie.trainer.evaluation.sampled_model import Json

RESULTS_FOLDER = Path(__file__).parents[1] / "results"
MEAN = "mean"

_SMALLER = 0.9  # the paper counts a run of digits or letters once, so sizes never match exactly


class Figure(NamedTuple):
    """One number, in per cent. Only a published one has a citation."""

    system: str
    condition: str
    corpus: str
    value: float
    low: float | None = None
    high: float | None = None
    sample: int | None = None  # characters of the corpus; None for all of it
    citation: str | None = None


class TrainingSize(NamedTuple):
    ours: int
    papers: int

    @property
    def share(self) -> float:
        return self.ours / self.papers


class Findings:
    def __init__(self, folder: Path) -> None:
        paths = {name: folder / f"{name}.json" for name in (*reversed(SHIPPED), BASELINES)}
        self.files = {name: ResultFile.load(path) for name, path in paths.items() if path.exists()}
        self.models = [
            name for name in self.files if name not in (BASELINES, OPEN_MODEL)
        ]  # of the ten
        self._published = json.loads((folder / "published.json").read_bytes())
        ablations = folder / "ablations.json"
        self.experiments: dict[str, Json] = (
            json.loads(ablations.read_bytes())["experiments"] if ablations.exists() else {}
        )

    @property
    def references(self) -> list[str]:
        return [paper["citation"] for paper in self._published["papers"].values()]

    def models_with(self, part: str) -> list[str]:
        return [model for model in self.models if self.files[model].results(part)]

    def measured(self, name: str, part: str, measure: str = "f1") -> list[Figure]:
        """A part's scores. Each baseline is a system, which has no conditions."""
        record = self.files[name]
        return [
            Figure(
                system=key if name == BASELINES else name,
                condition="" if name == BASELINES else key,
                corpus=corpus,
                **{end: 100 * number for end, number in score[measure].items()},
                sample=record.parts[part]["settings"]["sample"],
            )
            for corpus, result in record.results(part).items()
            for key, score in result["scores"].items()
            if measure in score
        ]

    def accuracy(self, measure: str) -> list[Figure]:
        """Every measured system on the ten criteria, and its mean over them."""
        figures = [f for name in self.files for f in self.measured(name, "scores", measure)]
        return with_means([figure for figure in figures if figure.corpus in BUILT_IN])

    def errors_per_hundred_words(self) -> list[Figure]:
        """The best system first."""
        means = [f for f in self.accuracy("error_rate") if f.corpus == MEAN]
        return sorted((f for f in means if f.condition in (HINTED, "")), key=lambda f: f.value)

    def published(self, paper: str, table: str, measure: str | None = None) -> list[Figure]:
        citation = f"{self._published['papers'][paper]['authors']}, {table}"
        return [
            Figure(row["system"], row["condition"], corpus, value, citation=citation)
            for row in self._published["figures"]
            if (row["paper"], row["table"]) == (paper, table) and measure in (None, row["measure"])
            for corpus, value in row["values"].items()
        ]

    def training_sizes(self) -> dict[str, TrainingSize]:
        data = next(iter(self.files.values())).data
        return {
            figure.corpus: TrainingSize(
                data[figure.corpus]["train"]["characters"], int(figure.value)
            )
            for figure in self.published("chou", "Table 7", "characters")
            if "train" in data.get(figure.corpus, ())
        }

    def smaller_training_sets(self) -> dict[str, TrainingSize]:
        return {name: size for name, size in self.training_sizes().items() if size.share < _SMALLER}

    def ablation(self, experiment: str, measure: str, corpus: str = MEAN) -> list[Figure]:
        """Each run's label stands for its system. One training each, so there is no interval."""
        return [
            Figure(run["label"], condition, corpus, 100 * scores[measure])
            for run in self.experiments.get(experiment, {}).get("runs", ())
            for condition, scores in run["scores"].items()
            if scores.get(measure) is not None
        ]


@cache
def shipped_findings() -> Findings:
    return Findings(RESULTS_FOLDER)


def with_means(figures: Sequence[Figure]) -> list[Figure]:
    groups: dict[tuple[str, str], list[Figure]] = {}
    for figure in figures:
        groups.setdefault((figure.system, figure.condition), []).append(figure)
    return [figure for group in groups.values() for figure in (*group, _mean(group))]


def _mean(group: Sequence[Figure]) -> Figure:
    value, low, high = mean_of([Estimate(f.value, f.low or 0, f.high or 0) for f in group])
    return group[0]._replace(corpus=MEAN, value=value, low=low, high=high)


def by_corpus(figures: Iterable[Figure], condition: str) -> dict[str, float]:
    return {figure.corpus: figure.value for figure in figures if figure.condition == condition}
