"""The search box: how each corpus, and her own gold, cuts a string or a pattern."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from html import escape
from math import ceil

import pandas as pd
import streamlit as st

from cijie.core.evidence.atlas import OTHER
from cijie.core.evidence.atlas_tables import Table, answer_notes, answer_table, lines_table
from cijie.core.evidence.constructions import shipped_inventory
from cijie.core.evidence.patterns import LONGEST_PATTERN
from cijie.core.evidence.search import Answer, CorpusLine, parse_query, search_gold
from cijie.core.formats.records import Record
from cijie.webapp import markdown
from cijie.webapp.address import choose, go, holding, place
from cijie.webapp.components.downloads import table_downloads
from cijie.webapp.i18n import language, mark, t, translator
from cijie.webapp.state import roles_in, workspace
from cijie.webapp.views.atlas.table import headings, readings_cell, show_table
from cijie.workbench import corpora, gold, projects, texts
from cijie.workbench.projects import Annotator, Project
from cijie.workbench.workspace import Workspace

_LINES_A_READING, _LINES_A_PAGE = 50, 10
_EXAMPLES = {
    "两个": mark("a string, in either script"),
    "?们": mark("any one character"),
    "{number}{classifier}": mark("a number and a classifier"),
    "AABB": mark("repeated characters"),
    "不(能|会|敢)": mark("one of several"),
    "{surname}+??": mark("only the joint at + is read"),
}

_GoldReader = Callable[[], Sequence[Record]]


def render() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        source = st.text_input(
            t("A string or a pattern"),
            key=holding("atlas_query", place().get("q", "")),
            on_change=lambda: go(q=st.session_state["atlas_query"][:LONGEST_PATTERN] or None),
        )
        own = _choose_gold() if workspace().may() else None
    with st.expander(t("How to write a pattern"), expanded=not source.strip()):
        _show_examples()
    if not source.strip():
        return
    query = parse_query(source)
    with st.spinner(t("Searching")):
        found = dict(corpora.search(workspace(), query, _LINES_A_READING).criteria)
        if own:
            found = {t("Your gold"): search_gold(query, own(), _LINES_A_READING)} | found
    answer = Answer(query, found)
    # Above the figures, since it may say that they are rough.
    st.caption(markdown.escape(" ".join(answer_notes(answer, translator()))))
    head = headings(t("Corpus"))
    head += headings(t("one word"), t("in a longer word"), t("cut"), style="number")
    show_table(
        "findings", head + headings(t("Readings, with their commonest strings")), _rows(answer)
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        for one in query.related:
            st.button(
                markdown.escape(t("In the atlas: {title}", title=one.title(language()))),
                key=f"related-{one.name}",
                on_click=partial(go, section="constructions", construction=one.name),
            )
        st.space("stretch")
        _downloads(partial(answer_table, answer), "cijie-evidence")
    _show_lines(answer)


def _choose_gold() -> _GoldReader | None:
    golds = {key: (name, read) for key, name, read in _golds(workspace())}
    if not golds:
        return None
    names = {"": t("None")} | {key: name for key, (name, _) in golds.items()}
    chosen = choose(st.selectbox, t("Search your gold too"), names, "gold", width=260)
    return golds[chosen][1] if chosen else None


def _golds(here: Workspace) -> Iterator[tuple[str, str, _GoldReader]]:
    """The key for the URL, the name and the reader of each that she may read."""

    def of_project(project: Project, annotator: Annotator | None) -> list[Record]:
        found = gold.own(here, annotator) if annotator else gold.adjudicated(here, project, None)
        return found.records(project.name)

    for project in projects.listed(here):
        yield (key := f"project-{project.id}"), project.name, partial(of_project, project, None)
        if len(project.annotators) > 1:
            for one in filter(roles_in(project).may_read, project.annotators):
                name = f"{project.name} · {one.name}"
                yield f"{key}-{one.id}", name, partial(of_project, project, one)
    for text in texts.listed(here):
        if text.is_segmented:
            name = here.person.label(text.name, text.ownership)
            yield f"text-{text.id}", name, partial(texts.records, here, text)


def _show_examples() -> None:
    with st.grid(min_column_width=300):
        for pattern, meaning in _EXAMPLES.items():
            label = f"**{markdown.escape(pattern)}** · {markdown.escape(t(meaning))}"
            st.button(label, type="tertiary", on_click=partial(go, q=pattern))
    lists = ", ".join(f"{{{name}}}" for name in shipped_inventory().classes)
    st.caption(markdown.escape(t("Lists: {names}", names=lists)))


def _rows(answer: Answer) -> Iterator[str]:
    for name, found in answer.criteria.items():
        counts = "".join(
            f'<td class="number">{"?" if count is None else f"{count:,}"}</td>'
            for count in (found.whole, found.inside, found.cut)
        )
        readings = readings_cell(name, found.readings, found.strings)
        yield f'<tr><th scope="row">{escape(name)}</th>{counts}{readings}</tr>'


def _show_lines(answer: Answer) -> None:
    names = {name: name for name, found in answer.criteria.items() if found.lines}
    if not names:
        return
    st.subheader(t("In context"), anchor=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        found = answer.criteria[name := choose(st.selectbox, t("Corpus"), names, "in", width=180)]
        readings = {key: t("other") if key == OTHER else key for key in found.readings}
        reading = choose(st.selectbox, t("Reading"), readings, "reading", width=260)
        st.space("stretch")
        _downloads(partial(lines_table, answer), "cijie-concordance")
    lines = [line for line in found.lines if line.reading == reading]
    table, page = st.container(), 1
    if (pages := ceil(len(lines) / _LINES_A_PAGE)) > 1:
        page = st.pagination(pages, key=f"lines-{hash((answer.query.source, name, reading))}")
    with table:
        shown = lines[(page - 1) * _LINES_A_PAGE : page * _LINES_A_PAGE]
        show_table("lines", headings(t("Line"), "", "", ""), map(_line, shown))
    if len(lines) < found.readings[reading]:
        st.caption(
            t(
                "{shown} of {total:,} lines, taken evenly from the whole text.",
                shown=len(lines),
                total=found.readings[reading],
            )
        )


def _line(line: CorpusLine) -> str:
    cells = (
        f'<td class="{side}" lang="zh"><bdi>{escape(text)}</bdi></td>'
        for side, text in (("left", line.left), ("match", line.match), ("right", line.right))
    )
    return f"<tr><td><small>{line.number}</small></td>{''.join(cells)}</tr>"


def _downloads(table: Callable[[], Table], stem: str) -> None:
    def frame() -> pd.DataFrame:
        header, rows = table()
        return pd.DataFrame(rows, columns=header, dtype=object)

    with st.container(width="content"):
        table_downloads(frame, stem=stem, key=stem)
