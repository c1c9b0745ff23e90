"""The page table. Streamlit runs this file for every action of every visitor."""

from collections.abc import Callable
from importlib import import_module

import streamlit as st

from cijie.webapp import frame
from cijie.webapp.access import has_access
from cijie.webapp.i18n import mark, sync_language_with_url, t
from cijie.webapp.state import show_errors

PAGES = {
    "compare": mark("Compare"),
    "dictionaries": mark("Dictionaries"),
    "corpus": mark("Corpus"),
    "annotate": mark("Annotate"),
    "results": mark("Results"),
}
DEMO_PAGES = ("compare", "dictionaries", "results", "sign-in")


def view(path: str) -> Callable[[], None]:
    def render() -> None:
        # Imported late, so that the first screen does not wait for pandas and Altair.
        allowed = path if has_access() or path in DEMO_PAGES else "sign-in"
        import_module(f"cijie.webapp.views.{allowed.replace('-', '_')}.page").render()

    return render


sync_language_with_url()
sign_in = st.Page(view("sign-in"), title=t("Sign in"), url_path="sign-in", visibility="hidden")
pages = [
    st.Page(view(path), title=t(title), url_path=path, default=path == "compare")
    for path, title in PAGES.items()
]
page = st.navigation([*pages, sign_in], position="top")
frame.render(page.title, sign_in)
with show_errors():
    page.run()
