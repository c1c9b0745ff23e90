"""The corpora that are installed on this machine: getting them, and searching them."""

import os
from functools import partial

from cijie.core.errors import CijieError
from cijie.core.evidence.search import Answer, Query
from cijie.core.progress import Progress
from cijie.trainer.data.corpora import Corpus
from cijie.trainer.data.index import indexed_text, installed_corpora, installed_folder
from cijie.trainer.searching import search_corpora, with_built_in
from cijie.trainer.sources.catalogue import Source
from cijie.trainer.sources.conversion import convert, open_files
from cijie.trainer.sources.download import fetch_source
from cijie.workbench.jobs import Job
from cijie.workbench.workspace import Permission, Workspace


def installed(workspace: Workspace) -> list[str]:
    workspace.require()
    return [corpus.name for corpus in installed_corpora()]


def search(workspace: Workspace, query: Query, lines: int = 0) -> Answer:
    """The corpora's terms keep their text from a guest, so the shipped counts answer her."""
    workspace.require(Permission.ENTRIES)
    corpora = installed_corpora() if workspace.may() else []
    return search_corpora(query, with_built_in(corpora), corpora, lines)


def start_installing(workspace: Workspace, source: Source, accepts_terms: bool) -> Job[list[str]]:
    """Corpora that are here already are kept."""
    workspace.require(Permission.ADMINISTER)
    if not accepts_terms:
        raise CijieError("Nothing was downloaded. Accept the terms first.")
    return workspace.start_job(("corpora", source.name), partial(_install, source))


def find_installing(workspace: Workspace, source: Source) -> Job[list[str]] | None:
    workspace.require(Permission.ADMINISTER)
    return workspace.find_job(("corpora", source.name))


def _install(source: Source, _: Workspace, progress: Progress) -> list[str]:
    """The download counts as the first half."""
    missing = [
        one for one in source.corpora if not Corpus(installed_folder() / one.name).has("train")
    ]
    if missing:
        mirror = os.environ.get("CIJIE_MIRROR")
        archive = fetch_source(source, mirror, lambda done, total: progress(done, 2 * total))
        with open_files(archive) as files:
            for done, original in enumerate(missing):
                progress(len(missing) + done, 2 * len(missing))
                convert(original, files, corpus := Corpus(installed_folder() / original.name))
                indexed_text(corpus)
    return [original.name for original in missing]
