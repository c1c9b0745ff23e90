"""English and Chinese. The English text is the key, and `locales/zh/*.po` hold the Chinese."""

from functools import cache
from pathlib import Path

import streamlit as st
from babel.messages.pofile import read_po
from streamlit.runtime.scriptrunner import get_script_run_ctx

from cijie.core.errors import CijieError

LANGUAGES = {"en": "English", "zh": "中文"}
_LOCALES = Path(__file__).parent / "locales"
_CHOICE = "chosen_language"
_PARAMETER = "lang"


def language() -> str:
    """The visitor's choice, or else her browser's language. English outside a page's thread."""
    if get_script_run_ctx(suppress_warning=True) is None:
        return "en"
    if chosen := st.session_state.get(_CHOICE):
        return str(chosen)
    return "zh" if (st.context.locale or "").lower().startswith("zh") else "en"


def choose_language(code: str) -> None:
    st.session_state[_CHOICE] = st.query_params[_PARAMETER] = code


def sync_language_with_url() -> None:
    """A choice lives in the URL too, so that it outlasts a reload."""
    asked = st.query_params.get(_PARAMETER)
    if asked in LANGUAGES:
        st.session_state.setdefault(_CHOICE, asked)
    if (chosen := st.session_state.get(_CHOICE)) and chosen != asked:
        st.query_params[_PARAMETER] = chosen


def t(template: str, /, **values: object) -> str:
    """Translate and fill a template. A user's text must be escaped if the result is Markdown."""
    translated = catalogue(language()).get(template, template)
    return translated.format(**values) if values else translated


def tn(singular: str, plural: str, count: int, /, **values: object) -> str:
    """As `t`, with `{count}`. Only the plural needs a translation, since Chinese has one form."""
    return t(singular if count == 1 and language() == "en" else plural, count=count, **values)


def mark(template: str, /) -> str:
    """Name a label for translation now, and pass it to `t` when it is shown."""
    return template


def error_text(error: CijieError) -> str:
    """The error in the visitor's language, as plain text."""
    values = {
        name: error_text(value) if isinstance(value, CijieError) else value
        for name, value in error.values.items()
    }
    return t(error.template, **values)


@cache
def catalogue(code: str) -> dict[str, str]:
    translations: dict[str, str] = {}
    for path in sorted((_LOCALES / code).glob("*.po")):
        with path.open("rb") as file:
            translations |= {str(m.id): str(m.string) for m in read_po(file) if m.id and m.string}
    return translations
