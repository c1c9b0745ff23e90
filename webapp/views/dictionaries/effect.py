"""What a dictionary does to a pasted or stored text."""

from collections import Counter
from collections.abc import Callable, Hashable
from functools import partial
from typing import NamedTuple

import pandas as pd
import streamlit as st

from cijie.core.criteria import UNC, label
from cijie.core.engine import Engine
from cijie.core.formats.decoding import split_lines
from cijie.core.steering.effects import MOST_EXAMPLES, Effect
from cijie.webapp.address import choose, go, place
from cijie.webapp.components.downloads import table_downloads
from cijie.webapp.components.job_progress import watch_job
from cijie.webapp.components.model_choice import pick_model, show_estimate
from cijie.webapp.components.text_picker import text_picker
from cijie.webapp.dictionaries import KIND_LABELS
from cijie.webapp.i18n import t, titles
from cijie.webapp.state import active_model, workspace
from cijie.workbench import dictionaries, texts
from cijie.workbench.analyses import start_effect
from cijie.workbench.dictionaries import StoredDictionary

_AT_ONCE_SECONDS = 2
_MOST_ROWS = 2_000


class _TriedText(NamedTuple):
    identity: Hashable
    lines: Callable[[], list[str]]
    characters: int


def render(chosen: StoredDictionary | None) -> None:
    if not (chosen and chosen.size):
        st.info(t("Add or import some entries, then see here what they do to a text."))
        return
    source = _source()
    row = st.container(horizontal=True, vertical_alignment="bottom")
    model = active_model(pick_model(row))
    rows = {name: label(name) for name in model.criteria}
    criterion = choose(row.selectbox, t("Criterion"), rows, "criterion", UNC, width=140)
    asked = row.button(t("Preview"), type="primary")
    engine = Engine(model, dictionaries.in_memory(workspace(), [chosen.id]))
    # A reload empties the box, so the address stands for the pasted text.
    text = source.identity if source else place().get("pasted")
    key = ("dictionary effect", text, engine.version, criterion)
    if source and asked:
        go(pasted=text if isinstance(text, str) else None)
        start_effect(workspace(), key, source.lines(), engine, criterion).wait(_AT_ONCE_SECONDS)
    job = workspace().find_job(key)
    if job is None and source is None:
        st.caption(t("Choose a text, to compare its cuts with this dictionary and with none."))
    elif job is None and source and workspace().may():
        # The most that it can take: lines in which no entry occurs are passed over.
        show_estimate(engine, *source, criteria=criterion, passes=2)
    if job and (effect := watch_job(job, t("Comparing the cuts"))):
        _show(effect)


def _source() -> _TriedText | None:
    names = {"pasted": t("Pasted text"), "stored": t("Stored text")}
    radio = partial(st.radio, horizontal=True)
    if workspace().may() and choose(radio, t("Text to try"), names, "source") == "stored":
        stored = text_picker()
        if stored is None:
            return None
        lines = partial(texts.lines, workspace(), stored)
        return _TriedText(stored.identity, lines, stored.characters)
    pasted = st.text_area(
        t("Sentences, one a line"),
        key="effect_text",
        placeholder="这个方案的确实用。",
        persist_state="session",
    )
    if not pasted.strip():
        return None
    return _TriedText(str(hash(pasted)), partial(split_lines, pasted), len(pasted))


def _show(effect: Effect) -> None:
    with st.container(horizontal=True, gap="large"):
        changed = f"{effect.sentences_changed:,} / {effect.sentences:,}"
        st.metric(t("Hits"), f"{effect.hits:,}", width="content")
        st.metric(t("Sentences changed"), changed, width="content")
        broken = t("Words that the model alone makes, and that now have a cut inside.")
        st.metric(t("Words broken"), f"{effect.broken.total():,}", help=broken, width="content")
    if not effect.hits:
        st.info(t("No entry of this dictionary fires in this text, under this criterion."))
        return
    st.subheader(t("By entry"), anchor=False)
    by_entry = _by_entry(effect)
    st.dataframe(by_entry.head(_MOST_ROWS), hide_index=True)
    if len(by_entry) > _MOST_ROWS:
        st.caption(t("The first {count:,} are shown. The file has all.", count=_MOST_ROWS))
    table_downloads(by_entry, stem="dictionary-effect", key="effect_by_entry")
    if effect.examples:
        st.subheader(t("Changes"), anchor=False)
        header = [t("Line"), t("Left"), t("Without"), t("With"), t("Right")]
        rows = [
            (line, left, " / ".join(before), " / ".join(after), right)
            for line, left, before, after, right in effect.examples
        ]
        layout = {
            t("Line"): st.column_config.Column(width=50, pinned=True),
            t("Left"): st.column_config.TextColumn(alignment="right"),
        }
        st.dataframe(pd.DataFrame(rows, columns=header), hide_index=True, column_config=layout)
        if len(rows) == MOST_EXAMPLES:
            st.caption(t("The first {count:,} changes are shown.", count=MOST_EXAMPLES))


def _by_entry(effect: Effect) -> pd.DataFrame:
    kinds = titles(KIND_LABELS)
    header = [t("Entry"), t("Kind"), t("Hits"), t("Took"), t("Changed"), t("Words broken")]
    rows = [
        (entry.text, kinds[entry.kind], tally.hits, tally.held, tally.changed, _list(tally.broken))
        for entry, tally in effect.ranked()
    ]
    return pd.DataFrame(rows, columns=header)


def _list(words: Counter[str]) -> str:
    return "、".join(word if n == 1 else f"{word} ×{n}" for word, n in words.most_common(20))
