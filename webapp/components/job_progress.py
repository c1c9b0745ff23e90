"""A job on a page: its bar, the time left and Cancel, and then its result."""

from functools import partial
from typing import Any, TypeVar

import streamlit as st

from cijie.webapp.i18n import error_text, t
from cijie.webapp.markdown import escape
from cijie.webapp.notices import noticing_errors
from cijie.webapp.state import workspace
from cijie.workbench.jobs import Job, JobState

T = TypeVar("T")


def watch_job(job: Job[T], label: str) -> T | None:
    """The result if there is one. Until then, draw the progress or say why there will be none."""
    if job.is_active:
        _progress(job, label)
        return None
    if job.error:
        st.error(escape(error_text(job.error)))
    elif job.state is JobState.CANCELLED:
        st.info(t("Cancelled."))
    return job.result


def duration(seconds: float) -> str:
    """A time that is an estimate, rounded to look like one."""
    if seconds < 57.5:
        step = 5 if seconds > 10 else 1
        return t("{count} s", count=max(round(seconds / step) * step, 1))
    minutes = round(seconds / 60)
    if minutes < 90:
        return t("{count} min", count=minutes)
    return t("{count} h", count=f"{minutes / 60:.1f}")


@st.fragment(run_every=1)
def _progress(job: Job[Any], label: str) -> None:
    if not job.is_active:
        st.rerun()
    if job.is_cancelling:
        status = t("stopping")
    elif job.state is JobState.WAITING:
        status = t("waiting for other work to end")
    elif (left := job.seconds_left) is None:
        status = t("starting")
    else:
        status = t("{done}, about {time} left", done=f"{job.fraction:.0%}", time=duration(left))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(job.fraction, text=f"{escape(label)} · {status}")
        st.button(
            t("Cancel"),
            key=f"cancel-job-{id(job)}",
            on_click=noticing_errors()(partial(workspace().cancel_job, job)),
            disabled=job.is_cancelling,
        )
