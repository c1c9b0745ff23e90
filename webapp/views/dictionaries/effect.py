"""What a dictionary does to a pasted or stored text."""

from collections import Counter
from collections.abc import Callable, Hashable
from functools import partial
from typing import NamedTuple

import pandas as pd
import streamlit as st

from cijie.core.criteria import UNC, label
from cijie.core.engine import Engine
from cijie.core.errors import CijieError
from cijie.core.formats.decoding import split_lines
from cijie.core.steering.effects import MOST_EXAMPLES, Effect, measure_effect
from cijie.db.dictionaries.catalogue import StoredDictionary
from cijie.db.texts import TextStore
from cijie.webapp import jobs
from cijie.webapp.access import has_access
from cijie.webapp.components.downloads import table_downloads
from cijie.webapp.components.model_choice import pick_model, show_estimate
from cijie.webapp.components.text_picker import text_picker
from cijie.webapp.dictionaries import KIND_LABELS, in_memory
from cijie.webapp.i18n import t
from cijie.webapp.state import active_model, database

DEMO_CHARACTERS = 2_000

_AT_ONCE_SECONDS = 2
_MOST_ROWS = 2_000
_RESULT = "dictionary_effect"


class _Source(NamedTuple):
    identity: Hashable
    lines: Callable[[], list[str]]
    characters: int


def render(chosen: StoredDictionary | None) -> None:
    if not (chosen and chosen.size):
        st.info(t("Add or import some entries, then see here what they do to a text."))
        return
    source = _source()
    row = st.container(horizontal=True, vertical_alignment="bottom")
    model = active_model(pick_model(row, "effect_model"))
    criterion = row.selectbox(
        t("Criterion"),
        model.criteria,
        index=model.criteria.index(UNC),
        format_func=label,
        key="effect_criterion",
        width=140,
    )
    asked = row.button(t("Preview"), type="primary")
    if source is None:
        st.caption(t("Choose a text, to compare its cuts with this dictionary and with none."))
        return
    text, lines, characters = source
    engine = Engine(model, in_memory(chosen.id))
    versions = tuple(dictionary.version for dictionary in engine.dictionaries)
    key = ("dictionary effect", text, model.manifest.checksum, criterion, versions)
    if not has_access():
        if asked:
            with st.spinner(t("Comparing the cuts"), show_time=True):
                st.session_state[_RESULT] = {key: measure_effect(engine, lines(), criterion)}
        effect = st.session_state.get(_RESULT, {}).get(key)
    else:
        if asked:
            work = partial(measure_effect, engine, lines(), criterion)
            jobs.start(key, work, lambda effect: 500 * len(effect.entries)).wait(_AT_ONCE_SECONDS)
        job = jobs.find(key)
        if job is None:
            # The most that it can take: lines in which no entry occurs are passed over.
            show_estimate(engine, text, lines, characters, criteria=criterion, passes=2)
        effect = job and jobs.watch(job, t("Comparing the cuts"))
    if effect:
        _show(effect)


def _source() -> _Source | None:
    names = {"pasted": t("Pasted text"), "stored": t("Stored text")}
    is_stored = (
        has_access()
        and st.radio(
            t("Text to try"),
            names,
            format_func=names.__getitem__,
            horizontal=True,
            key="effect_source",
        )
        == "stored"
    )
    if is_stored:
        stored = text_picker("effect_stored_text")
        if stored is None:
            return None
        lines = partial(TextStore(database()).lines, stored.id)
        return _Source(stored.identity, lines, stored.characters)
    pasted = st.text_area(
        t("Sentences, one a line"),
        key="effect_text",
        placeholder="这个方案的确实用。",
        persist_state="session",
    )
    if len(pasted) > DEMO_CHARACTERS and not has_access():
        raise CijieError("The demo previews up to {limit:,} characters.", limit=DEMO_CHARACTERS)
    if not pasted.strip():
        return None
    return _Source(hash(pasted), partial(split_lines, pasted), len(pasted))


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
    kinds = {kind: t(name) for kind, name in KIND_LABELS.items()}
    header = [t("Entry"), t("Kind"), t("Hits"), t("Took"), t("Changed"), t("Words broken")]
    rows = [
        (entry.text, kinds[entry.kind], tally.hits, tally.held, tally.changed, _list(tally.broken))
        for entry, tally in effect.ranked()
    ]
    return pd.DataFrame(rows, columns=header)


def _list(words: Counter[str]) -> str:
    return "、".join(word if n == 1 else f"{word} ×{n}" for word, n in words.most_common(20))
