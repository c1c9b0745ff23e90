"""An analysed text as one file, without segmenting it again."""

import io
import shutil
import tempfile
import zipfile
from collections.abc import Sequence
from typing import NamedTuple

from core.comparison.analysis import Progress
from core.comparison.corpus import IMPORTED, SegmentedCorpus
from core.formats.provenance import Provenance
from core.formats.records import Output, Record
from core.formats.writing import Results, write

LARGEST_UNZIPPED = 30_000_000  # bytes; the file has to wait in a server's memory


class Package(NamedTuple):
    data: bytes
    suffix: str


def package(
    corpus: SegmentedCorpus,
    records: Sequence[Record],
    criteria: Sequence[str],
    output: Output,
    provenance: Provenance,
    report: Progress = lambda done, total: None,
) -> Package:
    """If the imported row is asked for, lines that came without words are left out."""

    def results() -> Results:
        cut = corpus.results([name for name in criteria if name != IMPORTED])
        for done, (record, rows) in enumerate(zip(records, cut, strict=True)):
            report(done, len(records))
            if IMPORTED not in criteria:
                yield record, rows
            elif record.segmentation is not None:
                yield record, rows | {IMPORTED: record.segmentation}

    with tempfile.TemporaryFile() as file:
        write(output, results(), provenance, file)
        size = file.seek(0, io.SEEK_END)
        file.seek(0)
        if size <= LARGEST_UNZIPPED or output in (Output.ANTCONC, Output.XLSX):
            return Package(file.read(), output.suffix)
        zipped = io.BytesIO()
        with (
            zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive,
            archive.open(f"corpus{output.suffix}", "w", force_zip64=True) as member,
        ):
            shutil.copyfileobj(file, member)
    return Package(zipped.getvalue(), ".zip")
