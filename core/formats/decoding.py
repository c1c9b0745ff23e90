"""Bytes to text: the encoding is detected or given, and bad bytes are reported with their line."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import IO, NamedTuple

from cijie.core.errors import CijieError
from cijie.core.formats.charsets import (
    BIG5,
    GB18030,
    HKSCS,
    LABELS,
    UTF8,
    detect_encoding,
    marked_encoding,
)

ENCODINGS = tuple(LABELS.values())

_CHUNK_BYTES = 1 << 16
_SAMPLE_BYTES = 1 << 14
# Files that are called GBK or Big5 are in practice in these supersets.
_SUPERSETS = {"gbk": GB18030, "gb2312": GB18030, "big5": BIG5, "utf-8-sig": UTF8}
_LINE_END = re.compile(r"\r\n|\r|\n")
_REVEALING_BYTE = re.compile(rb"[\x00\x80-\xff]")
_OTHER_FILES = {
    b"%PDF-": "PDF",
    b"PK\x03\x04": "ZIP",
    b"\x1f\x8b\x08": "gzip",
    b"\x89PNG\r\n": "PNG",
    b"\xff\xd8\xff": "JPEG",
    b"{\\rtf1": "RTF",
    b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1": ".doc/.xls",
}


class Decoded(NamedTuple):
    text: str
    encoding: str


def decode(data: bytes, name: str, encoding: str | None = None) -> Decoded:
    """The text without its byte order mark, and with its line ends as they were."""
    lines = Lines(io.BytesIO(data), name, encoding)
    return Decoded("".join(lines.chunks()), lines.encoding)


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, only LF, CRLF and CR end a line."""
    lines = _LINE_END.split(text) if "\r" in text else text.split("\n")
    return lines if lines[-1] else lines[:-1]


class Lines:
    """The lines of a binary file, read once and in flat memory."""

    def __init__(self, file: IO[bytes], name: str, encoding: str | None = None) -> None:
        self._file = file
        self._name = name
        self._codec = _codec_named(encoding) if encoding else None
        self.is_in_doubt = False

    @property
    def encoding(self) -> str:
        """What the lines read so far were decoded as."""
        codec = self._codec or UTF8
        return LABELS.get(codec, codec.upper())

    def __iter__(self) -> Iterator[str]:
        for chunk in self.chunks():
            yield from split_lines(chunk)

    def chunks(self) -> Iterator[str]:
        """The text in pieces that each end at the end of a line."""
        unfinished: list[str] = []
        lines_done = 0
        try:
            for text in self._decode():
                # A CR at the very end may be the first half of a CRLF.
                end = max(text.rfind("\n"), text.rfind("\r", 0, -1)) + 1
                if end:
                    chunk = "".join([*unfinished, text[:end]])
                    unfinished.clear()
                    lines_done += _count_line_ends(chunk)
                    yield chunk
                unfinished.append(text[end:])
        except UnicodeDecodeError as error:
            before = error.object[: error.start].decode(self._codec or UTF8, "replace")
            raise CijieError(
                "{file}, line {line}: the bytes {bytes} are not valid {encoding}. "
                "Repair the line, or set the encoding (--encoding).",
                file=self._name,
                line=lines_done + _count_line_ends("".join([*unfinished, before])) + 1,
                bytes=error.object[error.start : error.end].hex(" ").upper(),
                encoding=self.encoding,
            ) from None
        if rest := "".join(unfinished):
            yield rest

    def _decode(self) -> Iterator[str]:
        # At a terminal each line is answered before the next is typed.
        typed = self._file.isatty()
        read = self._file.readline if typed else self._file.read
        data = read(_CHUNK_BYTES)
        self._refuse_other_files(data)
        self._codec = marked_encoding(data) or self._codec or (UTF8 if typed else None)
        at_start = True
        # ASCII says nothing of the encoding, so the choice waits for the first other byte.
        while data and not self._codec:
            if first := _REVEALING_BYTE.search(data):
                data += read(_CHUNK_BYTES)
                start = max(first.start() - 64, 0) & ~1
                sample = data[start : start + _SAMPLE_BYTES]
                self._detect(sample)
            else:
                yield data.decode("ascii")
                data, at_start = read(_CHUNK_BYTES), False
        errors = _TRY_HKSCS if self._codec == BIG5 else "strict"
        decoder = codecs.getincrementaldecoder(self._codec or UTF8)(errors)
        while data:
            text = decoder.decode(data)
            yield text.removeprefix("\ufeff") if at_start else text
            data, at_start = read(_CHUNK_BYTES), False
        yield decoder.decode(b"", final=True)

    def _detect(self, sample: bytes) -> None:
        try:
            self._codec = detect_encoding(sample, self._name, len(sample) < _SAMPLE_BYTES)
        finally:
            self.is_in_doubt = self._codec is None

    def _refuse_other_files(self, start: bytes) -> None:
        for signature, kind in _OTHER_FILES.items():
            if start.startswith(signature):
                raise CijieError(
                    "{file} is a {kind} file, not text. Save it as UTF-8 text, .docx or .xlsx.",
                    file=self._name,
                    kind=kind,
                )


def _codec_named(encoding: str) -> str:
    try:
        "a".encode(encoding)  # also refuses codecs such as base64, which are not for text
        codec = codecs.lookup(encoding).name
    except (LookupError, ValueError):
        raise CijieError(
            "Unknown encoding {name!r}. Choose from {choices}.",
            name=encoding,
            choices=", ".join(ENCODINGS),
        ) from None
    # A byte order mark, if there is one, overrides this choice of Windows' order.
    return f"{codec}-le" if codec in ("utf-16", "utf-32") else _SUPERSETS.get(codec, codec)


def _count_line_ends(text: str) -> int:
    return text.count("\n") + text.count("\r") - text.count("\r\n")


def _try_hkscs(error: UnicodeError) -> tuple[str, int]:
    """A Big5 file may hold its first Hong Kong character long after the sample that was judged."""
    if isinstance(error, UnicodeDecodeError):
        text = error.object[error.start : error.start + 2].decode(HKSCS, "replace")
        if "\ufffd" not in text:
            return text, error.start + 2
    raise error


_TRY_HKSCS = "cijie-try-hkscs"
codecs.register_error(_TRY_HKSCS, _try_hkscs)
