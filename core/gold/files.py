"""A gold's own file with new cuts, and what those cost its tags and trees."""

import io
from collections.abc import Sequence
from pathlib import Path

from cijie.core.errors import CijieWarning
from cijie.core.formats.provenance import Provenance
from cijie.core.formats.records import Format, Output
from cijie.core.formats.rewriting import SegmentedFile
from cijie.core.formats.tags import EMPTY
from cijie.core.formats.writing import output_for
from cijie.core.text.segmentation import Segmentation


def recut_file(
    file: SegmentedFile,
    sentences: Sequence[Segmentation],
    made_by: Provenance,
    output: Output | None = None,
) -> tuple[bytes, list[CijieWarning]]:
    """In its own format unless another is asked for, and then byte for byte where it can be."""
    notices = losses(file, sentences)
    if output is None and (edited := file.edited(sentences)) is not None:
        return edited, notices
    notices += file.write(written := io.BytesIO(), sentences, output, made_by)
    return written.getvalue(), notices


def suffix_of(file: SegmentedFile) -> str:
    """For the name of the recut file."""
    _, dot, own = file.document.name.rpartition(".")
    return f".{own}" if dot and own.isalnum() and file.keeps_format else file.output.suffix


def output_named(target: Path, file: SegmentedFile) -> Output | None:
    """The other format that a name's suffix asks for. Any format of text may be called .txt."""
    suffix = target.suffix.lower()
    if suffix == suffix_of(file).lower():
        return None
    named = output_for(target)
    if named is Output.TEXT:
        return named if suffix == named.suffix and file.output is Output.XLSX else None
    return None if named is file.output and file.document.format is not Format.TSV else named


def losses(file: SegmentedFile, sentences: Sequence[Segmentation]) -> list[CijieWarning]:
    new_words, broken = 0, []
    for record, sentence in zip(file.document.records, sentences, strict=True):
        if (old := record.segmentation) and old != sentence:
            if any(set(tags[:-1]) != {EMPTY} for tags in record.tags):
                new_words += len(set(sentence.spans) - set(old.spans))
            if any(tags.head != EMPTY for tags in record.tags):
                broken.append(record.line)
    untagged = CijieWarning(
        "New words with no tag: {count:,}. They have UNK or _ in its place.", count=new_words
    )
    incomplete = CijieWarning(
        "Sentences whose tree is now incomplete: {count:,}, the first at line {line} of the input. "
        "New words and their dependants have _ for a head, and ranges and empty nodes are dropped. "
        "UD's validator and scorer refuse these trees until they are repaired.",
        count=len(broken),
        line=min(broken, default=0),
    )
    afresh = CijieWarning(
        "{file} cannot be edited in place, so it is written afresh, without its layout.",
        file=file.document.name,
    )
    is_afresh = not file.is_editable and file.edited(sentences) is None
    return [untagged] * bool(new_words) + [incomplete] * bool(broken) + [afresh] * is_afresh
