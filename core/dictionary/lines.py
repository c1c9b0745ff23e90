"""The layouts of a word list: which one a file has, and the entries on each of its lines."""

import re
from collections.abc import Iterable, Sequence
from enum import StrEnum

from cijie.core.dictionary.entry import LONGEST_NOTE, Entry, Kind, kind_of, make_entry
from cijie.core.errors import CijieWarning
from cijie.core.formats.decoding import HAN
from cijie.core.text.folding import fold


class DictionaryFormat(StrEnum):
    LIST = "list"
    JIEBA = "jieba"
    HANLP = "hanlp"
    PKUSEG = "pkuseg"
    CEDICT = "cedict"
    RIME = "rime"
    SOGOU = "sogou"
    CSV = "csv"
    TSV = "tsv"
    XLSX = "xlsx"

    @property
    def is_table(self) -> bool:
        return self in (DictionaryFormat.CSV, DictionaryFormat.TSV, DictionaryFormat.XLSX)


_LONGEST_LINE = 1_000  # far beyond any valid entry, and it keeps the patterns quick
_SAMPLE_LINES = 5_000
_SHORT_TAG = 4  # where a tag could as well be a word
_COUNT = r"\d{1,18}"
_TAG = r"(?:[a-z][a-z\d_]*|[A-Z]+[a-z]?)"
# Without a count before them, capitals are more often a part of the word, as in 维生素 C.
_LONE_TAG = r"(?:[a-z][a-z\d_]*|[A-Z]g|NN|NR|NT|VV|VA|JJ|AD|PER|LOC|ORG|TIME)"
_SURE_TAG = re.compile(r"n|n[rstxz]f?|vn|eng|userword")  # no word ends in one, even a Latin one
_ANY_TAG = r"[A-Za-z][-\w.]*"
_JIEBA = re.compile(rf"(.*?\S)\s+(?:({_COUNT})(?:\s+({_TAG}))?|({_LONE_TAG}))")
_HANLP = re.compile(rf"(.*?\S)\s+({_ANY_TAG})\s+({_COUNT})(?:\s+{_ANY_TAG}\s+{_COUNT})*")
_CEDICT = re.compile(r"(\S+) (\S+) \[(.*?)\]+ (?:\{.*?\} )?/(.*)/(?:\s*#.*)?")
_SOGOU = re.compile(rf"('?[a-zü]+(?:'[a-zü]+)*)'?\s+(\S*[^\x00-\x7f]\S*)(?:\s+({_COUNT}))?")
# What is left of a word when the fields after it fit no layout: 雾隐茶饼 1.5 n
_STRAY_FIELDS = re.compile(
    r"\S*[^\x00-\x7f](?:\s+[a-z]+)?\s+[-+]?\d[\d.,e%]*(?:\s+[a-z\d]+)*"
    r"(?:\s+(?:#.*|\S*词))?"
)
_IS_COUNT, _IS_TAG, _IS_LONE_TAG = re.compile(_COUNT), re.compile(_TAG), re.compile(_LONE_TAG)
_IS_ANY_TAG = re.compile(_ANY_TAG, re.ASCII)


def detect_layout(lines: Sequence[str]) -> DictionaryFormat:
    """The layout of lines that are neither blank nor comments."""
    texts = _sample(lines)
    if _most(_CEDICT, texts):
        return DictionaryFormat.CEDICT
    if _most(_SOGOU, texts) and (texts[0][0] == "'" or sum("'" in text for text in texts) > 1):
        return DictionaryFormat.SOGOU
    # In the others most words may stand alone, so the lines that have more decide.
    fielded = [line for line in lines if len(line.split()) > 1]
    spaced = _sample([line for line in fielded if "\t" not in line.lstrip()])
    # 青霜pro nz 8 alone could be a word with a space, but not among lines that leave no doubt.
    clear = sum(map(_has_tag_first, spaced))
    if clear * 2 >= len(spaced) and _most(_HANLP, spaced):
        return DictionaryFormat.HANLP
    jieba = [found for text in spaced if (found := _JIEBA.fullmatch(text))]
    likely = sum(_ends_clearly(found[1], found[4]) for found in jieba)
    likely += sum(len(t.split()) > 2 and bool(_STRAY_FIELDS.fullmatch(t)) for t in spaced)
    has_both = any(found[3] for found in jieba)
    tabbed = sum("\t" in text for text in _sample(fielded))
    if has_both or (likely * 2 >= len(spaced) > tabbed):
        return DictionaryFormat.JIEBA
    return DictionaryFormat.PKUSEG if tabbed else DictionaryFormat.LIST


