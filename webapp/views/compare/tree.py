"""How the rows' words nest, as trees under the grid."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from cijie.core.engine import Rows
from cijie.core.formats.provenance import Provenance
from cijie.core.nesting.brackets import brackets
from cijie.core.nesting.export import TreeOutput, export_nesting
from cijie.core.nesting.labels import key_to_tree
from cijie.core.nesting.svg import svg_trees
from cijie.core.nesting.tree import nest
from cijie.webapp.components.downloads import download_button
from cijie.webapp.i18n import mark, t, translator

_LABELS = {
    TreeOutput.BRACKETS: mark("Brackets"),
    TreeOutput.LABELLED: mark("Labelled brackets"),
    TreeOutput.SVG: "SVG",
    TreeOutput.LATEX: "LaTeX (forest)",
}
# st.html drops SVG, and an image would not follow the theme. The pictures' text is escaped.
_TREES = st.components.v2.component(
    "cijie_trees",
    html='<div class="trees" tabindex="0"></div>',
    css=""".trees { display: flex; flex-wrap: wrap; gap: 1.5rem 2.5rem; align-items: start;
      overflow-x: auto; color: var(--st-text-color); } svg { flex: none; }""",
    js="""export default ({ parentElement, data }) => {
      parentElement.querySelector(".trees").innerHTML = data.pictures.join("");
    };""",
)


def show_trees(rows: Rows, made_by: Sequence[Provenance]) -> None:
    nesting = nest(rows)
    if not nesting.disputed:
        st.caption(t("The rows cut alike, so no word lies inside another."))
        return
    _TREES(key="trees", data={"pictures": svg_trees(nesting, translator())})
    st.caption(key_to_tree(translator()))
    st.code(brackets(nesting), language=None, wrap_lines=True)
    with st.container(horizontal=True):
        for output, label in _LABELS.items():
            data = partial(export_nesting, output, nesting, made_by, translator())
            key = f"tree-{output}"
            download_button(t(label), data, stem="cijie-tree", suffix=output.suffix, key=key)
