"""The sentences of a paragraph."""

import re
from dataclasses import replace
from itertools import pairwise

from cijie.core.formats.records import Record
from cijie.core.text.alignment import align
from cijie.core.text.segmentation import Segmentation

_QUOTES = {"“": "”", "‘": "’", "「": "」", "『": "』", '"': '"', "＂": "＂", "'": "'"}
_BRACKETS = {"（": "）", "(": ")", "【": "】", "[": "]", "〔": "〕", "《": "》", "〈": "〉"}
_PAIRS = _QUOTES | _BRACKETS
_CLOSING = re.compile(r'[”’」』）)】\]〕》〉]|["＂](?!\S)')  # even with no mark that it closes
# The apostrophe of it's is no quotation mark.
_MARK = re.compile(
    f"(?!(?<=[A-Za-z])['’][A-Za-z])[{re.escape(''.join([*_PAIRS, *_PAIRS.values()]))}]"
)
_INCHES = re.compile(r"(?<=\d)[\"']")
# An ASCII mark counts only after Chinese, as in no URL.
_STOP = re.compile(r"(?:[。｡！？]|(?<=[\u3400-\u9fff])[!?])[。！？!?…]*")
_LEAD_INS = set("：:，,")
_BEFORE_SENTENCE = {"", *"。｡！？!?…\r\n"}
# Who spoke, said after the speech: “去吗？”他问。
_SPEAKER = re.compile(r"\w{1,12}(?:[说說问問喊叫]道?|[答笑嚷吼]道|回答)[。，,]")
_GOES_ON = re.compile(
    r"[，,、；;：:。！？]|的(?!确)|地(?=[说問问喊叫])|之类|之類|等等|便|[却卻]|就(?![在是算这這])"
)
_LONGEST_PAIR = 200  # a longer quotation holds sentences of its own, wherever it stands


def sentence_ends(text: str) -> set[int]:
    """A closing mark stays with its sentence, which goes on after a quotation inside it."""
    pairs = _pairs(text)
    openers, closers = {start for start, _ in pairs}, {end - 1 for _, end in pairs}
    before = {start: text[max(start - 4, 0) : start].rstrip(" \t\u3000")[-1:] for start in openers}
    unintroduced = {
        end - 1 for start, end in pairs if text[start] in _QUOTES and before[start] not in _LEAD_INS
    }
    ends = set()
    for stop in _STOP.finditer(text):
        end = stop.end()
        while end in closers or (_CLOSING.match(text, end) and end not in openers):
            end += 1
        is_attributed = end - 1 in unintroduced and _SPEAKER.match(text, end)
        if end == stop.end() or not (is_attributed or _GOES_ON.match(text, end)):
            ends.add(end)
    own_ends = set(ends)
    for start, end in pairs:
        is_introduced = text[start] in _QUOTES and before[start] in _LEAD_INS
        is_speech = is_introduced or before[start] in _BEFORE_SENTENCE or start in own_ends
        if (text[start] in "《〈" or not is_speech) and end - start <= _LONGEST_PAIR:
            # A full stop is put inside a quotation only where the sentence ends with it.
            is_last = text[start] in _QUOTES and text[end - 2] == "。"
            ends.difference_update(range(start + 1, end if is_last else end + 1))
    return ends | {match.start() for match in re.finditer("[\r\n]", text)}


def _pairs(text: str) -> list[tuple[int, int]]:
    """The span of each quotation and bracket that is closed."""
    pairs = []
    opened: dict[str, list[int]] = {closer: [] for closer in _PAIRS.values()}
    for mark in _MARK.finditer(text):
        if starts := opened.get(mark[0]):
            pairs.append((starts.pop(), mark.end()))
        elif mark[0] in _PAIRS and not _INCHES.match(text, mark.start()):
            opened[_PAIRS[mark[0]]].append(mark.start())
    return pairs


def split_sentences(record: Record) -> list[Record]:
    """Each sentence keeps the paragraph's line and columns, and its share of the words."""
    text, words, rows = record.text, record.segmentation, record.rows or {}
    ends = sentence_ends(text)
    for row in [words] if words else rows.values():
        ends &= set(row.bounds[:, 1].tolist())
    sentences = []
    for start, end in pairwise(sorted({0, *ends, len(text)})):
        if sentence := text[start:end].strip():
            own = _share(words, start, end) if words else None
            own_rows = {name: _share(row, start, end) for name, row in rows.items()} or None
            sentences.append(replace(record, text=sentence, segmentation=own, rows=own_rows))
    return sentences or [record]


def _share(row: Segmentation, start: int, end: int) -> Segmentation:
    first, last = row.bounds[:, 0].searchsorted([start, end])
    words = (row.text[a:b] for a, b in row.bounds[first:last].tolist())
    return align(row.text[start:end].strip(), words)
