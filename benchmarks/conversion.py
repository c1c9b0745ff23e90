"""`cijie convert` against keeping the old cuts, and against plain re-segmenting.

    python -m benchmarks.conversion CORPORA [--split dev]

CORPORA holds a folder for each criterion, with dev.txt and test.txt.
"""

import argparse
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from pathlib import Path

from cijie.core.engine import Engine
from cijie.core.formats.reading import read_segmented
from cijie.core.gold.conversion import convert
from cijie.core.models.loading import load_model
from cijie.core.models.own.model import AdaptedModel
from cijie.core.scoring.counts import count_each, total
from cijie.core.text.alignment import align
from cijie.core.text.cuts import cuts_of
from cijie.core.text.folding import fold
from cijie.core.text.segmentation import Segmentation
from cijie.trainer.adaptation.learning import learn

CORPORA = ("CNC", "CTB6", "MSRA", "PKU", "SXU")
SIMULATED = ("CTB6", "PKU")
METHODS = ("Old cuts", "Re-segmented", "Converted")
MOST_SENTENCES = 2_000  # of a gold that is converted
CONTEXT = 2

# The invented standard, as edits of a line with spaces.
_RULES = (
    (r"(?<=\w\w)(?=[者性化员家会部局](?: |$))", " "),
    (r"(?<=[一二两三四五六七八九十百千万这那每]) (?=[个位名次种项条件张本](?: |$))", ""),
    (r"(?<=(?<!\S)不) (?=\w(?: |$))", ""),
    (r"(?<=\w) (?=[了着](?: |$))", ""),
)

Gold = Sequence[Segmentation]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    arguments = parser.parse_args()
    golds = {n: read_segmented(arguments.corpora / n / f"{arguments.split}.txt") for n in CORPORA}
    engine = Engine(load_model("lstm"))
    print(f"With `lstm` {engine.provenance.checksum}.\n")
    print("\n".join(_simulation(golds, engine)), end="\n\n", flush=True)
    print("\n".join(_shared_gaps(golds, engine)))


def _versions(gold: Gold, source: str, target: str, engine: Engine) -> list[Gold]:
    """One for each of the METHODS."""
    afresh = [rows[target] for rows in engine.stream((one.text for one in gold), target)]
    return [gold, afresh, convert(dict(enumerate(gold)), source, target, engine).sentences]


def _simulation(golds: dict[str, list[Segmentation]], engine: Engine) -> Iterator[str]:
    """The invented standard is learned from half of a gold, and the other half is converted."""
    yield f"| Word F1 | Words | {' | '.join(METHODS)} |\n|---|---:|---:|---:|---:|"
    for name in SIMULATED:
        real = golds[name][:MOST_SENTENCES]
        invented, half = list(map(_invented, real)), len(real) // 2
        own, _ = learn(invented[:half], "invented", engine.model)
        both = Engine(AdaptedModel(engine.model, [own]))
        held_out = {name: real[half:], own.name: invented[half:]}
        for source, target in permutations(held_out):
            versions = _versions(held_out[source], source, target, both)
            scores = [total(count_each(held_out[target], version)) for version in versions]
            cells = " | ".join(f"{100 * (score.f1 or 0):.2f}" for score in scores)
            yield f"| {source} to {target} | {scores[0].gold:,} | {cells} |"


def _invented(sentence: Segmentation) -> Segmentation:
    line = str(sentence)
    for pattern, replacement in _RULES:
        line = re.sub(pattern, replacement, line)
    return align(sentence.text, line.split())


def _shared_gaps(golds: dict[str, list[Segmentation]], engine: Engine) -> Iterator[str]:
    """A gap is judged if the target's gold has its context, and always cuts it in one way."""
    texts = [{fold(one.text) for one in gold if len(one) > 5} for gold in golds.values()]
    shared = sum(len(one & other) for one, other in combinations(texts, 2))
    yield f"Sentences of over five words that two of these corpora share: {shared}.\n"
    yield f"| Wrong gaps | Judged | {' | '.join(METHODS)} |\n|---|---:|---:|---:|---:|"
    sums: Counter[str] = Counter()
    for target in golds:
        seen = defaultdict(set)
        for context, is_cut in _gaps(golds[target]):
            seen[context].add(is_cut)
        counts: Counter[str] = Counter()
        for source in sorted(golds.keys() - {target}):
            versions = _versions(golds[source][:MOST_SENTENCES], source, target, engine)
            for method, version in zip(METHODS, versions, strict=True):
                judged = [(seen[c], cut) for c, cut in _gaps(version) if len(seen.get(c, ())) == 1]
                counts[method] += sum(is_cut not in right for right, is_cut in judged)
            counts["Judged"] += len(judged)
        sums += counts
        yield _row(f"The other four to {target}", counts)
    yield _row("All", sums)


def _gaps(gold: Gold) -> Iterator[tuple[str, bool]]:
    for sentence in gold:
        text, cuts = fold(sentence.text), set(cuts_of(sentence))
        for gap in range(CONTEXT, len(text) - CONTEXT + 1):
            yield text[gap - CONTEXT : gap + CONTEXT], gap in cuts


def _row(title: str, counts: Counter[str]) -> str:
    return f"| {title} | {' | '.join(f'{counts[key]:,}' for key in ('Judged', *METHODS))} |"


if __name__ == "__main__":
    main()
