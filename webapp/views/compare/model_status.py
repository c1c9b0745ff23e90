"""Says what is keeping a model from being ready."""

import streamlit as st

from cijie.core.models.loading import OPEN_MODEL
from cijie.webapp import state
from cijie.webapp.i18n import error_text, mark, t
from cijie.webapp.markdown import escape
from cijie.webapp.server import hosting
from cijie.webapp.server.offered_models import Failed, Pending
from cijie.webapp.state import workspace

_STAGES = {
    "load": mark("Loading {model}. Until then the rows come from {stand_in}."),
    "download": mark(
        "Downloading {model}, once: {done:.0%}. Until then the rows come from {stand_in}."
    ),
    "prepare": mark("Preparing {model}, once. Until then the rows come from {stand_in}."),
}


def show_model_status(wants_open_rows: bool) -> None:
    models = hosting.current().models
    stand_in = escape(state.active_model_name())
    chosen = state.chosen_model()
    for name, status in models.unready.items():
        if name == OPEN_MODEL and not (wants_open_rows or name in (chosen, models.preferred)):
            continue
        if isinstance(status, Pending):
            _progress(name, stand_in)
            continue
        message = t(
            "{model} is not available, so the rows come from {stand_in}. {reason}",
            model=escape(name),
            stand_in=stand_in,
            reason=escape(error_text(status.error)),
        )
        _failure(name, status, message)
    if chosen and chosen not in models.ready and chosen not in models.unready:
        st.warning(
            t(
                "This server has no model called {model}, so the rows come from {stand_in}.",
                model=escape(chosen),
                stand_in=stand_in,
            )
        )


@st.fragment(run_every=1)
def _progress(name: str, stand_in: str) -> None:
    status = hosting.current().models.unready.get(name)
    if not isinstance(status, Pending):
        st.rerun()
    text = t(_STAGES[status.stage], model=escape(name), stand_in=stand_in, done=status.done)
    st.progress(status.done if status.stage == "download" else 1.0, text)


def _failure(name: str, status: Failed, message: str) -> None:
    if not status.can_retry:
        st.caption(message)
        return
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.warning(message)
        if workspace().may():
            retry = hosting.current().models.retry
            st.button(t("Try again"), key=f"retry_{name}", on_click=retry, args=[name])
