"""Rewrite the requirements files from the versions that are installed here."""

import tomllib
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
TRAINING = {"accelerate", "peft", "torch", "transformers"}
# A small host installs requirements.txt. Without these it never loads `bert`, which would not fit.
BERT = {"huggingface-hub", "onnx", "safetensors"}


def closure(requirements: Iterable[str]) -> set[str]:
    pending, seen = [Requirement(text) for text in requirements], set()
    while pending:
        wanted = pending.pop()
        for extra in ("", *wanted.extras):
            if (key := (canonicalize_name(wanted.name), extra)) not in seen:
                seen.add(key)
                needs = map(Requirement, metadata.requires(wanted.name) or ())
                pending += [r for r in needs if not r.marker or r.marker.evaluate({"extra": extra})]
    return {name for name, _ in seen}


def main() -> None:
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    product = settings["project"]["dependencies"]
    light = [text for text in product if Requirement(text).name not in TRAINING]
    least = [text for text in light if Requirement(text).name not in BERT]
    files = {
        "requirements.txt": ("Enough to serve the app with lstm.", least),
        "requirements-light.txt": (
            "Adds bert, with no torch, and jieba as a peer.",
            [*light, "jieba"],
        ),
        "requirements-bert.txt": ("Adds torch, to train either model.", product),
        "requirements-dev.txt": (
            "Adds the tests and checks.",
            settings["dependency-groups"]["dev"],
        ),
    }
    pinned: set[str] = set()
    included: list[str] = []
    for file, (purpose, requirements) in files.items():
        names = closure(requirements) - pinned
        pins = [f"{name}=={metadata.version(name).partition('+')[0]}" for name in sorted(names)]
        lines = [f"# {purpose} Written by scripts/pin_requirements.py.", *included, *pins]
        (ROOT / file).write_text("\n".join(lines) + "\n", encoding="utf-8")
        pinned, included = pinned | names, [f"-r {file}"]


if __name__ == "__main__":
    main()
