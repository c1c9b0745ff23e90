"""A dictionary as a file, with what the format cannot hold."""

import streamlit as st

from cijie.core.dictionary.lines import DictionaryFormat
from cijie.core.dictionary.writing import SUFFIXES, Export, export_entries
from cijie.webapp.components.downloads import download_button
from cijie.webapp.i18n import error_text, mark, t
from cijie.webapp.markdown import escape
from cijie.webapp.state import workspace
from cijie.workbench import entries
from cijie.workbench.dictionaries import StoredDictionary

FORMAT_LABELS = {
    DictionaryFormat.XLSX: mark("Excel"),
    DictionaryFormat.CSV: mark("CSV"),
    DictionaryFormat.TSV: mark("TSV"),
    DictionaryFormat.LIST: mark("Plain list"),
    DictionaryFormat.JIEBA: mark("jieba"),
    DictionaryFormat.PKUSEG: mark("pkuseg"),
    DictionaryFormat.HANLP: mark("HanLP"),
    DictionaryFormat.CEDICT: mark("CC-CEDICT"),
    DictionaryFormat.RIME: mark("Rime"),
    DictionaryFormat.SOGOU: mark("Sogou"),
}


def render(chosen: StoredDictionary | None) -> None:
    if not (chosen and chosen.size):
        st.info(t("There is nothing to export yet. Add or import some entries first."))
        return
    names = {form.value: t(name) for form, name in FORMAT_LABELS.items() if form in SUFFIXES}
    form = DictionaryFormat(
        st.radio(t("Format"), names, format_func=names.__getitem__, horizontal=True)
    )
    visitor = workspace()

    def export() -> Export:
        return export_entries(entries.listed(visitor, chosen.id), form)

    # A table loses nothing, so it need not be made before it is asked for.
    with st.spinner(t("Checking what the format can hold…")):
        ready = None if form.is_table else export()
    if ready and ready.losses:
        lines = [f"- {escape(error_text(loss))}" for loss in ready.losses]
        lead = t("This format cannot hold everything. Excel, CSV and TSV can.")
        st.warning("\n".join([lead, *lines]))
    else:
        st.caption(t("This format holds everything in the dictionary."))
    data = ready.data if ready else lambda: export().data
    download_button(t("Download"), data, stem=chosen.name, suffix=SUFFIXES[form], key="export")
