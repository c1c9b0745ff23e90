"""Cijie as a spaCy tokenizer. spaCy finds it by the entry point `cijie.Tokenizer.v1`."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from cijie.api.arguments import StrPath, checked_texts, one_text
from cijie.api.segmenter import Segmenter
from cijie.core.criteria import UNC, resolve
from cijie.core.dictionary.entry import Entry, Kind
from cijie.core.dictionary.index import Dictionary
from cijie.core.engine import Engine
from cijie.core.errors import CijieError
from cijie.core.models.loading import load_model
from cijie.core.text.segmentation import Segmentation
from cijie.own_criteria import with_own_criteria

_VERSION = 1


class Tokenizer:
    """A saved pipeline holds the dictionaries' entries, so it needs their files no longer."""

    def __init__(self, vocab: Vocab, model: str, criterion: str, **dictionaries: Any) -> None:
        self.vocab = vocab
        self._model, self._criterion, self._asked = model, criterion, dictionaries

    def __call__(self, text: str) -> Doc:
        return next(self.pipe([one_text(text)]))

    def pipe(self, texts: Iterable[str], batch_size: int | None = None) -> Iterator[Doc]:
        """Much faster than a call for each text. The engine chooses its own batches."""
        name, *others = resolve(self._criterion, self._engine.model.criteria)
        if others:
            raise CijieError("A tokenizer takes one criterion.")
        results = self._engine.stream(checked_texts(texts), name)
        return (_doc(self.vocab, rows[name]) for rows in results)

    def to_bytes(self, **_: object) -> bytes:
        dictionaries = [
            {"name": one.name, "entries": [[e.text, e.kind, sorted(e.criteria)] for e in one]}
            for one in self._engine.dictionaries
        ]
        saved = {"model": self._model, "criterion": self._criterion, "dictionaries": dictionaries}
        return json.dumps({"version": _VERSION} | saved, ensure_ascii=False).encode()

    def from_bytes(self, data: bytes, **_: object) -> Self:
        saved = json.loads(data)
        if saved["version"] > _VERSION:
            raise CijieError(
                "{file} was written by a newer Cijie. Upgrade to read it.", file="The tokenizer"
            )
        self._model, self._criterion = saved["model"], saved["criterion"]
        self._engine = self._engine_with(
            [
                Dictionary(
                    (Entry(t, Kind(k), frozenset(c)) for t, k, c in one["entries"]), one["name"]
                )
                for one in saved["dictionaries"]
            ]
        )
        return self

    def to_disk(self, path: StrPath, **_: object) -> None:
        Path(path).write_bytes(self.to_bytes())

    def from_disk(self, path: StrPath, **_: object) -> Self:
        return self.from_bytes(Path(path).read_bytes())

    @cached_property
    def _engine(self) -> Engine:
        """Made late: `spacy.load` builds a tokenizer from its settings before it restores it."""
        return self._engine_with(Segmenter(self._model, **self._asked).engine.dictionaries)

    def _engine_with(self, dictionaries: Iterable[Dictionary]) -> Engine:
        model = with_own_criteria(load_model(self._model), [self._criterion])
        return Engine(model, list(dictionaries))


def create_tokenizer(
    criterion: str = UNC,
    model: str = "lstm",
    suggest: list[str] | None = None,
    force: list[str] | None = None,
    suggest_files: list[str] | None = None,
    force_files: list[str] | None = None,
    stored: list[str] | None = None,
    encoding: str | None = None,
) -> Callable[[Language], Tokenizer]:
    """The settings are those of `Segmenter`, and the criterion."""

    def create(nlp: Language) -> Tokenizer:
        return Tokenizer(
            nlp.vocab,
            model,
            criterion,
            suggest=suggest or (),
            force=force or (),
            suggest_files=suggest_files or (),
            force_files=force_files or (),
            stored=stored or (),
            encoding=encoding,
        )

    return create


def _doc(vocab: Vocab, row: Segmentation) -> Doc:
    """As in spaCy's own: a word owns one space after it, and other whitespace is a token."""
    text, done = row.text, 0
    tokens: list[str] = []
    spaces: list[bool] = []
    for start, end in (*row.spans, (len(text), len(text))):
        if start > done:
            tokens.append(text[done:start])
            spaces.append(False)
        if end > start:
            tokens.append(text[start:end])
            spaces.append(text[end : end + 1] == " ")
            done = end + spaces[-1]
    return Doc(vocab, words=tokens, spaces=spaces)
