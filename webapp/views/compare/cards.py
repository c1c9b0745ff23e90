"""What each criterion is: its maker, its text, its habits and its terms."""

from collections.abc import Sequence
from typing import NamedTuple

import streamlit as st

from cijie.core.criteria import BUILT_IN, UNC, label
from cijie.core.nesting.extremes import COARSEST, FINEST
from cijie.webapp.i18n import mark, t
from cijie.webapp.markdown import escape
from cijie.webapp.views.compare.guidelines import citation

_SIMPLIFIED, _TRADITIONAL = mark("simplified script"), mark("traditional script")
_SIGHAN = mark("Non-commercial research only (SIGHAN 2005).")
_RESEARCH = mark("Treat as non-commercial research only.")
_SHARE_ALIKE = mark("CC BY-SA 4.0: commercial use is allowed, with credit.")
_EXTREMES = {FINEST: mark("cut where any row cuts"), COARSEST: mark("cut where all rows cut")}


class Card(NamedTuple):
    maker: str
    genre: str
    script: str
    conventions: str  # examples, with a bar at each cut
    terms: str


CARDS = {
    "AS": Card(
        mark("Academia Sinica"),
        mark("balanced corpus"),
        _TRADITIONAL,
        "王建華 1998年|3月 一|個 不能 科學家",
        _SIGHAN,
    ),
    "CITYU": Card(
        mark("City University of Hong Kong"),
        mark("newspapers"),
        _TRADITIONAL,
        "王建華 1998|年|3月 第|一 不|能 科學家",
        _SIGHAN,
    ),
    "CNC": Card(
        mark("State Language Commission"),
        mark("balanced corpus"),
        _SIMPLIFIED,
        "王建华 1998|年|3|月 两|个 不能 科学家",
        _RESEARCH,
    ),
    "CTB6": Card(
        mark("Penn Chinese Treebank 6"),
        mark("newswire, magazines and broadcasts"),
        _SIMPLIFIED,
        "王建华 1998年|3月 一|个 不|能 学生们",
        mark("Licensed by the LDC (LDC2007T36). Treat as non-commercial research only."),
    ),
    "MSRA": Card(
        mark("Microsoft Research Asia"),
        mark("news"),
        _SIMPLIFIED,
        "王建华 1998年3月 一个 两个 不能",
        _SIGHAN,
    ),
    "PKU": Card(
        mark("Peking University"),
        mark("People's Daily"),
        _SIMPLIFIED,
        "王|建华 1998年|3月 一个 两|个 不|能",
        _SIGHAN,
    ),
    "SXU": Card(
        mark("Shanxi University"),
        mark("news"),
        _SIMPLIFIED,
        "王建华 1998|年|3|月 一|个 不|能 科学家",
        _RESEARCH,
    ),
    "UD": Card(
        mark("Universal Dependencies, Chinese-GSD"),
        mark("Wikipedia"),
        _SIMPLIFIED,
        "王|建华 1998|年|3|月 不能 科学|家 委员|会",
        mark("CC BY-NC-SA 4.0 in the early release used here."),
    ),
    "WTB": Card(
        mark("Wang, Kong, Mazaitis and Cohen, 2014"),
        mark("Weibo posts"),
        _SIMPLIFIED,
        "一|个 不|能 学生们",
        _RESEARCH,
    ),
    "ZX": Card(
        mark("Zhang, Zhang, Che and Liu, 2014"),
        mark("the web novel Zhuxian"),
        _SIMPLIFIED,
        "王建华 一|个 不|能 学生们",
        _RESEARCH,
    ),
    "CFL": Card(
        mark("UD Chinese-CFL"),
        mark("learners' essays"),
        _SIMPLIFIED,
        "一|个 不|能 我们 第一",
        _SHARE_ALIKE,
    ),
    "GSD": Card(
        mark("UD Chinese-GSDSimp"),
        mark("Wikipedia"),
        _SIMPLIFIED,
        "一|个 不能 科学|家 委员|会",
        _SHARE_ALIKE,
    ),
    "HK": Card(
        mark("UD Chinese-HK"),
        mark("Mandarin subtitles and council speech"),
        _TRADITIONAL,
        "一|個 不|能 我們 沒有",
        _SHARE_ALIKE,
    ),
    "HKCANCOR": Card(
        mark("Hong Kong Cantonese Corpus"),
        mark("spoken Cantonese"),
        _TRADITIONAL,
        "一|個 佢哋 唔係 有冇",
        mark("CC BY 4.0: commercial use is allowed, with credit."),
    ),
    "KYOTO": Card(
        mark("UD Classical Chinese, Kyoto"),
        mark("the Analects, Mencius and the Book of Rites"),
        _TRADITIONAL,
        "君子 孟子 不|能 不|可",
        _SHARE_ALIKE,
    ),
}


def gloss(criterion: str) -> str:
    """A few words for the grid's margin."""
    if criterion == UNC:
        return t("no criterion given")
    if criterion in _EXTREMES:
        return t(_EXTREMES[criterion])
    return t(CARDS[criterion].maker) if criterion in CARDS else ""


def summary(criterion: str) -> str:
    if criterion == UNC:
        return t("No criterion given: the model cuts as the corpora that the text resembles would.")
    if criterion not in CARDS:
        return t("A criterion learned from your own text.")
    card = CARDS[criterion]
    return " · ".join(map(t, (card.maker, card.genre, card.script)))


def about_added(row: str) -> str:
    return gloss(row) if row in _EXTREMES else t("A row that you added. It has no grades.")


def show_cards(criteria: Sequence[str]) -> None:
    st.caption(t("The examples show what each corpus typically does; a bar is a cut."))
    with st.grid(min_column_width=320, border=True, key="criterion_cards"):
        for criterion in criteria:
            with st.container(gap="xsmall"):
                st.subheader(escape(label(criterion)), anchor=False)
                st.markdown(summary(criterion))
                if card := CARDS.get(criterion):
                    st.markdown(" ".join(f"`{item}`" for item in card.conventions.split()))
                    if criterion in BUILT_IN:
                        st.caption(citation(criterion))
                    st.caption(t(card.terms))
                elif criterion == UNC:
                    st.caption(t("It is not an eleventh standard, and not the right answer."))
