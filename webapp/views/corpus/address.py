"""Choices kept in the page's URL, so that a refresh finds the same analysis again."""

from collections.abc import Mapping

import streamlit as st


def restore(key: str, parameter: str, choices: Mapping[str, object]) -> None:
    """Start a widget from the URL, unless this session has already used it."""
    if key not in st.session_state and (given := st.query_params.get(parameter, "")) in choices:
        st.session_state[key] = choices[given]


def remember(parameter: str, value: str) -> None:
    if st.query_params.get(parameter) != value:
        st.query_params[parameter] = value