def _sample(lines: Sequence[str]) -> list[str]:
    spread = lines[:: len(lines) // _SAMPLE_LINES + 1]
    return [line.strip() for line in spread if len(line) <= _LONGEST_LINE]


def _most(pattern: re.Pattern[str], texts: Sequence[str]) -> bool:
    return sum(bool(pattern.fullmatch(text)) for text in texts) * 2 > len(texts)


def _has_tag_first(text: str) -> bool:
    found = _HANLP.fullmatch(text)
    return bool(found and _ends_clearly(found[1], found[2]) and _IS_LONE_TAG.fullmatch(found[2]))


def _ends_clearly(word: str, tag: str | None) -> bool:
    """After Latin letters a number or a word may be a part of the entry: iPhone 15, Blue note."""
    if tag and (_SURE_TAG.fullmatch(tag) or (word[-1].isupper() and HAN.search(word))):
        return True
    return not word[-1].isascii()


def parse_line(line: str, kind: Kind = Kind.SUGGEST) -> Entry:
    """One line that stands alone."""
    return parse(line, detect_layout([line]), kind)[0]


def parse(line: str, layout: DictionaryFormat, kind: Kind) -> list[Entry]:
    """Raises `CijieWarning` for a line to be left out. In a word list, a tab ends the word."""
    text = line.strip()
    if layout is DictionaryFormat.CEDICT:
        return _cedict(text, kind)
    if layout is DictionaryFormat.SOGOU:
        if found := _SOGOU.fullmatch(text):
            return [_entry(found[2], kind, found[3], note=found[1].strip("'").replace("'", " "))]
        raise _misfit("'pin'yin 拼音")
    if "\t" in line.lstrip():
        word, *fields = line.lstrip().split("\t")
        return [from_fields(word, fields, kind, _IS_ANY_TAG)]
    if layout not in (DictionaryFormat.JIEBA, DictionaryFormat.HANLP) or len(text) > _LONGEST_LINE:
        return [_entry(text, kind)]
    word, count, tag = _take_apart(text, layout)
    # 小米 14 with a count and a tag after it is a word, but not 茶饼 1.5 with a tag alone.
    if " " in word and _STRAY_FIELDS.fullmatch(word) and not (count and word[-1].isdigit()):
        raise _misfit("茶饼 15 n" if layout is DictionaryFormat.JIEBA else "茶饼 n 15")
    if count and not int(count) and layout is DictionaryFormat.JIEBA:
        raise CijieWarning(
            "In jieba a frequency of 0 takes a word away. To have it cut, write it with a bar, "
            "as in 好|吃."
        )
    return [_entry(word, kind, count, tag)]


def _take_apart(text: str, layout: DictionaryFormat) -> tuple[str, str | None, str]:
    found = _JIEBA.fullmatch(text)
    if not found:
        return text, None, ""
    word, count, tag, lone_tag = found.groups()
    if count and tag:
        return word, count, tag
    swapped = " " in word and _HANLP.fullmatch(text)
    if swapped and (layout is DictionaryFormat.HANLP or _has_tag_first(text)):
        return swapped[1], swapped[3], swapped[2]
    if len(lone_tag or "") > _SHORT_TAG and not (HAN.search(word) or _SURE_TAG.fullmatch(lone_tag)):
        return text, None, ""  # machine learning
    return word, count, lone_tag or ""


def _cedict(text: str, kind: Kind) -> list[Entry]:
    """One entry matches both scripts, unless they differ by more than folding undoes."""
    if not (found := _CEDICT.fullmatch(text)):
        raise _misfit("茶餅 茶饼 [cha2 bing3] /tea cake/")
    traditional, simplified, pinyin, meanings = found.groups()
    note = f"{pinyin.strip('[')}: {meanings.replace('/', '; ')}"[:LONGEST_NOTE]
    words = [simplified] if fold(traditional) == fold(simplified) else [simplified, traditional]
    return [make_entry(word, kind, note=note) for word in words]


def parse_rime(line: str, columns: Sequence[str], kind: Kind) -> Entry:
    fields = dict(zip(columns, line.split("\t"), strict=False))
    weight = fields.get("weight", "").strip()
    count = weight if _IS_COUNT.fullmatch(weight) else None
    return _entry(fields.get("text", ""), kind, count, note=fields.get("code", ""))


def rime_columns(head: Iterable[str]) -> list[str]:
    """The order of the fields, which the file's YAML head may change."""
    settings = "\n".join(line.partition("#")[0] for line in head)
    listed = re.search(r"^columns:\s*(\[[^\]]*\]|(?:\s*- *\S+)+)", settings, re.MULTILINE)
    return re.findall(r"\w+", listed[1]) if listed else ["text", "code", "weight"]


def from_fields(
    word: str, fields: Iterable[str], kind: Kind, tags: re.Pattern[str] | None = None
) -> Entry:
    """A word and unnamed fields, told apart by their look. By default only short ones are tags."""
    count, tag, notes = None, "", []
    for field in filter(None, map(str.strip, fields)):
        is_tag = (
            tags.fullmatch(field) if tags else len(field) <= _SHORT_TAG and _IS_TAG.fullmatch(field)
        )
        if count is None and _IS_COUNT.fullmatch(field):
            count = field
        elif is_tag and not tag:
            tag = field
        else:
            notes.append(field)
    return _entry(word, kind, count, tag, "; ".join(notes))


def _entry(word: str, kind: Kind, count: str | None = None, tag: str = "", note: str = "") -> Entry:
    return make_entry(word, kind_of(word, kind), (), note, int(count) if count else None, tag)


def _misfit(example: str) -> CijieWarning:
    return CijieWarning("It does not fit the file's layout, as in {example}.", example=example)
