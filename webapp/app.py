"""The page table. Streamlit runs this file for every action of every visitor."""

from collections.abc import Callable
from importlib import import_module

import streamlit as st

from cijie.webapp import address, frame
from cijie.webapp.i18n import mark, t
from cijie.webapp.notices import show_errors
from cijie.webapp.state import workspace
from cijie.workbench.workspace import Permission

PAGES = {
    "compare": mark("Compare"),
    "atlas": mark("Atlas"),
    "dictionaries": mark("Dictionaries"),
    "corpus": mark("Corpus"),
    "annotate": mark("Annotate"),
    "gold": mark("Gold"),
    "results": mark("Results"),
}
GUEST_PAGES = ("compare", "atlas", "dictionaries", "results")


def view(path: str) -> Callable[[], None]:
    def render() -> None:
        needed = Permission.ENTRIES if path in GUEST_PAGES else Permission.STORED_WORK
        package = path.replace("-", "_") if workspace().may(needed) else "sign_in"
        # Imported late, so that the first screen does not wait for pandas and Altair.
        import_module(f"cijie.webapp.views.{package}.page").render()

    return render


sign_in = st.Page(view("sign-in"), title=t("Sign in"), url_path="sign-in", visibility="hidden")
pages = [
    st.Page(view(path), title=t(title), url_path=path, default=path == "compare")
    for path, title in PAGES.items()
]
page = st.navigation([*pages, sign_in], position="top")
address.arrive(page.url_path)
with show_errors():
    frame.render(page.title, sign_in)
    page.run()
address.publish()
