"""What every page starts from: the database, the model in use, and how errors are shown."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from urllib.parse import urlencode

import streamlit as st

from cijie.core.engine import Engine
from cijie.core.errors import CijieError
from cijie.core.models.model import Model
from cijie.db.database import Database, open_database
from cijie.webapp.access import has_access, require_access
from cijie.webapp.i18n import error_text
from cijie.webapp.markdown import escape
from cijie.webapp.server import hosting
from cijie.workbench.criteria import with_own_criteria

_CHOSEN_MODEL = "chosen_model"


def database() -> Database:
    """The only way to stored data, so that no page can forget to refuse a demo visitor."""
    require_access()
    return _shared_database()


@st.cache_resource(show_spinner=False)
def _shared_database() -> Database:
    return open_database()


def model_choices() -> list[str]:
    """The names of the models that are ready, the quickest first."""
    return list(hosting.current().models.ready)


def choose_model(name: str) -> None:
    st.session_state[_CHOSEN_MODEL] = name


def chosen_model() -> str | None:
    """What the visitor asked for, which may not be ready."""
    return st.session_state.get(_CHOSEN_MODEL)


def active_model_name() -> str:
    choices, chosen = model_choices(), chosen_model()
    return chosen if chosen in choices else choices[-1]


def active_model(name: str | None = None) -> Model:
    """The visitor's model, or the named one, with the users' own criteria as further rows."""
    model = hosting.current().models.ready[name or active_model_name()]
    return with_own_criteria(model) if has_access() else model


def is_slow(model: Model) -> bool:
    """Whether a page must say so before it gives this model more than a sentence or two."""
    return model.manifest.kind == "bert"


def engine(with_dictionaries: bool = True, model: str | None = None) -> Engine:
    from cijie.webapp.dictionaries import active_dictionaries  # it imports this module

    return Engine(active_model(model), active_dictionaries() if with_dictionaries else ())


@contextmanager
def show_errors() -> Iterator[None]:
    """Show a user's mistake where it happened, and go on with the rest of the page."""
    try:
        yield
    except CijieError as error:
        st.error(escape(error_text(error)))


def compare_link(
    text: str,
    criteria: Iterable[str] = (),
    reference: str | None = None,
    model: str | None = None,
) -> str:
    """A relative URL that opens the Compare page on this text."""
    query = {"text": text, "criteria": ",".join(criteria), "reference": reference, "model": model}
    return "./?" + urlencode({name: value for name, value in query.items() if value})
