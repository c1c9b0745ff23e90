"""The result file. It is saved after every step, so it is also what a run resumes from."""

import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from cijie.core.errors import CijieError
from cijie.core.models.mixture import Mixture
from cijie.core.models.model import Model
from cijie.core.storage import checksum, replacing
from cijie.trainer.data.corpora import SPLITS, WORD_LIST, Corpus
from cijie.trainer.evaluation.sampled_model import Json

FORMAT_VERSION = 1

_INNERMOST = re.compile(r"[\[{]\n[^\[\]{}]*[\]}]")


@dataclass
class ResultFile:
    model: Json
    data: dict[str, Json] = field(default_factory=dict)  # by corpus and file
    parts: dict[str, Json] = field(default_factory=dict)  # command, settings, results by corpus

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            stored = json.loads(path.read_bytes())
            if stored["format_version"] > FORMAT_VERSION:
                raise CijieError(
                    "{file} comes from a newer Cijie. Upgrade Cijie to use it.", file=path
                )
            parts = {
                name: {key: part[key] for key in ("command", "settings", "results")}
                for name, part in stored["parts"].items()
            }
            model = dict(stored["model"])
            if "mixture" in model:  # a file that is older than one of its fields means the default
                model["mixture"] = asdict(Mixture(**model["mixture"]))
            return cls(model, dict(stored["data"]), parts)
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise CijieError(
                "{file} is not a result file of `cijie evaluate`. Name another file.", file=path
            ) from None

    def save(self, path: Path) -> None:
        stored = {"format_version": FORMAT_VERSION, **vars(self)}
        text = json.dumps(stored, indent=1, ensure_ascii=False, allow_nan=False)
        # A score a line keeps the file short and its diffs readable.
        text = _INNERMOST.sub(lambda found: re.sub(r"(,?)\n *", _on_one_line, found[0]), text)
        with replacing(path) as draft:
            draft.write_text(f"{text}\n", encoding="utf-8")

    def agrees_with(self, other: "ResultFile") -> bool:
        """Whether both measured the same model, on the same text where they share a corpus."""
        shared = self.data.keys() & other.data.keys()
        return self.model == other.model and all(self.data[n] == other.data[n] for n in shared)

    def absorb(self, other: "ResultFile") -> None:
        """Take over the other's parts. Where both ran a part alike, the steps of both are kept."""
        self.data |= other.data
        for name, part in other.parts.items():
            alike = name in self.parts and self.parts[name]["settings"] == part["settings"]
            earlier = self.results(name) if alike else {}
            self.parts[name] = part | {"results": earlier | part["results"]}

    def results(self, part: str) -> dict[str, Json]:
        """A part's results by corpus; none if the part was not run."""
        return dict(self.parts[part]["results"]) if part in self.parts else {}


def _on_one_line(line_break: re.Match[str]) -> str:
    return ", " if line_break[1] else ""


def describe_model(model: Model) -> Json:
    manifest = model.manifest
    mixture = {"mixture": asdict(manifest.mixture)} if manifest.mixture else {}
    return {
        "name": model.name,
        "kind": manifest.kind,
        "checksum": manifest.checksum,
        "calibration": manifest.calibration,
        **mixture,
    }


def describe_corpus(corpus: Corpus) -> Json:
    files = {}
    for split in filter(corpus.has, (*SPLITS, WORD_LIST)):
        lines = words = characters = 0
        for line in filter(None, map(str.split, corpus.text(split).split("\n"))):
            lines, words, characters = lines + 1, words + len(line), characters + len("".join(line))
        files[split] = {
            "sha256": checksum(corpus.path(split)),
            "lines": lines,
            "words": words,
            "characters": characters,
        }
    return files
