"""A finished model with counts of other text. Its weights stay, so this needs no torch."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cijie.core.criteria import UNC
from cijie.core.errors import CijieError
from cijie.core.models.lexicon import Lexicon
from cijie.core.models.manifest import COUNTS, FORMAT_VERSION, VOCABULARY, Manifest
from cijie.core.models.vocabulary import Vocabulary
from cijie.core.storage import replacing
from cijie.trainer.data.corpora import Corpus
from cijie.trainer.data.counting import count_strings
from cijie.trainer.data.reading import read_training_text


def recount(folder: Path, corpora: Sequence[Corpus], target: Path) -> Manifest:
    """Write the model in `folder` to `target`, with its counts made anew from these corpora."""
    earlier = Manifest.load(folder)
    if VOCABULARY not in earlier.checksums:
        raise CijieError(
            "{folder} holds an own criterion. Learn it again from the larger gold.", folder=folder
        )
    if target.exists() and not (target.is_dir() and not any(target.iterdir())):
        raise CijieError("{path} already exists. Name a new or empty folder.", path=target)
    settings = earlier.training
    text, data = read_training_text(
        corpora_of(earlier, corpora),
        folds=1,
        punctuating=settings.get("punctuating", 0),
        seed=settings["seed"],
    )
    lexicon, _ = count_strings(text, [*earlier.criteria, UNC], folds=1)
    # `data` now describes the counts. What the weights learned from stays on record.
    training = {"trained_on": earlier.data} | settings
    with replacing(target) as draft:
        draft.mkdir()
        for name in earlier.checksums.keys() - {COUNTS, VOCABULARY}:
            shutil.copyfile(folder / name, draft / name)
        lexicon.save(draft / COUNTS)
        vocabulary_of(folder, earlier).save(draft / VOCABULARY)
        replace(earlier, training=training, data=data, format_version=FORMAT_VERSION).save(draft)
    return Manifest.load(target)


def corpora_of(model: Manifest, corpora: Sequence[Corpus]) -> list[Corpus]:
    """The corpus of each of a model's rows, in their order."""
    by_name = {corpus.name: corpus for corpus in corpora}
    if odd := sorted(by_name.keys() ^ model.criteria):
        raise CijieError(
            "The corpora must be the model's own ({criteria}), and differ in {names}.",
            criteria=", ".join(model.criteria),
            names=", ".join(odd),
        )
    return [by_name[name] for name in model.criteria]


def vocabulary_of(folder: Path, model: Manifest) -> Vocabulary:
    """A model's vocabulary, in which each string keeps its embedding whatever the counts."""
    counts = Lexicon.load(folder / COUNTS, (*model.criteria, UNC))
    return Vocabulary.load(folder / VOCABULARY).listing_bigrams(counts)
