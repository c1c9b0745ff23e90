"""Bytes to lines of text: chardet names the encoding, and bad bytes are reported by line."""

import codecs
import io
import re
from collections.abc import Iterator, Sequence
from typing import IO

import chardet

from cijie.core.errors import CijieError, CijieWarning

HAN = re.compile("[\u3400-\u9fff\U00020000-\U0003ffff]")
_LABELS = {
    "utf-8": "UTF-8",
    "gb18030": "GB18030",
    "cp950": "Big5",
    "big5hkscs": "Big5-HKSCS",
    "utf-16-le": "UTF-16LE",
    "utf-16-be": "UTF-16BE",
}
ENCODINGS = tuple(_LABELS.values())

_MARKED = ("utf-8-sig", "utf-16", "utf-32")  # chardet's names for files with a byte order mark
_DETECTED = (*_MARKED, "utf-8", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs")
# Files that are called GBK or Big5 are in practice in these supersets, and Windows' byte order.
_MEANT = {"gbk": "gb18030", "gb2312": "gb18030", "big5": "cp950"}
_MEANT |= {"utf-16": "utf-16-le", "utf-32": "utf-32-le"}
_MARK = "\ufeff"
_BIG_ENDIAN = ("utf-16-be", "utf-32-be")
_CHUNK_BYTES = 1 << 14
_SAMPLE_BYTES = 2 * _CHUNK_BYTES
_LOW_CONFIDENCE = 0.05  # chardet's mistakes between GB18030 and Big5 fall below this
_LINE_END = re.compile(r"\r\n|\r|\n")
_CHINESE = re.compile(rf"{HAN.pattern}|[〇ㄅ-ㄯ\uf900-\ufaff]|\\u[4-9]")  # JSON may have escapes
# Misread, the bytes of Chinese also become two-byte marks or characters for private use.
_LETTER = re.compile(r"[^\W\d_]|[\u0250-\u07ff\ue000-\uf8ff]")


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, only LF, CRLF and CR end a line."""
    lines = _LINE_END.split(text) if "\r" in text else text.split("\n")
    return lines if lines[-1] else lines[:-1]


def with_lines(data: bytes, encoding: str, lines: Sequence[str]) -> bytes:
    """A file with other lines, in its own encoding and with its byte order mark and line ends."""
    codec = next((c for c in _BIG_ENDIAN if data.startswith(_MARK.encode(c))), None)
    text = data.decode(codec := codec or _codec_named(encoding))
    ends = _LINE_END.findall(text) or ["\n"]
    last = ends[-1] if text.endswith(("\n", "\r")) else ""
    if len(split_lines(text)) != len(lines):
        ends = ends[:1] * len(lines)
    body = "".join(map(str.__add__, lines[:-1], ends)) + lines[-1] + last
    return (_MARK * text.startswith(_MARK) + body).encode(codec)


class Lines:
    """The lines of a binary file, read once and in flat memory.

    A byte order mark overrules `encoding`. So does any sure detection, if it `is_hint`.
    """

    def __init__(
        self, file: IO[bytes], name: str, encoding: str | None = None, *, is_hint: bool = False
    ) -> None:
        self._file, self._name, self._is_hint = file, name, is_hint
        self._asked = _codec_named(encoding) if encoding else None
        self._codec = self._asked or "utf-8"
        self._has_chinese = self._has_letters = self._is_guess = False

    @property
    def encoding(self) -> str:
        """What the lines read so far were decoded as."""
        codec = self._codec.removesuffix("-sig")
        return _LABELS.get(codec, codec.upper())

    @property
    def notices(self) -> list[CijieWarning]:
        is_foreign = self._has_letters and not self._has_chinese
        if not (is_foreign or self._is_guess):
            return []
        notice = CijieWarning(
            "{file} holds no Chinese when read as {encoding}. "
            "If it should, set the encoding (--encoding)."
            if is_foreign
            else "{file} is read as {encoding}, on little evidence. "
            "If it looks wrong, set the encoding (--encoding).",
            file=self._name,
            encoding=self.encoding,
        )
        return [notice]

    def __iter__(self) -> Iterator[str]:
        unfinished: list[str] = []
        done = 0
        try:
            for text in self._decode():
                self._has_chinese = self._has_chinese or bool(_CHINESE.search(text))
                self._has_letters = self._has_letters or bool(_LETTER.search(text))
                # A CR at the very end may be the first half of a CRLF.
                if end := max(text.rfind("\n"), text.rfind("\r", 0, -1)) + 1:
                    lines = split_lines("".join([*unfinished, text[:end]]))
                    unfinished.clear()
                    done += len(lines)
                    yield from lines
                unfinished.append(text[end:])
        except UnicodeDecodeError as error:
            codec = error.encoding if self._codec in _MARKED else self._codec
            before = "".join(unfinished) + error.object[: error.start].decode(codec, "replace")
            raise CijieError(
                "{file}, line {line}: the bytes {bytes} are not valid {encoding}. "
                "Set the encoding (--encoding), or save the file as UTF-8.",
                file=self._name,
                line=done + len(_LINE_END.findall(before)) + 1,
                bytes=error.object[error.start : error.end].hex(" ").upper(),
                encoding=self.encoding,
            ) from None
        yield from split_lines("".join(unfinished))

    def _decode(self) -> Iterator[str]:
        # Whoever writes to a pipe or a terminal may be waiting for the answer to a line.
        read = self._file.read1 if isinstance(self._file, io.BufferedReader) else self._file.read
        data = read(_CHUNK_BYTES)
        # ASCII says nothing of the encoding, so the sample starts where it ends.
        while not self._asked and data and data.isascii() and b"\0" not in data:
            yield data.decode()
            data = read(_CHUNK_BYTES)
        while data and not self._is_sample(data) and (more := read(_CHUNK_BYTES)):
            data += more
        if data:
            self._codec = self._codec_of(data)
        decoder = codecs.getincrementaldecoder(self._codec)()
        yield decoder.decode(data).removeprefix(_MARK)
        while data and (data := read(_CHUNK_BYTES)):
            yield decoder.decode(data)
        yield decoder.decode(b"", final=True)

    def _is_sample(self, data: bytes) -> bool:
        """One whole line is enough, if it is in UTF-8 or its encoding was named."""
        is_evident = bool(self._asked) or data.decode(errors="ignore").encode() == data
        return len(data) >= _SAMPLE_BYTES or (is_evident and data.endswith(b"\n"))

    def _codec_of(self, sample: bytes) -> str:
        found = chardet.detect(
            sample, include_encodings=_DETECTED, no_match_encoding=None, compat_names=False
        )
        codec = found["encoding"] or "utf-8"
        has_chinese = bool(HAN.search(sample.decode(codec, "ignore")))
        is_sure = has_chinese and found["confidence"] > _LOW_CONFIDENCE
        if self._asked and codec not in _MARKED and not (self._is_hint and is_sure):
            return self._asked
        self._is_guess = has_chinese and not is_sure
        return codec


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
    return _MEANT.get(codec, codec)
