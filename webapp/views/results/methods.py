"""Where each figure comes from: the rules, the commands, the checksums and the files."""

import streamlit as st

from cijie.core.scoring.bootstrap import RESAMPLES
from cijie.trainer.evaluation.baselines import BASELINES
from cijie.trainer.evaluation.findings import RESULTS_FOLDER, Findings
from cijie.webapp.components.downloads import download_button
from cijie.webapp.i18n import t
from cijie.webapp.views.results.wording import note, say


def render(findings: Findings) -> None:
    say(
        t(
            "A word is right when its start and end match the gold's. Counts are pooled over a "
            "test set, punctuation included. A word is out of vocabulary (OOV) when it is not in "
            "the corpus's official word list or, failing that, its training text. Intervals come "
            "from drawing the sentences again {count:,} times, so they cover the choice of test "
            "text and not the luck of training.",
            count=RESAMPLES,
        )
    )
    for name, record in findings.files.items():
        st.subheader(t("Baselines") if name == BASELINES else name, anchor=False)
        if checksum := record.model.get("checksum"):
            note(t("Checksum of the model: {checksum}", checksum=checksum))
        commands = "\n".join(part["command"] for part in record.parts.values())
        st.code(commands, language=None, wrap_lines=True)

    st.subheader(t("Result files"), anchor=False)
    note(t("They hold every count, and the checksum and size of every corpus file."))
    with st.container(horizontal=True):
        for path in sorted(RESULTS_FOLDER.glob("*.json")):
            key = f"results-file-{path.stem}"
            download_button(path.name, path.read_bytes, stem=path.stem, suffix="json", key=key)

    st.subheader(t("Published figures"), anchor=False)
    for reference in findings.references:
        say(reference)
