"""English and Chinese. The English text is the key, and `locales/zh/*.po` hold the Chinese."""

import re
from collections.abc import Mapping
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import TypeVar

import streamlit as st
from babel.messages.pofile import read_po
from streamlit.runtime.scriptrunner import get_script_run_ctx

from cijie.core.errors import CijieError
from cijie.core.translation import Translator

Key = TypeVar("Key")

LANGUAGES = {"en": "English", "zh": "中文"}
_LOCALES = Path(__file__).parent / "locales"
_CHOICE = "chosen_language"
LANGUAGE_PARAMETER = "lang"
_FLAG = re.compile(r" ?[(（]--[-a-z]+[)）]")

# A page asks hundreds of times, and its thread ends with the action.
_page_language = ContextVar[str | None]("page_language", default=None)


def language() -> str:
    """The visitor's choice, or else her browser's language. English outside a page's thread."""
    if get_script_run_ctx(suppress_warning=True) is None:
        return "en"
    if (code := _page_language.get()) is None:
        is_chinese = (st.context.locale or "").lower().startswith("zh")
        _page_language.set(code := chosen_language() or ("zh" if is_chinese else "en"))
    return code


def choose_language(code: str) -> None:
    st.session_state[_CHOICE] = code
    _page_language.set(code)


def chosen_language() -> str | None:
    """In this session, or else in the link that she came by."""
    if _CHOICE not in st.session_state and st.query_params.get(LANGUAGE_PARAMETER) in LANGUAGES:
        choose_language(st.query_params[LANGUAGE_PARAMETER])
    return st.session_state.get(_CHOICE)


def t(template: str, /, **values: object) -> str:
    """Translate and fill a template. A user's text must be escaped if the result is Markdown."""
    return translator()(template, **values)


def translator() -> Translator:
    """`t` to hand on: it keeps the visitor's language in any thread."""
    code = language()
    return Translator(code, catalogue(code))


def tn(singular: str, plural: str, count: int, /, **values: object) -> str:
    """As `t`, with `{count}`. Only the plural needs a translation, since Chinese has one form."""
    return t(singular if count == 1 and language() == "en" else plural, count=count, **values)


def titles(labels: Mapping[Key, str]) -> dict[Key, str]:
    """Translate a table of labels that were named with `mark`."""
    return {key: t(label) for key, label in labels.items()}


def mark(template: str, /) -> str:
    """Name a label for translation now, and pass it to `t` when it is shown."""
    return template


def error_text(error: CijieError, code: str | None = None) -> str:
    """The error in the visitor's language, as plain text, and without a command's flags."""
    values = {
        name: error_text(value, code) if isinstance(value, CijieError) else value
        for name, value in error.values.items()
    }
    template = _FLAG.sub("", catalogue(code or language()).get(error.template, error.template))
    return template.format(**values) if values else template


@cache
def catalogue(code: str) -> dict[str, str]:
    translations: dict[str, str] = {}
    for path in sorted((_LOCALES / code).glob("*.po")):
        with path.open("rb") as file:
            translations |= {str(m.id): str(m.string) for m in read_po(file) if m.id and m.string}
    return translations


@cache
def streamlit_phrases(code: str) -> str:
    """The words of Streamlit's own widgets, as JSON for assets/streamlit_words.js."""
    path = _LOCALES / code / "streamlit.json"
    return path.read_text(encoding="utf-8") if path.exists() else ""
