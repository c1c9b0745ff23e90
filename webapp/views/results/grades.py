"""How often the words of each grade are wrong."""

from collections.abc import Mapping

import pandas as pd
import streamlit as st

from cijie.core.criteria import label
from cijie.trainer.evaluation.analysis import GradeErrors, grade_errors
from cijie.trainer.evaluation.findings import Findings
from cijie.trainer.evaluation.grades import ANY_SURE, OWN_ROWS, WORD_SETS, grouped_by_training
from cijie.webapp import address
from cijie.webapp.components.downloads import table_downloads
from cijie.webapp.components.headings import GRADE_LABELS
from cijie.webapp.i18n import mark, t, titles
from cijie.webapp.markdown import escape
from cijie.webapp.views.results.wording import choose_model, measured_on, note, say

_ALL, _DISPUTED = WORD_SETS
_WORD_SETS = {_DISPUTED: mark("Disputed words"), _ALL: mark("All words")}


def render(findings: Findings) -> None:
    with st.container(horizontal=True, gap="medium"):
        model = choose_model(findings, "grades")
        words = address.choose(
            st.segmented_control, t("Words"), titles(_WORD_SETS), "words", required=True
        )
    if not model:
        return
    results = findings.files[model].results("grades")
    names = {
        **{str(grade): title for grade, title in titles(GRADE_LABELS).items()},
        ANY_SURE: t("All sure grades"),
    }
    for number, (name, group) in enumerate(grouped_by_training(results).items()):
        errors = grade_errors(group, words)
        if name == OWN_ROWS:
            _say_headline(errors[ANY_SURE], model, words)
        else:
            st.subheader(escape(name), anchor=False)
            say(
                t(
                    "{model} never trained on {corpus}, so this is the row {row} against a gold "
                    "with a standard of its own. A difference of standard counts as wrong too.",
                    model=model,
                    corpus=name,
                    row=label(group[0]["row"]),
                )
            )
        _table(t("Grade"), {names[key]: found for key, found in errors.items()}, f"grades-{number}")
    with st.expander(t("The sure words of each corpus")):
        by_corpus = {name: grade_errors([one], words)[ANY_SURE] for name, one in results.items()}
        _table(t("Corpus"), by_corpus, "grades-by-corpus")
    note(
        t(
            "Each corpus's own row is scored on its test text. A word is disputed if any of the "
            "model's criteria lacks it. Ruled, attested and likely words count as sure. The grades "
            "were learned on the dev sets. Where a corpus's test text departs from its training "
            "text, sure words count as wrong too."
        ),
        measured_on(findings, model, "grades"),
    )


def _say_headline(sure: GradeErrors, model: str, words: str) -> None:
    if not sure.wrong:
        return
    say(
        t(
            "{words}: {model} grades {share:.1%} of them sure, and {wrong:.2%} of those are wrong.",
            words=t(_WORD_SETS[words]),
            model=model,
            share=sure.share,
            wrong=sure.wrong.value,
        )
    )


def _table(heading: str, lines: Mapping[str, GradeErrors], stem: str) -> None:
    shares = [t("Share"), t("Wrong"), t("95% from"), t("95% to")]
    table = pd.DataFrame(
        [
            (name, count, *(round(100 * number, 2) for number in (share, *wrong)))
            for name, (count, share, wrong) in lines.items()
            if wrong
        ],
        columns=[heading, t("Words"), *shares],
    )
    formats = dict.fromkeys(shares, "%.2f%%") | {t("Words"): "localized"}
    st.dataframe(
        table,
        column_config={
            name: st.column_config.NumberColumn(format=f) for name, f in formats.items()
        },
        hide_index=True,
        height="content",
        width=680,
        alt=t("How often the words of each grade are wrong"),
    )
    table_downloads(table, stem=stem, key=stem)
