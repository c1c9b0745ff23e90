"""The table of constructions and corpora, and one construction in full."""

from collections.abc import Iterator
from functools import partial
from html import escape
from itertools import groupby

import streamlit as st

from cijie.core.criteria import ALL
from cijie.core.evidence.atlas import Atlas, shipped_atlas
from cijie.core.evidence.atlas_export import AtlasOutput, export_atlas
from cijie.core.evidence.atlas_tables import atlas_notes, describe_cell, describe_precision, percent
from cijie.core.evidence.constructions import Construction
from cijie.webapp import markdown
from cijie.webapp.address import choose_criteria, choose_several, go, place
from cijie.webapp.components.downloads import download_button
from cijie.webapp.i18n import language, mark, t, titles, translator
from cijie.webapp.state import compare_link
from cijie.webapp.views.atlas.table import (
    chinese,
    compare_anchor,
    headings,
    readings_cell,
    show_table,
)

_GROUPS = {
    "affixes": mark("Affixes"),
    "numbers": mark("Numbers and classifiers"),
    "dates": mark("Dates and times"),
    "names": mark("Proper names"),
    "reduplication": mark("Reduplication"),
    "negation": mark("Negation and questions"),
    "verbs": mark("Verbs and complements"),
    "localizers": mark("Localizers"),
    "idioms": mark("Idioms and abbreviations"),
}
_OUTPUTS = {AtlasOutput.LATEX: "LaTeX", AtlasOutput.WORD: "Word", AtlasOutput.CSV: "CSV"}


def render() -> None:
    whole = shipped_atlas()
    st.caption(
        t(
            "How each corpus cuts each construction, counted in its training text. A tinted cell "
            "is usually cut. Click a name for every reading, or a cell to open an example."
        )
    )
    names = titles(_GROUPS) | {one.name: one.title(language()) for one in whole.constructions}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        shown = choose_several(t("Constructions"), names, "show", placeholder=t("All"), width=420)
        criteria = choose_criteria(
            t("Corpora"), whole.criteria, "criteria", placeholder=t("All"), width=240
        )
        atlas = whole.narrowed(shown, criteria or ALL)
        st.space("stretch")
        exports = st.container(horizontal=True, width="content")
    with exports:
        for output, label in _OUTPUTS.items():
            data = partial(export_atlas, output, atlas, translator())
            download_button(label, data, stem="cijie-atlas", suffix=output, key=f"atlas-{output}")
    head = headings(t("Construction"), *atlas.criteria)
    show_table("atlas", head, _rows(atlas), lambda name: go(construction=name, criterion=None))
    st.caption(markdown.escape(" ".join(atlas_notes(atlas, translator()))))
    for construction in whole.constructions:
        if construction.name == place().get("construction"):
            title = markdown.escape(construction.title(language()))
            st.dialog(title, width="large", on_dismiss=_close)(_show_in_full)(whole, construction)


def _close() -> None:
    go(construction=None, criterion=None)


def _rows(atlas: Atlas) -> Iterator[str]:
    for group, members in groupby(atlas.constructions, lambda construction: construction.group):
        title = escape(t(_GROUPS.get(group, group)))
        yield f'<tr class="group"><th colspan="{len(atlas.criteria) + 1}">{title}</th></tr>'
        for one in members:
            name = f'<button value="{escape(one.name)}">{escape(one.title(language()))}</button>'
            cells = "".join(_cell(atlas, one, criterion) for criterion in atlas.criteria)
            yield f'<tr><th scope="row">{name}</th>{cells}</tr>'


def _cell(atlas: Atlas, construction: Construction, criterion: str) -> str:
    cell = atlas.cell(construction.name, criterion)
    readings, count, example, agreement = describe_cell(cell, translator())
    lines = [
        f"<span>{chinese(cut)} <small>{share}</small></span>" for cut, share in readings.items()
    ]
    notes = [count, chinese(example) if readings else example, agreement]
    lines += (f"<small>{note}</small>" for note in notes if note)
    is_cut = cell.usual not in (None, construction.reading(0))
    link = compare_anchor("".join(lines), construction.example, criterion)
    return f'<td class="{"is-cut" * is_cut}">{link}</td>'


def _show_in_full(atlas: Atlas, construction: Construction) -> None:
    example = f"[{markdown.escape(construction.example)}]({compare_link(construction.example)})"
    st.markdown(t("Example: {sentence}", sentence=example))
    head = headings(t("Corpus"), t("Readings, with their commonest strings"))
    head += headings(t("Model agrees with the test set"), style="number")
    show_table("construction", head, (_full_row(atlas, construction, c) for c in atlas.criteria))
    sieves = {t("only"): construction.only, t("except"): construction.unless}
    pattern = "".join(f", {word} `{sieve.source}`" for word, sieve in sieves.items() if sieve)
    st.caption(
        t("Pattern: {pattern}.", pattern=f"`{construction.pattern.source}`{pattern}")
        + f" {describe_precision(construction, translator())}"
    )
    if st.button(t("Look for it in the corpora or in your gold")):
        _close()
        go(section="search", q=f"{{{construction.name}}}")
        st.rerun()


def _full_row(atlas: Atlas, construction: Construction, criterion: str) -> str:
    cell, too_few = (
        atlas.cell(construction.name, criterion),
        f"<small>{t('too few to say')}</small>",
    )
    agreement = too_few
    if cell.agreement is not None:
        agreement = f"{percent(cell.agreement)} <small>{cell.agreed:,}/{cell.held_out:,}</small>"
    return (
        f'<tr class="{"chosen" * (criterion == place().get("criterion"))}">'
        f'<th scope="row">{criterion}{"" if cell.usual else f"<br>{too_few}"}</th>'
        f"{readings_cell(criterion, cell.readings, cell.strings)}"
        f'<td class="number">{agreement}</td></tr>'
    )
