"""An uploaded segmented file in another format, with the same words."""

import io
from pathlib import PurePath

import streamlit as st

from cijie.core.formats.records import Format, Output
from cijie.webapp.address import choose
from cijie.webapp.components.downloads import OUTPUT_LABELS, download_button
from cijie.webapp.components.upload import (
    FORMAT_LABELS,
    show_notices,
    upload_documents,
    uploaded_file,
)
from cijie.webapp.i18n import t, titles

_KEY = "gold-reformat"
_TAGGED = (Output.SLASH_TAGS, Output.UNDERSCORE_TAGS, Output.BMES, Output.CONLL)
_LABELS = OUTPUT_LABELS | {output: FORMAT_LABELS[Format(output)] for output in _TAGGED}


def render() -> None:
    st.write(
        t(
            "Write a segmented file in another format, without cutting it again. Ids and tags are "
            "kept where the format has a place for them."
        )
    )
    if not upload_documents(_KEY, segmented=True, multiple=False, paste=True):
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        output = choose(
            st.selectbox, t("Write it as"), titles(_LABELS), "as", Output.CONLLU, width=260
        )
        with st.spinner(t("Making the file")):
            file = uploaded_file(_KEY)
            notices = file.write(written := io.BytesIO(), output=output)
        stem = PurePath(file.document.name).stem
        download_button(t("Download"), written.getvalue, stem=stem, suffix=output.suffix, key=_KEY)
    show_notices(notices)
