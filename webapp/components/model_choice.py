"""The model for work on many lines: the quickest unless asked, and a slow one timed first."""

from collections.abc import Callable, Hashable, Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cijie.core.comparison.analysis import estimate_seconds
from cijie.core.criteria import ALL
from cijie.core.engine import Engine
from cijie.webapp.address import choose
from cijie.webapp.components.job_progress import duration
from cijie.webapp.i18n import t
from cijie.webapp.markdown import escape
from cijie.webapp.state import is_slow, model_choices

_LONG_TEXT = 2_000_000  # characters from which even a quick model is timed
_SHORT_TEXT = 200  # and up to which timing a slow one would take as long as the work
_LONG_SECONDS = 60


def pick_model(into: DeltaGenerator) -> str:
    models = {name: name for name in model_choices()}
    return choose(into.selectbox, t("Model"), models, "model", width=130)


def show_estimate(
    engine: Engine,
    identity: Hashable,
    lines: Callable[[], Sequence[str]],
    characters: int,
    *,
    criteria: str = ALL,
    passes: float = 1,
) -> None:
    """Say how long `passes` over the lines will take, unless the model is quick for that much.

    `identity` stands for the lines, which are only read when they have not been timed of late.
    """
    if characters * passes <= (_SHORT_TEXT if is_slow(engine.model) else _LONG_TEXT):
        return
    with st.spinner(t("Timing the model on a sample of the text…")):
        checksum = engine.model.manifest.checksum
        seconds = passes * _time(identity, checksum, criteria, engine, lines)
    (st.warning if seconds > _LONG_SECONDS else st.info)(
        t(
            "With {model} this text will take about {time}, as timed on a sample of it just now.",
            model=escape(engine.model.name),
            time=duration(seconds),
        )
    )


@st.cache_data(max_entries=64, ttl="10m", show_spinner=False)
def _time(
    identity: Hashable,
    checksum: str,
    criteria: str,
    _engine: Engine,
    _lines: Callable[[], Sequence[str]],
) -> float:
    return estimate_seconds(_engine, _lines(), criteria)
