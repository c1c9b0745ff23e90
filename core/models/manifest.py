"""The file that says what a model folder holds."""

import hashlib
import json
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self, get_origin

from cijie.core.errors import CijieError
from cijie.core.models.grader import Grader
from cijie.core.models.mixture import Mixture
from cijie.core.models.terms import Terms, terms_of
from cijie.core.storage import checksum, replacing
from cijie.core.text.folding import FOLDING_RULES, FOLDING_VERSION

FORMAT_VERSION = 2
MANIFEST = "manifest.json"
COUNTS = "counts.npz"
VOCABULARY = "vocabulary.json"
NETWORK = "network.onnx"
HEADS = "heads.onnx"  # of an `lstm`. In format 1 they are a part of its network
ADAPTER = "weights.safetensors"

_FILES_BY_KIND = {
    "lstm": {COUNTS, VOCABULARY, NETWORK},
    "bert": {COUNTS, VOCABULARY, ADAPTER},
    "adapted": {COUNTS},
}


@dataclass(frozen=True)
class Manifest:
    kind: str
    criteria: list[str]  # without [UNC], which every model has
    window: int  # the most units that the network reads at once
    network: dict[str, Any]
    training: dict[str, Any]
    data: dict[str, Any]
    # Knots that map raw confidence to the share of dev gaps that were right.
    calibration: dict[str, list[list[float]]] = field(default_factory=dict)
    checksums: dict[str, str] = field(default_factory=dict)
    folding: dict[str, Any] = field(
        default_factory=lambda: {"version": FOLDING_VERSION, "rules": list(FOLDING_RULES)}
    )
    format_version: int = FORMAT_VERSION
    mixture: Mixture | None = None  # without one, [UNC] is the network's own row
    terms: Terms = Terms.OWN_TEXT
    grader: Grader = field(default_factory=Grader)

    @property
    def checksum(self) -> str:
        """Identifies the weights, the counts and the vocabulary together."""
        return hashlib.sha256(json.dumps(self.checksums, sort_keys=True).encode()).hexdigest()

    def save(self, folder: Path) -> None:
        """Write the manifest, with the checksums of the files that are in the folder now."""
        files = sorted(path for path in folder.iterdir() if path.is_file())
        checksums = {path.name: checksum(path) for path in files if path.name != MANIFEST}
        replace(self, checksums=checksums).rewrite(folder)

    def rewrite(self, folder: Path) -> None:
        """Write the manifest as it is."""
        text = json.dumps(asdict(self), indent=1, ensure_ascii=False)
        with replacing(folder / MANIFEST) as draft:
            draft.write_text(f"{text}\n", encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Read the manifest and check every file against it."""
        try:
            stored = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
            if (
                stored["format_version"] > FORMAT_VERSION
                or stored["folding"]["version"] > FOLDING_VERSION
                or stored["kind"] not in _FILES_BY_KIND
            ):
                raise CijieError(
                    "The model in {folder} comes from a newer Cijie. Upgrade Cijie to use it.",
                    folder=folder,
                )
            manifest = cls._of(stored)
        except FileNotFoundError:
            raise CijieError(
                "{folder} is not a model folder: it has no {file}.", folder=folder, file=MANIFEST
            ) from None
        except (ValueError, KeyError, TypeError) as error:
            raise _damaged(folder / MANIFEST) from error
        for name, digest in manifest.checksums.items():
            if not (folder / name).is_file() or checksum(folder / name) != digest:
                raise _damaged(folder / name)
        return manifest

    @classmethod
    def _of(cls, stored: dict[str, Any]) -> Self:
        plain = [item for item in fields(cls) if item.name not in ("mixture", "terms", "grader")]
        for item in plain:
            if not isinstance(stored[item.name], get_origin(item.type) or item.type):  # type: ignore[arg-type]
                raise TypeError(item.name)
        mixture = Mixture(**stored["mixture"]) if stored.get("mixture") else None
        grader = Grader.of(stored["grader"]) if "grader" in stored else Grader()
        values = {item.name: stored[item.name] for item in plain}
        manifest = cls(**values, mixture=mixture, terms=_stored_terms(stored), grader=grader)
        corpora = len(manifest.criteria)
        if not _FILES_BY_KIND[manifest.kind] <= manifest.checksums.keys():
            raise ValueError("a file has no checksum")
        if manifest.kind != "adapted" and manifest.network["rows"] != corpora + 1:
            raise ValueError("the criteria are not the network's")
        if mixture and len(mixture.training_shares) != corpora:
            raise ValueError("the criteria are not the mixture's")
        return manifest


def _stored_terms(stored: dict[str, Any]) -> Terms:
    """An older folder states none, and an own criterion of its time was built on `lstm`."""
    if "terms" in stored:
        return Terms(stored["terms"])
    return Terms.RESEARCH if stored["kind"] == "adapted" else terms_of(stored["criteria"])


def _damaged(path: Path) -> CijieError:
    return CijieError("{file} is missing or damaged. Copy or install the model again.", file=path)
