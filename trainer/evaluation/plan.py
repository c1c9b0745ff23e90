"""The parts of an evaluation, and the loop that runs whichever steps a result file lacks."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from cijie.core.errors import CijieError
from cijie.core.models.model import Model
from cijie.trainer.data.corpora import find_corpora
from cijie.trainer.evaluation import accuracy, dictionaries, grades, uptake
from cijie.trainer.evaluation.baselines import BASELINES, describe_baselines, score_baselines
from cijie.trainer.evaluation.corpus import EvaluatedCorpus
from cijie.trainer.evaluation.result_file import ResultFile, describe_corpus, describe_model
from cijie.trainer.evaluation.sampled_model import Json, SampledModel

# Each part, and the characters that it takes from each corpus unless told otherwise.
PARTS: dict[str, int | None] = {
    "scores": None,
    "domains": None,
    "hints": 10_000,
    "dictionaries": 12_000,
    "transfer": 8_000,
    "lengths": 15_000,
    "scripts": 10_000,
    "uptake": 10_000,
    "grades": 30_000,
}
ALL_CORPORA = "all"

Steps = dict[str, Callable[[], Json]]


@dataclass(frozen=True)
class Request:
    """What `cijie evaluate` was asked for. With no model, the baselines are measured."""

    folder: Path
    model: Model | None
    domain_folders: Sequence[Path] = ()
    parts: Sequence[str] = ()
    split: str = "test"
    sample: int | None = None
    whole: bool = False
    source: str | None = None
    seed: int = 0


class Evaluation:
    def __init__(self, request: Request, out: Path, merge: Sequence[Path] = ()) -> None:
        self._request, self._out = request, out
        self._corpora = _open([request.folder], request.split)
        self._domains = _open(request.domain_folders, request.split)
        names = [corpus.name for corpus in self._corpora + self._domains]
        if twice := [name for name in names if names.count(name) > 1]:
            raise CijieError("Two corpora are called {name}. Rename one folder.", name=twice[0])
        self._source = self._choose_source()
        self._steps = {name: self._plan(name) for name in self._choose_parts()}
        self.record = ResultFile(
            describe_model(request.model) if request.model else describe_baselines(),
            {c.name: describe_corpus(c.corpus) for c in self._corpora + self._domains},
        )
        self.starts_afresh = False
        self._resume(merge)

    @property
    def pending(self) -> list[tuple[str, str]]:
        """The part and the corpus of each step that is still to do."""
        return [
            (part, name)
            for part, steps in self._steps.items()
            for name in steps
            if name not in self.record.results(part)
        ]

    def run(self, report: Callable[[int], None] = lambda done: None) -> None:
        self.record.save(self._out)
        for done, (part, name) in enumerate(self.pending, start=1):
            self.record.parts[part]["results"][name] = self._steps[part][name]()
            self.record.save(self._out)
            report(done)

    def _resume(self, merge: Sequence[Path]) -> None:
        if self._out.exists():
            earlier = ResultFile.load(self._out)
            self.starts_afresh = not self.record.agrees_with(earlier)
            if not self.starts_afresh:
                self.record.absorb(earlier)
        for path in merge:
            other = ResultFile.load(path)
            if not self.record.agrees_with(other):
                raise CijieError(
                    "{file} measured another model or other text, so it cannot be merged.",
                    file=path,
                )
            self.record.absorb(other)
        wanted = {
            part: {"command": self._command(part), "settings": self._settings(part), "results": {}}
            for part in self._steps
        }
        self.record.absorb(ResultFile(self.record.model, parts=wanted))

    def _choose_source(self) -> EvaluatedCorpus:
        """Sun's cross-domain table starts from MSRA."""
        by_name = {corpus.name.casefold(): corpus for corpus in self._corpora}
        if self._request.source is None:
            return by_name.get("msra", self._corpora[0])
        if source := by_name.get(self._request.source.casefold()):
            return source
        raise CijieError(
            "Unknown corpus {name!r}. Choose from {choices}.",
            name=self._request.source,
            choices=", ".join(corpus.name for corpus in self._corpora),
        )

    def _choose_parts(self) -> list[str]:
        """The parts that were named, or else every part that can be run."""
        request = self._request
        offered = list(PARTS) if request.model else ["scores"]
        for part in request.parts:
            if part not in offered:
                raise CijieError(
                    "Unknown part {name!r}. Choose from {choices}.",
                    name=part,
                    choices=", ".join(offered),
                )
        others = [c for c in self._corpora + self._domains if c != self._source]
        obstacles = {
            "domains": not self._domains and "a --domain folder",
            "transfer": not (others and self._source.corpus.has("train"))
            and "a source with train.txt and a second corpus",
            "scripts": not find_spec("opencc") and "OpenCC (pip install opencc)",
            "uptake": not all(map(self._was_trained_on, self._corpora))
            and "the model's own corpora, with train.txt and dev.txt",
        }
        for part in request.parts:
            if need := obstacles.get(part):
                raise CijieError("The part {name} needs {need}.", name=part, need=need)
        return [p for p in offered if p in (request.parts or offered) and not obstacles.get(p)]

    def _was_trained_on(self, evaluated: EvaluatedCorpus) -> bool:
        criteria = self._request.model.criteria if self._request.model else ()
        return evaluated.name in criteria and all(map(evaluated.corpus.has, ("train", "dev")))

    def _plan(self, part: str) -> Steps:
        request, corpora, domains = self._request, self._corpora, self._domains
        size = self._size(part)
        if request.model is None:
            baselines = partial(score_baselines, characters=size, seed=request.seed)
            return {corpus.name: partial(baselines, corpus) for corpus in corpora + domains}
        sampled = SampledModel(request.model, size, request.seed)
        if part == "uptake":
            return {ALL_CORPORA: partial(_uptake, sampled, corpora)}
        measures: dict[
            str, tuple[Callable[[SampledModel, EvaluatedCorpus], Json], list[EvaluatedCorpus]]
        ] = {
            "scores": (accuracy.hinted_and_unknown, corpora),
            "domains": (accuracy.every_row, domains),
            "hints": (accuracy.every_hint, corpora),
            "dictionaries": (dictionaries.in_domain, corpora + domains),
            "transfer": (
                partial(dictionaries.cross_domain, source=self._source),
                [corpus for corpus in corpora + domains if corpus != self._source],
            ),
            "lengths": (accuracy.long_and_short_lines, corpora),
            "scripts": (accuracy.both_scripts, corpora),
            "grades": (grades.by_grade, corpora + domains),
        }
        measure, targets = measures[part]
        return {corpus.name: partial(measure, sampled, corpus) for corpus in targets}

    def _size(self, part: str) -> int | None:
        return None if self._request.whole else self._request.sample or PARTS[part]

    def _settings(self, part: str) -> Json:
        """All that a part's results depend on, beside the model and the text."""
        settings: Json = {
            "split": "dev" if part == "uptake" else self._request.split,
            "sample": self._size(part),
            "seed": self._request.seed,
        }
        if part == "transfer":
            settings["source"] = self._source.name
        if part == "uptake":
            settings["corpora"] = [corpus.name for corpus in self._corpora]
        if part == "grades" and self._request.model:
            settings["grader"] = grades.fingerprint(self._request.model)
        return settings

    def _command(self, part: str) -> str:
        """Folders appear by their last name only: a result file is made to be passed on."""
        request, size = self._request, self._size(part)
        words = ["cijie", "evaluate", request.folder.resolve().name]
        words += ["--model", request.model.name if request.model else BASELINES]
        for folder in request.domain_folders:
            words += ["--domain", folder.resolve().name]
        words += ["--part", part, "--split", request.split]
        words += ["--sample", str(size)] if size else ["--whole"]
        words += ["--source", self._source.name] if part == "transfer" else []
        return shlex.join([*words, "--seed", str(request.seed), "--out", self._out.name])


def _open(folders: Sequence[Path], split: str) -> list[EvaluatedCorpus]:
    return [EvaluatedCorpus(corpus, split) for folder in folders for corpus in find_corpora(folder)]


def _uptake(sampled: SampledModel, corpora: list[EvaluatedCorpus]) -> Json:
    return uptake.measure(
        sampled.model, [c.corpus for c in corpora], sampled.characters, sampled.seed
    )
