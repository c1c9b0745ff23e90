"""Which encoding some bytes are in, judged by how much each reading looks like Chinese.

General detectors take the GBK bytes of 医院 for UTF-8 and never say that they are unsure. Here each
reading is priced in bits, and the cheapest must win by a margin.
"""

import codecs
import re
from collections import Counter
from functools import cache

from cijie.core.errors import CijieError
from cijie.core.text.folding import fold

UTF8, GB18030, BIG5, HKSCS = "utf-8", "gb18030", "cp950", "big5hkscs"
UTF16_LE, UTF16_BE = "utf-16-le", "utf-16-be"
LABELS = {
    UTF8: "UTF-8",
    GB18030: "GB18030",
    BIG5: "Big5",
    HKSCS: "Big5-HKSCS",
    UTF16_LE: "UTF-16LE",
    UTF16_BE: "UTF-16BE",
}
# UTF-32 comes first because its little-endian mark begins with that of UTF-16.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: UTF8,
    codecs.BOM_UTF16_LE: UTF16_LE,
    codecs.BOM_UTF16_BE: UTF16_BE,
    "\ufeff".encode(GB18030): GB18030,
}

_FREQUENT = (
    "的一是在不人有了国中大这为年和个上我来他会地到以作对出们也说时生于要家之学而发与"
    "十小文就主成现经性多行事日自着过可方新后实业那下分然得能工都前种同民进政道开外本"
    "三者心天化所里长理面子其动意如法力高代部月看台重去用但体公美当从社建关表二电女起"
    "情等全还定最因些义将已市只此合间资好产两加相展她张想明海场点没区无样由正系你物总"
    "么门及位目活向度济特百头员制问立华题世内并品四入机元它身交名今平被利次使又水统五"
    "很东或教第感论各话观形更影视式比解史应北设见西受九期却万任术金提口认达知反军处记"
    "回历报程林至少把界己象通常原商南战保语务强计接老手八港几果气量声际府凡色六传再议"
    "斯创企光共结白别爱完近决写团神科队治众调组投识持权曾指风导深才湾许直真数基安造思"
    "做司走流言求改育给则示路联命香亚研词非选片类先信管男书山争格往件难便望师领乐变院"
    "七精态千具运整李规车党放首究节艺取该价医打批转何据住尔什每觉始委步周未技项连构王"
    "举集单欧念约太眼即收境增克评必易清马极德演拉包亿革办专质儿省城京布条环离音亲族参"
)
# Bits for a character of each kind: about the logarithm of how seldom one such character is met.
_ASCII, _PUNCTUATION, _OFTEN, _COMMON = 6, 7, 9, 13
_FOREIGN, _UNCOMMON, _RARE, _NOISE = 17, 19, 22, 36
_MARGIN = 6

_WIDE = re.compile(r"[^\x00-\u07ff]")
_LINE_END = re.compile(r"[\r\n]")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_WESTERN = re.compile("[\x00-\u017f\u01cd-\u01dc\u0386-\u03ce\u0401\u0410-\u0451]*")
_BESIDE_LATIN = re.compile(r"[A-Za-z0-9][^\x00-\x7f]|[^\x00-\x7f][-A-Za-z0-9]|\w [\xa1-\xf7] ")


def marked_encoding(start: bytes) -> str | None:
    """The encoding that a byte order mark names."""
    return next((name for mark, name in _BYTE_ORDER_MARKS.items() if start.startswith(mark)), None)


