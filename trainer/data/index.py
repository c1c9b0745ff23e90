"""Corpora's training text as arrays on disk, made once and then searched without being read."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

import numpy as np

from cijie.core.criteria import resolve
from cijie.core.errors import CijieError
from cijie.core.evidence.cut_text import CutText
from cijie.core.storage import cache_folder, data_folder, replacing
from cijie.core.text.folding import FOLDING_VERSION
from cijie.trainer.data.corpora import Corpus, find_corpora

_INDEX_VERSION = 1


def installed_folder() -> Path:
    """Where the app keeps corpora, and where searches look for them."""
    return Path(os.environ.get("CIJIE_CORPORA") or data_folder() / "corpora")


def installed_corpora() -> list[Corpus]:
    places = sorted(installed_folder().glob("[!.]*"))
    return [corpus for corpus in map(Corpus, places) if corpus.has("train")]


def chosen_corpora(folder: Path | None, names: Sequence[str]) -> list[Corpus]:
    """Those with training text in a folder, or else among the installed ones."""
    corpora = find_corpora(folder) if folder else installed_corpora()
    if not (usable := [corpus for corpus in corpora if corpus.has("train")]):
        raise CijieError(
            "{folder} has no corpus with a train.txt. Install the corpora, or name their folder "
            "(--corpus).",
            folder=folder or installed_folder(),
        )
    wanted = resolve(names, [corpus.name for corpus in usable])
    return [corpus for corpus in usable if corpus.name in wanted]


def indexed_text(corpus: Corpus) -> CutText:
    """It is made anew when the file has changed, or when the index cannot be read."""
    source = corpus.require("train").resolve()
    folder = cache_folder() / "index" / hashlib.sha256(os.fsencode(source)).hexdigest()[:16]
    state = source.stat()
    stamp = f"{_INDEX_VERSION}-{FOLDING_VERSION}-{state.st_size}-{state.st_mtime_ns}"
    files = {array.name: f"{array.name}-{stamp}.npy" for array in fields(CutText)}
    with suppress(OSError, ValueError, EOFError):
        return CutText(*(np.asarray(np.load(folder / f, mmap_mode="r")) for f in files.values()))
    text = CutText.of_spaced_lines(corpus.text("train"))
    with suppress(OSError), replacing(folder) as draft:  # without an index, a search is only slower
        draft.mkdir()
        for name, file in files.items():
            np.save(draft / file, getattr(text, name))
    return text
