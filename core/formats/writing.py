"""Every export of a segmented corpus. All are written in flat memory."""

import io
import json
import re
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import groupby
from pathlib import Path, PureWindowsPath
from typing import IO

from cijie.core.errors import CijieError, CijieWarning
from cijie.core.formats import line_writers
from cijie.core.formats.conllu import ConlluWriter, conll_lines
from cijie.core.formats.destinations import (
    Destination,
    check_destination,
    drafting,
    is_stream,
    open_destination,
    spooled,
    unwritable_suffix,
)
from cijie.core.formats.headers import column_names
from cijie.core.formats.line_writers import Results
from cijie.core.formats.provenance import Provenance
from cijie.core.formats.records import TAGS_COLUMN, Output
from cijie.core.formats.table_writers import Sheet, stream_csv, write_workbook
from cijie.core.text.segmentation import Segmentation

_LINE_WRITERS: dict[Output, Callable[[Results, Provenance], Iterator[str]]] = {
    Output.TEXT: line_writers.text_lines,
    Output.JSONL: line_writers.jsonl_lines,
    Output.VERTICAL: line_writers.vertical_lines,
    Output.SLASH_TAGS: partial(line_writers.tagged_lines, mark="/"),
    Output.UNDERSCORE_TAGS: partial(line_writers.tagged_lines, mark="_"),
    Output.BMES: line_writers.bmes_lines,
    Output.CONLL: conll_lines,
}
# Plain text under such a name would not open, or would be misread.
_FOREIGN_SUFFIXES = (".doc", ".docx", ".xls", ".xlsm", ".json", ".ndjson")
_NOT_IN_FILE_NAMES = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
_WINDOWS_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?", re.IGNORECASE)


def output_for(target: Destination) -> Output:
    """The format that a file's suffix asks for."""
    suffix = target.suffix.lower() if isinstance(target, Path) else ""
    if suffix in _FOREIGN_SUFFIXES:
        raise unwritable_suffix(suffix, (output.suffix for output in Output))
    return next((output for output in Output if output.suffix == suffix), Output.TEXT)


def check_output(output: Output, target: Destination, inputs: Iterable[Path] = ()) -> None:
    folder = _folder_of(output, target)
    check_destination(target, inputs, folder=folder is not None)
    if folder and folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise CijieError("{path} already exists. Name a new or empty folder.", path=folder)


def save(
    output: Output, results: Results, provenance: Provenance, target: Destination
) -> list[CijieWarning]:
    """As `write`, to a target that has passed `check_output`."""
    if folder := _folder_of(output, target):
        with drafting(folder) as draft:
            _write_folders(results, draft)
        return []
    with open_destination(target) as file:
        return write(output, results, provenance, file)


def write(
    output: Output, results: Results, provenance: Provenance, file: IO[bytes]
) -> list[CijieWarning]:
    """Returns the notices to show with the file. AntConc's folders are written as a zip archive."""
    if output in (Output.CONLLU, Output.CONLLU_HEADS):
        writer = ConlluWriter(dummy_heads=output is Output.CONLLU_HEADS)
        file.writelines(map(str.encode, writer.lines(results, provenance)))
        return writer.notices
    if output in _LINE_WRITERS:
        file.writelines(map(str.encode, _LINE_WRITERS[output](results, provenance)))
    elif output is Output.ANTCONC:
        with (
            tempfile.TemporaryDirectory() as scratch,
            spooled(file) as spool,
            zipfile.ZipFile(spool, "w", zipfile.ZIP_DEFLATED) as archive,
        ):
            _write_folders(results, Path(scratch))
            for path in sorted(Path(scratch).glob("*/*.txt")):
                archive.write(path, path.relative_to(scratch))
            archive.comment = str(provenance)[:10_000].encode()
    else:
        with _as_table(results) as table:
            if output is Output.CSV:
                stream_csv(file, *table)
            else:
                with spooled(file) as spool:
                    write_workbook(spool, {"Cijie": table}, str(provenance))
    return []


def export(output: Output, results: Results, provenance: Provenance) -> bytes:
    file = io.BytesIO()
    write(output, results, provenance, file)
    return file.getvalue()


def safe_file_name(name: str) -> str:
    """A name that every system accepts, and that leads to no other folder."""
    safe = _NOT_IN_FILE_NAMES.sub("_", name)[:60].strip(". ") or "text"
    return f"_{safe}" if _WINDOWS_DEVICE.fullmatch(safe) else safe


def _folder_of(output: Output, target: Destination) -> Path | None:
    """AntConc's files go into a folder, unless the target is a .zip or a stream."""
    if output is not Output.ANTCONC or not isinstance(target, Path):
        return None
    return None if target.suffix.lower() == ".zip" or is_stream(target) else target


def _write_folders(results: Results, root: Path) -> None:
    """A folder for each criterion, and in it a file for each source."""
    root.mkdir(exist_ok=True)
    stems: dict[str, str] = {}
    for source, group in groupby(results, key=lambda result: result[0].source):
        if source not in stems:
            stem = base = safe_file_name(PureWindowsPath(source).stem)
            taken = {other.casefold() for other in stems.values()}
            copy = 1
            while stem.casefold() in taken:
                copy += 1
                stem = f"{base}-{copy}"
            stems[source] = stem
        with ExitStack() as stack:
            files: dict[str, IO[bytes]] = {}
            for _, rows in group:
                for name, row in rows.items():
                    if name not in files:
                        folder = root / safe_file_name(name)
                        folder.mkdir(exist_ok=True)
                        path = folder / f"{stems[source]}.txt"
                        files[name] = stack.enter_context(path.open("ab"))
                    files[name].write(f"{row}\n".encode())


@contextmanager
def _as_table(results: Results) -> Iterator[Sheet]:
    """The rows wait on disk, since the last of them may still bring a new column."""
    criteria: dict[str, None] = {}
    others: dict[str, None] = {}
    with tempfile.TemporaryFile("w+", encoding="utf-8") as spool:
        for record, rows in line_writers.filled(results):
            criteria |= dict.fromkeys(rows)
            columns = {**record.columns, **_grade_columns(rows)}
            for row in rows.values() if record.tags else ():
                if tags := line_writers.parts_of_speech(record, row):
                    columns = {TAGS_COLUMN: " ".join(tags)} | columns
            others |= dict.fromkeys(columns)
            own = [record.source, record.line, record.text, *map(str, rows.values())]
            spool.write(json.dumps([own, columns], ensure_ascii=False) + "\n")
        spool.seek(0)
        yield (
            column_names(["source", "line", "text", *criteria, *others]),
            (
                [*cells, *(columns.get(name, "") for name in others)]
                for cells, columns in map(json.loads, spool)
            ),
        )


def _grade_columns(rows: Mapping[str, Segmentation]) -> dict[str, str]:
    """Items are parted by spaces, as the words are."""
    return {
        f"{key}_{name}": " ".join(map(str, items))
        for name, row in rows.items()
        for key, items in (("grades", row.grades), ("confidence", row.confidence))
        if items
    }
