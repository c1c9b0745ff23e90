"""What the corpora themselves do: searches, and the atlas of constructions."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from cijie.api.arguments import StrPath, one_text, paths, strings
from cijie.core.criteria import ALL, resolve
from cijie.core.errors import CijieError
from cijie.core.evidence.atlas import shipped_atlas
from cijie.core.evidence.atlas_tables import atlas_table
from cijie.core.evidence.search import Answer, parse_query, search_gold
from cijie.core.formats.reading import read_file
from cijie.core.formats.records import Record
from cijie.trainer.data.index import chosen_corpora, installed_corpora
from cijie.trainer.searching import search_corpora, with_built_in

if TYPE_CHECKING:
    import pandas as pd


def evidence(
    query: str,
    corpus: StrPath | None = None,
    *,
    criteria: str | Iterable[str] = ALL,
    gold: StrPath | Iterable[StrPath] = (),
    projects: str | Iterable[str] = (),
    lines: int = 0,
) -> Answer:
    """How each corpus's training text cuts a string or a pattern.

    Args:
        corpus: a folder of corpora. By default the installed ones answer, or the shipped counts.
        gold: segmented files to search too.
        projects: annotation projects whose gold to search too.
        lines: how many concordance lines to give for each reading.
    """
    if lines < 0:
        raise CijieError("The number of lines cannot be negative.")
    parsed, asked = parse_query(one_text(query)), strings(criteria)
    if corpus is None:
        corpora = installed_corpora()
        names = resolve(asked, with_built_in(corpora))
    else:
        corpora = chosen_corpora(Path(corpus), asked)
        names = tuple(one.name for one in corpora)
    found = dict(search_corpora(parsed, names, corpora, lines).criteria)
    own = [(str(path), read_file(path, words=True).records) for path in paths(gold)]
    for name, records in own + [(name, _project_gold(name)) for name in strings(projects)]:
        found[f"{name} (gold)" if name in found else name] = search_gold(parsed, records, lines)
    return Answer(parsed, found)


def atlas(
    constructions: str | Iterable[str] = (), criteria: str | Iterable[str] = ALL
) -> "pd.DataFrame":
    """The shipped atlas, with a row for each reading of each construction in each corpus."""
    import pandas as pd

    header, rows = atlas_table(shipped_atlas().narrowed(strings(constructions), criteria))
    return pd.DataFrame(rows, columns=header)


def _project_gold(name: str) -> Sequence[Record]:
    from cijie.workbench import gold, projects
    from cijie.workbench.workspace import open_workspace

    with open_workspace() as workspace:
        known = {project.name: project for project in projects.listed(workspace)}
        if name not in known:
            raise CijieError(
                "There is no project {name!r}. The Annotate page lists them.", name=name
            )
        return gold.adjudicated(workspace, known[name], None).records(name)
