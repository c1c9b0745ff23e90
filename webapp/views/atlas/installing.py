"""Gets the corpora onto this machine, once their terms are accepted."""

import shlex

import streamlit as st

from cijie.trainer.data.index import installed_folder
from cijie.trainer.sources.catalogue import Source, choose_sources
from cijie.webapp.components.job_progress import watch_job
from cijie.webapp.i18n import t
from cijie.webapp.markdown import escape
from cijie.webapp.notices import noticing_errors, show_notice
from cijie.webapp.state import workspace
from cijie.workbench import corpora
from cijie.workbench.workspace import Permission, Workspace


def render() -> None:
    st.caption(
        t(
            "Cijie ships counts, and none of the corpora's text. With the corpora installed, a "
            "search counts every match and shows it in context. The atlas keeps its shipped counts."
        )
    )
    if not workspace().may():
        st.info(t("The corpora's terms keep their text out of the demo. Sign in first."))
        return
    show_notice()
    present = corpora.installed(workspace())
    for source in choose_sources(()):
        with st.container(border=True):
            _show_source(source, present)
    if workspace().may(Permission.ADMINISTER):
        with st.expander(t("If you have the archives already")):
            folder = shlex.quote(str(installed_folder()))
            st.code(f"cijie corpora import ARCHIVE --out {folder}", language=None, wrap_lines=True)


def _show_source(source: Source, present: list[str]) -> None:
    names = [original.name for original in source.corpora]
    st.markdown(f"**{', '.join(names)}**")
    st.markdown(escape(t(source.terms)))
    st.caption(escape(source.url))
    if set(names) <= set(present):
        st.success(t("Installed."))
    elif not workspace().may(Permission.ADMINISTER):
        st.info(t("Not installed. An administrator of this server can install them."))
    else:
        if job := corpora.find_installing(workspace(), source):
            watch_job(job, t("Installing"))
        if not (job and job.is_active):
            accepts = st.checkbox(t("I accept these terms"), key=f"accept-{source.name}")
            st.button(
                t("Download and install"),
                key=f"install-{source.name}",
                disabled=not accepts,
                on_click=_install,
                args=(workspace(), source, accepts),
            )


@noticing_errors()
def _install(here: Workspace, source: Source, accepts_terms: bool) -> None:
    corpora.start_installing(here, source, accepts_terms)
