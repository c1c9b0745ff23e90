"""What every page starts from: the visitor's workspace and her model."""

from collections.abc import Iterable
from urllib.parse import urlencode

import streamlit as st

from cijie.core.engine import Engine
from cijie.core.models.model import Model
from cijie.webapp.server import hosting
from cijie.workbench import criteria, dictionaries
from cijie.workbench.projects import Project
from cijie.workbench.roles import Roles
from cijie.workbench.workspace import Workspace, guest_workspace

_CHOSEN_MODEL, _COOKIES, _WORKSPACE = "chosen_model", "cookies", "workspace"


def workspace() -> Workspace:
    """A session is one person's from its start, so no stale page acts as another."""
    cookies = st.session_state.setdefault(_COOKIES, st.context.cookies.to_dict())
    if signed_in := hosting.current().browser_workspace(cookies):
        st.session_state[_WORKSPACE] = signed_in
    elif _WORKSPACE not in st.session_state:
        st.session_state[_WORKSPACE] = guest_workspace()
        cookies.clear()
    found: Workspace = st.session_state[_WORKSPACE]
    return found


def roles_in(project: Project) -> Roles:
    return Roles(project, workspace().person)


def model_choices() -> list[str]:
    """The names of the models that are ready, the quickest first."""
    return list(hosting.current().models.ready)


def choose_model(name: str) -> None:
    st.session_state[_CHOSEN_MODEL] = name


def chosen_model() -> str | None:
    """What the visitor asked for, which may not be ready."""
    return st.session_state.get(_CHOSEN_MODEL)


def active_model_name() -> str:
    chosen = chosen_model()
    return chosen if chosen and chosen in model_choices() else hosting.current().models.default


def active_model(name: str | None = None) -> Model:
    """The visitor's model, or the named one, with the users' own criteria as further rows."""
    model = hosting.current().models.ready[name or active_model_name()]
    return criteria.added_to(workspace(), model)


def entry_scopes() -> tuple[str, ...]:
    """The rows to which an entry may be limited. A model folder may have some of its own."""
    return tuple(dict.fromkeys((*active_model().criteria, *criteria.scopes(workspace()))))


def is_slow(model: Model) -> bool:
    """Whether a page must say so before it gives this model more than a sentence or two."""
    return model.manifest.kind == "bert"


def engine(with_dictionaries: bool = True, model: str | None = None) -> Engine:
    in_use = dictionaries.in_memory(workspace()) if with_dictionaries else ()
    return Engine(active_model(model), in_use)


def compare_link(
    text: str,
    rows: Iterable[str] = (),
    reference: str | None = None,
    model: str | None = None,
) -> str:
    """A relative URL that opens the Compare page on this text."""
    query = {"text": text, "criteria": ",".join(rows), "reference": reference, "model": model}
    return "./?" + urlencode({name: value for name, value in query.items() if value})
