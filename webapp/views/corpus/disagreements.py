"""The table of disagreements, and the evidence for the chosen one."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from cijie.core.comparison.disagreements import Disagreement, Disagreements, Overlap, Variant
from cijie.core.comparison.tables import disagreements_table
from cijie.core.criteria import label
from cijie.webapp.address import choose, choose_criteria, switch
from cijie.webapp.components.headings import OVERLAP_LABELS
from cijie.webapp.i18n import t, titles
from cijie.webapp.markdown import escape
from cijie.webapp.state import active_model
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
    if len(criteria) == 1:
        st.info(t("Choose a second criterion to compare it with."))
        return
    disagreements = run.analysis.disagreements(criteria, group_numbers=group_numbers)
    numbers = disagreements.select(search, Overlap(kind) if kind else None)
    if not len(numbers):
        st.info(
            t("No disagreement fits the search and the kind.")
            if len(disagreements)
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
    shown = [disagreements[number] for number in numbers[:MOST_SHOWN].tolist()]
    content = (run.id, search, tuple(criteria), kind, group_numbers)
    line = choose_line(
        _overview(shown),
        _columns(),
        total=len(numbers),
        whole=lambda: disagreements_table(disagreements, numbers),
        stem="disagreements",
        content=content,
        description=t("Disagreements, the most frequent first"),
    )
    st.subheader(escape(shown[line].string), anchor=False)
    _show_choices(run, disagreements, shown[line], int(numbers[line]))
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
    if variant.usual:
        return " ".join(map(label, variant.usual))
    return f"({' '.join(map(label, variant.counts))})"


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
    run: AnalysedText, disagreements: Disagreements, disagreement: Disagreement, number: int
) -> None:
    """How often each row chose each variant, above what its training text did."""
    names = disagreements.criteria
    lines = [
        [spaced(v.reading), *(v.counts.get(name) for name in names)]
        for v in disagreement.variants[:8]
    ]
    lexicon = active_model(run.provenance.model).lexicon
    example = run.analysis.corpus.text[slice(*disagreements.spans(number)[0])]
    evidence = [
        lexicon.evidence([example], name).get(example) if name in lexicon.rows[:-1] else None
        for name in names
    ]
    if any(evidence):
        lines.append([t("Training text: one word"), *(e.whole if e else None for e in evidence)])
        lines.append([t("Training text: cut"), *(e.cut if e else None for e in evidence)])
    st.dataframe(
        pd.DataFrame(lines, columns=[t("Times chosen"), *map(label, names)]),
        hide_index=True,
        placeholder="",
        width="content" if len(names) < 6 else "stretch",
        alt=t("How often each criterion chose each variant"),
    )
