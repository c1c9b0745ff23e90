"""A segmented file written again, in its own format or another, with its ids and tags."""

import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import IO, Self

from cijie.core.errors import CijieError, CijieWarning, warn
from cijie.core.formats import recutting, segmented, writing
from cijie.core.formats.decoding import Lines, with_lines
from cijie.core.formats.destinations import Destination, open_destination
from cijie.core.formats.limits import within_limits
from cijie.core.formats.line_writers import Results
from cijie.core.formats.paths import read_whole
from cijie.core.formats.provenance import Provenance
from cijie.core.formats.reading import DETECT, Reader
from cijie.core.formats.records import WORDS_COLUMN, Document, Format, Output, ReadOptions
from cijie.core.formats.tags import as_columns, carried_over
from cijie.core.text.segmentation import Segmentation

_Recut = Callable[[list[str], Segmentation, Segmentation], list[str]]

_NO_MODEL = Provenance("")
_OUTPUTS = {
    Format.SIGHAN: Output.TEXT,
    **{Format[output.name]: output for output in Output if output.name in Format.__members__},
}
_NOT_EDITABLE = (Format.XLSX, Format.DOCX, Format.SRT)
_CONLLS = (Output.CONLL, Output.CONLLU, Output.CONLLU_HEADS)
_WITH_ALL_TAGS = (*_CONLLS, Output.JSONL)
_WITH_NO_TAGS = (Output.TEXT, Output.ANTCONC)
_TAGGED = (Output.SLASH_TAGS, Output.UNDERSCORE_TAGS)
_WITH_NO_COLUMNS = (*_WITH_NO_TAGS, *_TAGGED, Output.BMES, Output.CONLL)


@dataclass(frozen=True)
class SegmentedFile:
    document: Document
    data: bytes
    options: ReadOptions
    criteria: Sequence[str]  # those that the file names its words after

    @classmethod
    def read(cls, name: str, data: bytes, options: ReadOptions = DETECT) -> Self:
        options = replace(options, keeps_tags=True, sentences=False)
        reader = Reader(name, within_limits(name, data), options, words=True)
        return cls(reader.document(), data, options, reader.criteria)

    @classmethod
    def open(cls, path: Path, options: ReadOptions = DETECT) -> Self:
        """As `read`, with the notices as warnings."""
        file = cls.read(*read_whole(path), options)
        warn(file.document.notices)
        return file

    @property
    def sentences(self) -> list[Segmentation]:
        """One for each of the document's records."""
        return [record.segmentation for record in self.document.records if record.segmentation]

    @property
    def output(self) -> Output:
        """The output that is most like the file's own format."""
        format = self.document.format
        return _OUTPUTS.get(format, Output.CSV if format is Format.TSV else Output.TEXT)

    def write(
        self,
        file: IO[bytes],
        sentences: Sequence[Segmentation] | None = None,
        output: Output | None = None,
        made_by: Provenance = _NO_MODEL,
    ) -> list[CijieWarning]:
        """Write it as UTF-8, with `sentences` in place of its own, and return the notices.

        In its own format, only the words that are cut anew change.
        """
        if self.is_editable and output in (None, _OUTPUTS.get(self.document.format)):
            file.writelines(f"{line}\n".encode() for line in self._lines(sentences))
            return []
        output = output or self.output
        return self._losses(output) + writing.write(
            output, self._results(sentences, output), made_by, file
        )

    def edited(self, sentences: Sequence[Segmentation]) -> bytes | None:
        """Its own bytes with these cuts, in its own encoding. None if it must be written afresh."""
        if self.keeps_format and list(sentences) == self.sentences:
            return self.data
        if self.is_editable and (encoding := self.document.encoding):
            return with_lines(self.data, encoding, list(self._lines(sentences)))
        return None

    def save(self, target: Destination, output: Output | None = None) -> list[CijieWarning]:
        """As `write`, to a target that has passed `check_output`."""
        if output is Output.ANTCONC:  # which may be a folder
            writing.save(output, self._results(None, output), _NO_MODEL, target)
            return self._losses(output)
        with open_destination(target) as file:
            return self.write(file, None, output)

    @property
    def is_editable(self) -> bool:
        """Cijie's own exports name the criterion of their words, and so are written afresh."""
        return self.document.format not in _NOT_EDITABLE and not self.criteria

    @property
    def keeps_format(self) -> bool:
        """Whether it comes back as the same kind of file. Word and subtitles become plain text."""
        return self.is_editable or self.document.format in _OUTPUTS

    def _lines(self, sentences: Sequence[Segmentation] | None) -> Iterator[str]:
        lines = list(Lines(io.BytesIO(self.data), self.document.name, self.options.encoding))
        recut, own = self._recut(lines), self.sentences
        starts = [record.line - 1 for record in self.document.records]
        yield from lines[: starts[0]]
        places = pairwise([*starts, len(lines)])
        for (start, end), old, new in zip(places, own, sentences or own, strict=True):
            yield from lines[start:end] if new == old else recut(lines[start:end], old, new)

    def _recut(self, lines: Sequence[str]) -> _Recut:
        match self.document.format:
            case Format.SLASH_TAGS:
                return partial(recutting.recut_tagged, mark="/")
            case Format.UNDERSCORE_TAGS:
                return partial(recutting.recut_tagged, mark="_")
            case Format.BMES:
                return partial(recutting.recut_bmes, letters=segmented.bmes_letters(lines))
            case Format.CONLL | Format.CONLLU:
                return recutting.recut_conll
            case Format.JSONL:
                return recutting.recut_json
        return recutting.recut_spaced

    def _results(self, sentences: Sequence[Segmentation] | None, output: Output) -> Results:
        source = self
        if sentences and self.is_editable:  # so that the tags follow their words
            self.write(edited := io.BytesIO(), sentences)
            options = replace(self.options, format=self.document.format, encoding="utf-8")
            source = self.read(self.document.name, edited.getvalue(), options)
            sentences = None
        name = "" if output in (*_CONLLS, Output.VERTICAL) else WORDS_COLUMN
        own = source.sentences
        for record, old, new in zip(source.document.records, own, sentences or own, strict=True):
            tags = record.tags
            if tags and new != old:
                tags = carried_over(tags, old.spans, new.spans)
            yield replace(record, segmentation=new, tags=tags), {name: new}

    def _losses(self, output: Output) -> list[CijieWarning]:
        records = self.document.records
        fields = dict.fromkeys(field for record in records for field in as_columns(record.tags))
        lost = [] if output in _WITH_ALL_TAGS else list(fields)
        if output not in _WITH_NO_TAGS and lost:
            kept = "xpos" if "xpos" in fields else "upos"
            lost = [field for field in lost if field != kept]
        if output in _WITH_NO_COLUMNS:
            has_numbers = output in _TAGGED and all(map(segmented.paragraph_id, records))
            lost += [c for c in self.document.columns if not (has_numbers and c == "id")]
        notice = CijieWarning(
            "The format {format} has no place for these, which are left out: {names}.",
            format=output,
            names=", ".join("tags" if name == "xpos" else name for name in lost),
        )
        return [notice] if lost else []


def reformat_file(
    path: Path, target: Destination, output: Output | None, options: ReadOptions = DETECT
) -> None:
    """With no `output`, the target's suffix says which."""
    if not output and (not isinstance(target, Path) or not target.suffix):
        raise CijieError("Name the format to write (--format), or a file with its suffix.")
    output = output or writing.output_for(target)
    writing.check_output(output, target, [path])
    warn(SegmentedFile.open(path, options).save(target, output))
