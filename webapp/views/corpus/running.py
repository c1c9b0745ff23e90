"""Starting an analysis in the background, and finding it again."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import partial
from uuid import uuid4

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cijie.core.comparison.analysis import Analysis, analyse
from cijie.core.engine import Engine
from cijie.core.formats.provenance import Provenance
from cijie.core.progress import Progress
from cijie.db.texts import StoredText, TextStore
from cijie.webapp import jobs
from cijie.webapp.components.model_choice import pick_model, show_estimate
from cijie.webapp.i18n import t
from cijie.webapp.markdown import escape
from cijie.webapp.state import database, engine, model_choices, show_errors
from cijie.webapp.views.corpus import address

_MODEL, _DICTIONARIES = "corpus_model", "corpus_dictionaries"
_SWITCH = {"on": True, "off": False}


@dataclass(frozen=True)
class AnalysedText:
    """A finished analysis and what it was made from."""

    id: str
    text: StoredText
    model: str
    provenance: Provenance
    versions: Hashable
    has_imported_words: bool
    analysis: Analysis


def render(text: StoredText, controls: DeltaGenerator) -> AnalysedText | None:
    address.restore(_MODEL, "model", {name: name for name in model_choices()})
    address.restore(_DICTIONARIES, "dictionaries", _SWITCH)
    st.session_state.setdefault(_DICTIONARIES, True)
    model = pick_model(controls, _MODEL)
    with_dictionaries = controls.toggle(
        t("Use my dictionaries"), key=_DICTIONARIES, persist_state="session"
    )
    address.remember("model", model)
    address.remember("dictionaries", "on" if with_dictionaries else "off")

    current = engine(with_dictionaries, model)
    # Versions stay out of the key: adding a candidate term must not take the table away.
    key = ("analysis", text.identity, model, with_dictionaries)
    job: jobs.Job[AnalysedText] | None = jobs.find(key)
    run = job.result if job else None
    is_stale = run is not None and run.versions != _versions(current)
    # Always drawn, so that a note that appears does not move the tables and reset their scroll.
    notice = st.container()
    if not (job and job.is_active) and (run is None or is_stale):
        with notice:
            lines = partial(TextStore(database()).lines, text.id)
            show_estimate(current, text.identity, lines, text.characters)
        if controls.button(t("Analyse again") if is_stale else t("Analyse"), type="primary"):
            with show_errors():
                _start(key, text, model, current)
                st.rerun()
    if run:
        notice.caption(_describe(run, is_stale))
    if job is None:
        st.info(t("Analyse runs every criterion over the text. You can leave the page meanwhile."))
        return None
    run = jobs.watch(job, t("Analysing {name}", name=text.name))
    return run and replace(run, text=text)  # it may have been renamed since


def _describe(run: AnalysedText, is_stale: bool) -> str:
    made_by = t(
        "Model: {model}. Dictionaries: {dictionaries}.",
        model=escape(run.provenance.model),
        dictionaries=escape(", ".join(run.provenance.dictionaries) or t("none")),
    )
    stale = t("The dictionaries or the criteria have changed since this analysis.")
    return f"{made_by} **{stale}**" if is_stale else made_by


def _versions(current: Engine) -> Hashable:
    return current.model.manifest.checksum, tuple(d.version for d in current.dictionaries)


def _start(key: Hashable, text: StoredText, model: str, current: Engine) -> None:
    store = TextStore(database())
    frozen = Engine(current.model, [dictionary.snapshot() for dictionary in current.dictionaries])
    provenance = current.provenance
    versions = _versions(current)

    def work(report: Progress) -> AnalysedText:
        records = store.records(text.id)
        has_words = any(record.segmentation is not None for record in records)
        analysis = analyse(frozen, records, report=report)
        return AnalysedText(uuid4().hex, text, model, provenance, versions, has_words, analysis)

    jobs.start(key, work, size=lambda run: run.analysis.size)
