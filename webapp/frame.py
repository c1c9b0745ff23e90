"""What surrounds every page: the title, the style, the model in use and the language switch."""

from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from cijie.webapp.access import has_access
from cijie.webapp.i18n import LANGUAGES, choose_language, language, t
from cijie.webapp.server import hosting

_ASSETS = Path(__file__).parent / "assets"


def render(title: str, sign_in: StreamlitPage) -> None:
    about = t("**Cijie** (词界) is a workbench for Chinese word segmentation.")
    st.set_page_config(
        page_title=f"{title} · {t('Cijie')}",
        page_icon=_ASSETS / "icon.svg",
        layout="wide",
        menu_items={"About": about},
    )
    st.logo(_ASSETS / "icon.svg", size="large")
    st.html(_ASSETS / "app.css")
    with st.container(
        key="masthead", horizontal=True, vertical_alignment="center", width="content"
    ):
        _declare_language()
        if hosting.current().needs_sign_in:
            st.page_link(sign_in, label=t("Signed in") if has_access() else t("Demo · Sign in"))
        other = next(code for code in LANGUAGES if code != language())
        st.button(
            LANGUAGES[other],
            key="language",
            type="tertiary",
            on_click=choose_language,
            args=[other],
        )
    if has_access() and hosting.loses_data_on_restart():
        st.warning(
            t(
                "This server keeps its data in SQLite on a disk that is wiped at each restart. "
                "Export your work, and ask its owner to set DATABASE_URL to PostgreSQL."
            )
        )


def _declare_language() -> None:
    """For screen readers, and for app.css, which translates the uploader's own English."""
    with st.container(key="language_script"):
        script = f"<script>document.documentElement.lang = '{language()}'</script>"
        st.html(script, unsafe_allow_javascript=True)
