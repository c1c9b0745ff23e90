"""What a page shows is in its URL, so that it outlasts a reload and can be shared.

The session holds each page's place, and the URL follows it. The URL is read only on arrival and
after the Back button, since between quick actions it lags.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, ParamSpec, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.scriptrunner import get_script_run_ctx

from cijie.core.criteria import label
from cijie.webapp.i18n import LANGUAGE_PARAMETER, chosen_language, t
from cijie.webapp.notices import clear_notices, show_errors
from cijie.webapp.state import workspace

P = ParamSpec("P")
Choice = TypeVar("Choice", bound=str)

LONGEST_VALUE = 1000  # servers refuse very long URLs, and the page could then not be reloaded
_PAGE = "current_page"


def arrive(page: str) -> None:
    """Streamlit empties the URL on a change of page, which then opens as it was left."""
    given = {name: value for name, value in st.query_params.items() if name != LANGUAGE_PARAMETER}
    is_new = st.session_state.get(_PAGE) != page
    st.session_state[_PAGE] = page
    if is_new:
        clear_notices()
    if (is_new and given) or getattr(get_script_run_ctx(), "is_history_navigation", False):
        st.session_state[f"place-{page}"] = given
    publish()


def place() -> dict[str, str]:
    parts: dict[str, str] = st.session_state.setdefault(f"place-{st.session_state[_PAGE]}", {})
    return parts


def go(**parts: object) -> None:
    """Change these parts of the place. None clears one."""
    for name, value in parts.items():
        if value is None:
            place().pop(name, None)
        else:
            place()[name] = str(value)


def publish() -> None:
    query = {name: value for name, value in place().items() if len(value) <= LONGEST_VALUE}
    if language := chosen_language():
        query[LANGUAGE_PARAMETER] = language
    if query != st.query_params.to_dict():
        st.query_params.from_dict(query)


def holding(key: str, value: object) -> str:
    """Give a widget its value, but only if it differs: setting it would undo unsent typing."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return key


def choose(
    widget: Callable[..., object],
    title: str,
    names: Mapping[Choice, str],
    parameter: str,
    default: Choice | None = None,
    **options: Any,
) -> Choice:
    """A selectbox, radio or the like whose value is a part of the place."""
    asked = (value for value in names if value == place().get(parameter))
    chosen = next(asked, default or next(iter(names)))
    _draw(widget, title, names, chosen, lambda value: go(**{parameter: value}), **options)
    return chosen


def choose_criteria(title: str, known: Sequence[str], parameter: str, **options: Any) -> list[str]:
    return choose_several(title, {name: label(name) for name in known}, parameter, **options)


def choose_several(
    title: str, names: Mapping[str, str], parameter: str, **options: Any
) -> list[str]:
    def keep(chosen: list[str]) -> None:
        go(**{parameter: ",".join(chosen)})

    chosen = [name for name in place().get(parameter, "").split(",") if name in names]
    _draw(st.multiselect, title, names, chosen, keep, **options)
    return chosen


def switch(title: str, parameter: str, default: bool = False) -> bool:
    is_on = {"on": True, "off": False}.get(place().get(parameter, ""), default)
    key = holding(f"switch-{parameter}", is_on)
    st.toggle(title, key=key, on_change=lambda: go(**{parameter: "off" if is_on else "on"}))
    return is_on


def pick_stored(
    into: DeltaGenerator,
    title: str,
    names: Mapping[str, str],
    parameter: str,
    *,
    or_nobody: bool = False,
    resets: Collection[str] = (),
    **options: Any,
) -> str | None:
    """A choice among stored things, by id. One that has gone is never replaced by another."""
    if not place().get(parameter):
        go(**{parameter: None if or_nobody else next(iter(names), None)})
    asked = place().get(parameter)
    chosen = asked if asked in names else None

    def keep(value: str | None) -> None:
        go(**dict.fromkeys(resets), **{parameter: value})

    if names:
        options = {"placeholder": t("Choose"), "index": None if or_nobody else 0, **options}
        _draw(into.selectbox, title, names, chosen, keep, **options)
    if asked and chosen is None:
        st.warning(
            t("{what}: no longer here, or not shared with you.", what=title)
            if workspace().person.account
            else t("{what}: no longer here. It was already deleted or removed.", what=title)
        )
    return chosen


def show_sections(
    sections: Mapping[str, tuple[str, Callable[P, None]]], *arguments: P.args, **named: P.kwargs
) -> None:
    """Tabs, of which only the open one is drawn. Each has a name for the URL, and a title."""
    names = {t(title): name for name, (title, _) in sections.items()}
    key = f"sections-{hash(tuple(names))}"
    shown = sections.get(place().get("section", "")) or next(iter(sections.values()))
    st.session_state[key] = t(shown[0])
    tabs = st.tabs(list(names), key=key, on_change=lambda: go(section=names[st.session_state[key]]))
    for tab, (_, render) in zip(tabs, sections.values(), strict=True):
        if tab.open:
            with tab, show_errors():
                render(*arguments, **named)


def _draw(
    widget: Callable[..., object],
    title: str,
    names: Mapping[Any, str],
    value: object,
    keep: Callable[[Any], None],
    **options: Any,
) -> None:
    # The key changes with the names, since a widget remembers its choice by label.
    key = holding(f"choice-{hash((title, *names.items()))}", value)
    options |= {"format_func": names.get, "on_change": lambda: keep(st.session_state[key])}
    widget(title, list(names), key=key, **options)
