"""The names, controls and notes that the sections share."""

from collections.abc import Sequence

import streamlit as st

from cijie.core.criteria import UNC, label
from cijie.core.models.model import HINTED
from cijie.trainer.evaluation import dictionaries
from cijie.trainer.evaluation.accuracy import PUNCTUATED
from cijie.trainer.evaluation.baselines import MAXIMUM_MATCHING
from cijie.trainer.evaluation.findings import MEAN, Findings
from cijie.webapp import address
from cijie.webapp.i18n import language, mark, t
from cijie.webapp.markdown import escape

_NAMES = {
    "f1": mark("F1"),
    "oov_recall": mark("OOV recall"),
    MEAN: mark("Mean"),
    HINTED: mark("Own hint"),
    PUNCTUATED: mark("Own hint, punctuated"),
    MAXIMUM_MATCHING: mark("Maximum matching"),
    dictionaries.NO_DICTIONARY: mark("No dictionary"),
    dictionaries.TRAINING_DICTIONARY: mark("Training dictionary"),
    dictionaries.TEST_DICTIONARY: mark("Test dictionary (oracle)"),
    dictionaries.SOURCE_DICTIONARY: mark("Source's dictionary"),
    dictionaries.TARGET_DICTIONARY: mark("Target's dictionary"),
    dictionaries.JIEBA_DICTIONARY: mark("jieba's dictionary"),
    dictionaries.FILTERED_TRAINING_DICTIONARY: mark("Training dictionary, no single characters"),
    dictionaries.FILTERED_JIEBA_DICTIONARY: mark("jieba's, no single characters"),
    "baseline": mark("baseline"),
    "+ vectors": mark("+ vectors"),
    "+ dropout": mark("+ dropout"),
    "+ coining": mark("+ coining"),
    "with": mark("with"),
    "without": mark("without"),
    "no denoising": mark("no denoising"),
    "10% denoising": mark("10% denoising"),
}


def name_of(key: str) -> str:
    """What a result file calls a system, a condition, a corpus or a measure, for the reader."""
    return t(_NAMES[key]) if key in _NAMES else label(key)


def choose(title: str, options: Sequence[str], key: str) -> str:
    names = {option: escape(name_of(option)) for option in options}
    return address.choose(st.segmented_control, title, names, key, required=True)


def choose_measure() -> str:
    return choose(t("Measure"), ["f1", "oov_recall"], "measure")


def choose_row() -> str:
    return choose(t("Criterion given to the model"), [HINTED, UNC], "row")


def choose_model(findings: Findings, part: str) -> str | None:
    if models := findings.models_with(part):
        return choose(t("Model"), models, "model")
    not_measured()
    return None


def not_measured() -> None:
    st.info(t("This installation has no result file with these figures."))


def sample_text(sample: int | None) -> str:
    if sample is None:
        return t("whole test sets")
    return t("a seeded sample of {size:,} characters a corpus", size=sample)


def measured_on(findings: Findings, model: str, part: str) -> str:
    sample = findings.files[model].parts[part]["settings"]["sample"]
    return t("{model} was measured on {text}.", model=model, text=sample_text(sample))


def smaller_training_sets(findings: Findings) -> str:
    sizes = findings.smaller_training_sets()
    listed = "; ".join(f"{name} {size.ours:,} / {size.papers:,}" for name, size in sizes.items())
    sentence = t(
        "We trained on less text than the full corpora hold (characters, ours / Chou et al.'s: "
        "{sizes}).",
        sizes=listed,
    )
    return sentence if sizes else ""


def note(*sentences: str) -> None:
    """A caption of plain text."""
    st.caption(_paragraph(sentences))


def say(*sentences: str) -> None:
    st.markdown(_paragraph(sentences))


def _paragraph(sentences: Sequence[str]) -> str:
    return escape(("" if language() == "zh" else " ").join(filter(None, sentences)))