def detect_encoding(sample: bytes, name: str, complete: bool) -> str:
    """The encoding of a file with no byte order mark; `complete` if the sample is all of it."""

    def read(encoding: str) -> str:
        return codecs.getincrementaldecoder(encoding)("replace").decode(sample, complete)

    as_utf8 = read(UTF8)
    # Without a byte order mark, UTF-16 shows by the zero byte of a space or a line end.
    wide = [
        encoding
        for encoding in (UTF16_LE, UTF16_BE)
        if b"\0" in sample and (b"\n" not in sample or _LINE_END.search(read(encoding)))
    ]
    if as_utf8.count("\ufffd") == sample.count("\ufffd".encode()):
        if wide:
            return min([UTF8, *wide], key=lambda encoding: _cost(read(encoding), encoding))
        if _WIDE.search(as_utf8) or not _could_be_gb(as_utf8, read(GB18030)):
            return UTF8
        if _WESTERN.fullmatch(as_utf8):
            raise _in_doubt(name, (UTF8, as_utf8), (GB18030, read(GB18030)))

    readings = {encoding: read(encoding) for encoding in (UTF8, GB18030, BIG5, HKSCS, *wide)}
    costs = {encoding: _cost(text, encoding) for encoding, text in readings.items()}
    del costs[BIG5 if costs[HKSCS] < costs[BIG5] else HKSCS]
    best, second = sorted(costs, key=costs.__getitem__)[:2]
    if "\ufffd" in readings[best]:
        return best  # decoding reports the line of the bad bytes
    unusual = "".join(_NOT_ASCII.findall(readings[best]))
    if best != UTF8 and sum(_bits(c, best) for c in unusual) > _UNCOMMON * len(unusual):
        raise CijieError(
            "{file} does not read as Chinese in UTF-8, UTF-16, GB18030 or Big5. "
            "Save it as UTF-8, or set the encoding (--encoding).",
            file=name,
        )
    if costs[second] - costs[best] < _MARGIN and "\ufffd" not in readings[second]:
        raise _in_doubt(name, (best, readings[best]), (second, readings[second]))
    return best


def _could_be_gb(as_utf8: str, as_gb: str) -> bool:
    """Whether valid UTF-8 of two-byte letters is as likely to be a few Chinese words."""
    if _WESTERN.fullmatch(as_utf8) and _BESIDE_LATIN.search(as_utf8):
        return False
    characters = set(_NOT_ASCII.findall(as_gb))
    return bool(characters) and all(_bits(c, GB18030) <= _COMMON for c in characters)


def _in_doubt(name: str, first: tuple[str, str], second: tuple[str, str]) -> CijieError:
    return CijieError(
        "{file}: the encoding is in doubt. It reads {one!r} as {first} and {other!r} as {second}. "
        "Set the encoding (--encoding).",
        file=name,
        first=LABELS[first[0]],
        second=LABELS[second[0]],
        one="".join(_NOT_ASCII.findall(first[1])[:8]),
        other="".join(_NOT_ASCII.findall(second[1])[:8]),
    )


def _cost(text: str, encoding: str) -> int:
    prior = _RARE if encoding in (UTF16_LE, UTF16_BE) else 0  # almost any bytes are valid in it
    return prior + sum(_bits(character, encoding) * n for character, n in Counter(text).items())


@cache
def _bits(character: str, encoding: str) -> int:
    if character.isascii():
        return _ASCII if character.isprintable() or character.isspace() else _NOISE
    if character == "\ufffd" or not (character.isprintable() or character.isspace()):
        return _NOISE
    if character in "　、。“”‘’—…·《》「」『』【】" or "！" <= character <= "～":
        return _PUNCTUATION
    # Both national standards list their everyday characters first.
    in_gb, in_big5 = character.encode("gb2312", "ignore"), character.encode("big5", "ignore")
    simplified, traditional = b"\xb0" <= in_gb < b"\xd8", b"\xa4\x40" <= in_big5 <= b"\xc6\x7e"
    if not (simplified or traditional):
        return _UNCOMMON if in_gb >= b"\xd8" or in_big5 >= b"\xc9\x40" else _RARE
    native = {GB18030: simplified, BIG5: traditional, HKSCS: traditional}.get(encoding, True)
    if fold(character) in _FREQUENT:
        return _OFTEN if native else _COMMON
    return _COMMON if native else _FOREIGN
