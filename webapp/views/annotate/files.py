"""The gold in every output format, and the files by which annotators work apart."""

from functools import partial
from urllib.parse import urlencode

import streamlit as st

from cijie.core.annotation.exchange import read_exchange, write_exchange
from cijie.core.formats.provenance import Provenance
from cijie.core.formats.records import Output
from cijie.core.formats.writing import export
from cijie.core.names import LONGEST_NAME, unused_name
from cijie.core.pipeline import cut_records
from cijie.core.rows import GivenRow
from cijie.webapp.components.downloads import OUTPUT_LABELS, download_button
from cijie.webapp.i18n import t, tn
from cijie.webapp.markdown import escape
from cijie.webapp.notices import noticing_errors, show_errors
from cijie.webapp.state import roles_in, workspace
from cijie.webapp.views.annotate import history
from cijie.webapp.views.annotate.gold import choose_gold
from cijie.workbench import exchanges
from cijie.workbench.projects import Annotator, Project
from cijie.workbench.roles import Role

_ROW = "gold"
_IMPORTS = "annotate-imports"


def render(project: Project, annotator: Annotator | None) -> None:
    st.subheader(t("Gold"), anchor=False)
    _gold(project, annotator)
    st.subheader(t("Work apart"), anchor=False)
    st.caption(
        t(
            "Send a colleague the task, which holds nobody's work. She starts a project from it, "
            "and sends her work back for you to import."
        )
    )
    with st.container(horizontal=True):
        _download(project, None, t("Download the task"))
        if annotator:
            _download(project, annotator, t("Download my work"))
    roles = roles_in(project)
    if theirs := {
        a.label: a for a in project.annotators if roles.may_read(a) and not roles.may_change(a)
    }:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            chosen = st.selectbox(t("Annotator"), theirs, width=240)
            _download(project, theirs[chosen], t("Download her work"))
    if roles.has(Role.OWNER) or annotator:
        with show_errors():
            _import(project, None if roles.has(Role.OWNER) else annotator)
    if imports := exchanges.imports(workspace(), project):
        st.subheader(t("Imports"), anchor=False)
        history.render(imports)


def _gold(project: Project, annotator: Annotator | None) -> None:
    gold = choose_gold(project, annotator, "download")
    if not gold.by_line:
        st.info(
            t("There is no gold yet. Accepted sentences become gold once nobody disputes them.")
        )
        return

    st.write(
        tn(
            "{count:,} gold sentence of {total:,}.",
            "{count:,} gold sentences of {total:,}.",
            len(gold.by_line),
            total=project.size,
        )
    )
    makers = ", ".join(f"{maker.name} from {maker.started_from}" for maker in gold.makers)
    provenance = Provenance(f"none; annotated by {makers}")

    def make(output: Output) -> bytes:
        source = GivenRow(_ROW, gold.sentences)
        return export(
            output, cut_records(gold.records(project.origin.source), [source]), provenance
        )

    stem = f"{project.name}-{gold.annotator or _ROW}"
    with st.container(horizontal=True):
        for output, label in OUTPUT_LABELS.items():
            key = f"annotate-gold-{output}"
            download_button(
                t(label), partial(make, output), stem=stem, suffix=output.suffix, key=key
            )
    parts = {"gold": project.id, "annotator": gold.annotator, "viewer": annotator and annotator.id}
    query = {name: value for name, value in parts.items() if value}
    st.markdown(
        f"[{t('Score the models against it on the Results page')}](./results?{urlencode(query)})"
    )


def _download(project: Project, annotator: Annotator | None, label: str) -> None:
    exported = partial(exchanges.export, workspace(), project, annotator)
    download_button(
        label,
        lambda: write_exchange(exported()),
        stem=f"{project.name}-{annotator.name if annotator else 'task'}",
        suffix="annotations.jsonl",
        key=f"annotate-exchange-{annotator and annotator.id}",
    )


def _import(project: Project, only_as: Annotator | None) -> None:
    imports = st.session_state.setdefault(_IMPORTS, 0)  # a new key empties the uploader
    upload = st.file_uploader(t("Import an annotator's work"), key=f"{_IMPORTS}-{imports}")
    if upload is None:
        return
    exchange = read_exchange(upload.name, upload.getvalue())
    if exchange.annotator is None:
        st.info(t("This file is a task and holds no work. Open it under New project."))
        return
    state, field = st.session_state, f"annotate-import-as-{upload.file_id}"
    proposal = only_as.name if only_as else exchange.annotator
    name = st.text_input(t("Import as"), proposal, LONGEST_NAME, field, disabled=bool(only_as))
    found = exchanges.preview(workspace(), project, exchange, name)
    st.write(_counts(found))
    shown = escape(found.name)
    same, replace = f"{field}-same-{found.name}", f"{field}-replace-{found.name}"
    if found.annotator:
        st.warning(
            t(
                "This project has an annotator called {name}. Sentences saved: {count:,}. If the "
                "file is someone else's, import it under another name, such as {other}.",
                name=shown,
                count=found.held,
                other=escape(unused_name(name, (person.name for person in project.annotators))),
            )
        )
        st.checkbox(t("It is the same {name}: add the file to her work", name=shown), key=same)
    if found.different:
        label = t("Replace what {name} has saved here with the file's version", name=shown)
        st.checkbox(label, key=replace)

    @noticing_errors()
    def take() -> None:
        if state[field] != name:  # typed without Enter: she has yet to see its preview
            return
        consents = {"merge": state.get(same, False), "overwrite": state.get(replace, False)}
        if change := exchanges.receive(
            workspace(), project, exchange, upload.name, found, **consents
        ):
            history.announce(change)
            state[_IMPORTS] += 1

    is_ready = (found.added or state.get(replace)) and (not found.annotator or state[same])
    st.button(t("Import"), type="primary", disabled=not is_ready, on_click=take)


def _counts(found: exchanges.WorkImport) -> str:
    if found.same is None:
        return t(
            "New: {added} · Saved here already: {saved} · Not in this project: {foreign}",
            added=len(found.added),
            saved=len(found.different),
            foreign=found.foreign,
        )
    return t(
        "New: {added} · Already here: {same} · Saved differently here: {different} · "
        "Not in this project: {foreign}",
        added=len(found.added),
        same=found.same,
        different=len(found.different),
        foreign=found.foreign,
    )
