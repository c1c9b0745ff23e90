"""What surrounds every page: the title, the style, the model in use and the language switch."""

from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from cijie.webapp.i18n import LANGUAGES, choose_language, language, streamlit_phrases, t
from cijie.webapp.markdown import escape
from cijie.webapp.server import hosting
from cijie.webapp.state import workspace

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
        _run_scripts()
        if hosting.current().needs_sign_in:
            st.page_link(sign_in, label=_standing())
        other = next(code for code in LANGUAGES if code != language())
        st.button(
            LANGUAGES[other],
            key="language",
            type="tertiary",
            on_click=choose_language,
            args=[other],
        )
    if workspace().may() and hosting.loses_data_on_restart():
        st.warning(
            t(
                "This server keeps its data in SQLite on a disk that is wiped at each restart. "
                "Export your work, and ask its owner to set DATABASE_URL to PostgreSQL."
            )
        )


def _standing() -> str:
    if not workspace().may():
        return t("Demo · Sign in")
    account = workspace().person.account
    return escape(account.name) if account else t("Signed in")


def _run_scripts() -> None:
    """The page's language is for screen readers, and for the script that rewords Streamlit's."""
    scripts = [f"document.documentElement.lang = '{language()}'"]
    scripts += map(_asset, ("one_click.js", "keep_keyboard.js"))
    if phrases := streamlit_phrases(language()):
        scripts.append(f"const PHRASES = {phrases};\n{_asset('streamlit_words.js')}")
    with st.container(key="language_script"):
        for script in scripts:
            st.html(f"<script>{{{script}}}</script>", unsafe_allow_javascript=True)


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")
