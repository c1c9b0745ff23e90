"""The table of disagreements, and the evidence for the chosen one."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from cijie.core.comparison.disagreements import Disagreement, Disagreements, Overlap, Variant
from cijie.core.comparison.tables import disagreements_table
from cijie.core.criteria import label
from cijie.webapp.address import choose, choose_criteria, switch
from cijie.webapp.components.headings import GRADE_LABELS, OVERLAP_LABELS
from cijie.webapp.i18n import t, titles
from cijie.webapp.markdown import escape
from cijie.webapp.views.corpus import concordance
from cijie.webapp.views.corpus.listing import MOST_SHOWN, choose_line, search_box, spaced
from cijie.workbench.analyses import AnalysedText


def render(run: AnalysedText) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        search = search_box("corpus_search")
        hint, known = t("All criteria, or choose a pair"), run.analysis.criteria
        criteria = choose_criteria(
            t("Between"), known, "between", placeholder=hint, select_all=False, width=300
        )
        about = t(
            "Nested: the rows differ only in how finely they cut. Crossing: their words "
            "overlap, which points to an ambiguity or an error."
        )
        kinds = {"": t("all"), **titles(OVERLAP_LABELS)}
        kind = choose(st.selectbox, t("Kind"), kinds, "kind", help=about, width=150)
        group_numbers = switch(t("Count all numbers as \\#"), "numbers", default=True)
        sure_only = switch(t("Hide what rests on an unsure row"), "sure")
    if len(criteria) == 1:
        st.info(t("Choose a second criterion to compare it with."))
        return
    disagreements = run.analysis.disagreements(
        criteria, group_numbers=group_numbers, sure_only=sure_only
    )
    numbers = disagreements.select(search, Overlap(kind) if kind else None)
    if not len(numbers):
        st.info(
            t("No disagreement fits the search and the kind.")
            if len(disagreements)
            else t("Where they are sure, these criteria cut the whole text alike.")
            if sure_only
            else t("These criteria cut the whole text alike.")
        )
        return

    nested, crossing = disagreements.count_places(numbers)
    st.write(
        t(
            "Strings: **{strings:,}** · nested places: **{nested:,}** · crossing places: "
            "**{crossing:,}**",
            strings=len(numbers),
            nested=nested,
            crossing=crossing,
        )
    )
    if not sure_only:
        st.caption(escape(t("? is unsure, and * goes against its corpus.")))
    shown = list(disagreements.described(numbers[:MOST_SHOWN].tolist()))
    content = (run.id, search, tuple(criteria), kind, group_numbers, sure_only)
    line = choose_line(
        _overview(shown),
        _columns(),
        total=len(numbers),
        whole=lambda: disagreements_table(run.analysis, disagreements, numbers),
        stem="disagreements",
        content=content,
        description=t("Disagreements, the most frequent first"),
    )
    st.subheader(escape(shown[line].string), anchor=False)
    _show_choices(run, disagreements, shown[line])
    spans = disagreements.spans(numbers[line])
    concordance.render(run, spans, disagreements.criteria, content=(content, line))


def _overview(disagreements: Sequence[Disagreement]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "string": disagreement.string,
            "frequency": disagreement.frequency,
            "undisputed": disagreement.undisputed,
            "kind": t(OVERLAP_LABELS[disagreement.kind]),
            "first": spaced(disagreement.variants[0].reading),
            "first_by": _choosers(disagreement.variants[0]),
            "second": spaced(disagreement.variants[1].reading),
            "second_by": _choosers(disagreement.variants[1]),
            "others": "; ".join(
                f"{spaced(v.reading)} {_choosers(v)}" for v in disagreement.variants[2:6]
            ),
        }
        for disagreement in disagreements
    )


def _choosers(variant: Variant) -> str:
    """Criteria that choose it only now and then are named, in brackets, if no other does."""
    signs = {name: grade.sign for name, grade in variant.grades.items()}
    names = " ".join(signs.get(name, "") + label(name) for name in variant.usual or variant.counts)
    return names if variant.usual else f"({names})"


def _columns() -> dict[str, object]:
    text, number = st.column_config.TextColumn, st.column_config.NumberColumn
    chosen_by = t("The criteria that usually choose it. In brackets: those that sometimes do.")
    return {
        "string": text(t("String")),
        "frequency": number(t("Disputed"), format="localized", help=t("Places where rows differ.")),
        "undisputed": number(
            t("Agreed"), format="localized", help=t("Places where all the rows cut it alike.")
        ),
        "kind": text(t("Kind")),
        "first": text(t("First variant")),
        "first_by": text(t("Chosen by"), help=chosen_by),
        "second": text(t("Second variant")),
        "second_by": text(t("Chosen by"), help=chosen_by),
        "others": text(t("Further variants")),
    }


def _show_choices(
    run: AnalysedText, disagreements: Disagreements, disagreement: Disagreement
) -> None:
    """How often each row chose each variant, how sure it was, and what its training text did."""
    names, variants = disagreements.criteria, disagreement.variants
    lines = {spaced(v.reading): [v.counts.get(name) for name in names] for v in variants[:8]}
    usual = [
        next((v for v in variants if name in v.usual and name in v.grades), None) for name in names
    ]
    graded = {
        t("Its usual choice is"): [
            v and t(GRADE_LABELS[v.grades[n]]) for n, v in zip(names, usual, strict=True)
        ],
        t("Confidence"): [
            v and f"{v.confidence[n]:.1%}" for n, v in zip(names, usual, strict=True)
        ],
    }
    lexicon, example = run.analysis.words.lexicon, disagreement.example
    evidence = [
        lexicon.evidence([example], name).get(example) if name in lexicon.rows[:-1] else None
        for name in names
    ]
    counted = {
        t("Training text: one word"): [e.whole if e else None for e in evidence],
        t("Training text: cut"): [e.cut if e else None for e in evidence],
    }
    cells = [
        [title, *(f"{cell:,}" if isinstance(cell, int) else cell for cell in row)]
        for part in (lines, graded, counted)
        for title, row in part.items()
        if any(cell is not None for cell in row)
    ]
    st.dataframe(
        pd.DataFrame(cells, columns=[t("Times chosen"), *map(label, names)]),
        hide_index=True,
        placeholder="",
        width="content" if len(names) < 6 else "stretch",
        alt=t("How often each criterion chose each variant"),
    )
