"""An analysed text as one file, without segmenting it again."""

import io
import shutil
import tempfile
import zipfile
from collections.abc import Sequence
from typing import NamedTuple

from cijie.core.comparison.corpus import SegmentedCorpus
from cijie.core.comparison.parts import own_records
from cijie.core.errors import CijieWarning
from cijie.core.formats.line_writers import Results
from cijie.core.formats.provenance import Provenance
from cijie.core.formats.records import Output, Record
from cijie.core.formats.writing import write
from cijie.core.pipeline import cut_records
from cijie.core.progress import Progress, unwatched
from cijie.core.rows import IMPORTED, GivenRow

LARGEST_UNZIPPED = 30_000_000  # bytes; the file has to wait in a server's memory


class Package(NamedTuple):
    data: bytes
    suffix: str
    notices: Sequence[CijieWarning]


def package(
    corpus: SegmentedCorpus,
    records: Sequence[Record],
    criteria: Sequence[str],
    output: Output,
    provenance: Provenance,
    report: Progress = unwatched,
    *,
    with_grades: bool = False,
) -> Package:
    """If the imported row is asked for, lines that came without words are left out."""
    records = list(own_records(corpus, records))
    imported = (record.segmentation for record in records)
    sources = [
        GivenRow(name, corpus.row(name, with_grades=with_grades))
        for name in criteria
        if name != IMPORTED
    ]
    sources += [GivenRow(IMPORTED, imported)] * (IMPORTED in criteria)

    def results() -> Results:
        for done, (record, rows) in enumerate(cut_records(records, sources)):
            report(done, len(records))
            if len(rows) == len(sources):
                yield record, rows

    with tempfile.TemporaryFile() as file:
        notices = write(output, results(), provenance, file)
        size = file.seek(0, io.SEEK_END)
        file.seek(0)
        if size <= LARGEST_UNZIPPED or output in (Output.ANTCONC, Output.XLSX):
            return Package(file.read(), output.suffix, notices)
        zipped = io.BytesIO()
        with (
            zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive,
            archive.open(f"corpus{output.suffix}", "w", force_zip64=True) as member,
        ):
            shutil.copyfileobj(file, member)
    return Package(zipped.getvalue(), ".zip", notices)
