"""The counts of the text under each criterion, and its word-frequency lists."""

import streamlit as st

from cijie.core.comparison.concordance import word_occurrences
from cijie.core.comparison.tables import (
    CONFIDENCE_PREFIX,
    COUNT_PREFIX,
    GRADE_PREFIX,
    statistics_table,
    words_table,
)
from cijie.core.criteria import UNC, label
from cijie.webapp.address import choose, switch
from cijie.webapp.components.headings import GRADE_LABELS
from cijie.webapp.i18n import t, titles
from cijie.webapp.markdown import escape
from cijie.webapp.views.corpus import concordance
from cijie.webapp.views.corpus.listing import MOST_SHOWN, choose_line, downloads, search_box
from cijie.workbench.analyses import AnalysedText


def render(run: AnalysedText) -> None:
    punctuation = switch(t("Count punctuation and symbols"), "punctuation")
    table = statistics_table(run.analysis.words, punctuation=punctuation)
    number = st.column_config.NumberColumn
    percentages = ["hapax_share", "oov_rate", "oov_rate_all"]
    st.dataframe(
        table.assign(
            criterion=table["criterion"].map(label),
            **{name: table[name].astype(float) * 100 for name in percentages},
        ),
        column_config={
            "criterion": t("Criterion"),
            "tokens": number(t("Tokens"), format="localized"),
            "types": number(t("Types"), format="localized"),
            "mean_length": number(t("Mean word length"), format="%.3f"),
            "hapax_share": number(t("Hapax share"), format="%.1f%%"),
            "oov_rate": number(t("OOV, own corpus"), format="%.1f%%"),
            "oov_rate_all": number(t("OOV, all corpora"), format="%.1f%%"),
        },
        hide_index=True,
        height="content",
        placeholder="–",
        alt=t("Tokens, types and other counts under each criterion"),
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            t(
                "Hapax share: types that occur once. OOV: tokens that are no word of the training "
                "text. A small training corpus raises its own OOV rate, so compare rows on the "
                "last column."
            )
        )
        downloads(table, "statistics")
    _frequency_list(run, punctuation)


def _frequency_list(run: AnalysedText, punctuation: bool) -> None:
    words = run.analysis.words
    st.subheader(t("Word frequencies"), anchor=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        rows = {name: label(name) for name in words.criteria}
        criterion = choose(st.selectbox, t("The words of"), rows, "words", UNC, width=160)
        search = search_box("corpus_word_search")
    numbers = words.ranked(criterion, punctuation=punctuation, search=search)
    if not len(numbers):
        st.info(t("No word fits the search."))
        return
    table = words_table(words, numbers[:MOST_SHOWN])
    number = st.column_config.NumberColumn
    counts = {
        COUNT_PREFIX + name: number(label(name), format="localized") for name in words.criteria
    }
    own, grade = COUNT_PREFIX + criterion, GRADE_PREFIX + criterion
    columns: dict[str, object] = {"word": t("Word"), own: counts.pop(own)}
    if grade in table:
        table[grade] = table[grade].map(titles(GRADE_LABELS))
        columns[grade] = t("Grade")
        columns[CONFIDENCE_PREFIX + criterion] = number(t("Confidence"), format="percent")
    columns |= counts
    content = (run.id, criterion, search, punctuation)
    line = choose_line(
        table[list(columns)],
        columns,
        total=len(numbers),
        whole=lambda: words_table(words, numbers),
        stem=f"words-{criterion}",
        content=content,
        description=t("Words and their frequency under each criterion"),
    )
    word = words.words[numbers[line]]
    st.subheader(escape(word), anchor=False)
    spans = word_occurrences(run.corpus, word, criterion)
    concordance.render(run, spans, words.criteria, content=(content, line))
