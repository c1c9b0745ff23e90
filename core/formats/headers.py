"""Finds a table's header, below any title, and the column that holds the text."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from cijie.core.errors import CijieError
from cijie.core.formats.decoding import HAN
from cijie.core.formats.records import ReadOptions
from cijie.core.formats.tables import Row
from cijie.core.text.folding import fold

TEXT_NAMES = (
    *("text", "sentence", "content", "utterance", "paragraph", "body"),
    *("文本", "句子", "正文", "原文", "内容", "內容", "语料", "語料", "例句", "语句", "語句"),
)
Columns = Sequence[tuple[str, list[str]]]  # each would-be label, and the cells under it

_TITLE_ROWS = 20
_MOST_TITLES = 3
_LONGEST_TOPIC = 4
_NUMBER = re.compile(r"[-+]?\d[-\d.,:/ ]*")
_PROSE = re.compile("[，。！？；]|.{40}")
# These three are matched against folded cells.
_LABEL = re.compile(
    r"(id|no\.?|name|english|pinyin|definition|meaning|description|category|kind|criteria|notes?|"
    r"comments?|remark|freq(uency)?|count|tag|pos|(zh|en)([-_][a-z]{2,4})?|"
    r"方式|标准|方面|得分|简介|例句|(源|目标)语言|(?![没无不有很好])(?P<qualifier>.{0,4}?)"
    r"(名称|[全简]称|[序编]号|姓名|类[别型]|分类|[释定含]义|解释|注释|说明|备注|[英中译]文|拼音|"
    r"术语|词[语条性频]|频[次率]|问题|回答|答案|评[论价语]|意见|反馈|留言|内容|标题|来源|作者|日期)"
    r")( ?\(.*\))?"
)
# Labels in a survey, but common words too: they count only beside others.
_FIELD = re.compile(
    r"label|score|rating|date|time|user|author|speaker|title|source|topic|question|answer|"
    r"response|review|维度|项目|主题|话题|用户|说话人|时间|看法|建议|描述|评分|"
    r"发言人?|话语|角色|台词|摘要|微博|帖子|昵称|地区|性别|[产商]品"
)
_TITLE = re.compile(
    r"(.{2,}(词[表典库汇语条]|(语|汇|条|览|照|总|称|列)表|清单|名单|汇总|大全|一览|术语|用语|名称|"
    r"(名|新|生|热|单|关键|常用)词| list| terms)|.*(glossary|vocabulary))( ?\(.*\))?|"
    r"(附[录件表]|表) ?[\d一二三四五六七八九十]+[ .、:].*|"
    r".*\d{4}[-/.年]\d\d?[-/.月].*|[^:]{2,6}: ?[^/].*"
)


class NoSuchColumnError(CijieError):
    pass


class Subject(NamedTuple):
    """What a table is read for."""

    names: Collection[str]  # of the column that holds it, folded
    is_prose: bool  # and so unlike a label, as a word is not


TEXTS = Subject({fold(name) for name in TEXT_NAMES}, is_prose=True)


class Heading(NamedTuple):
    titles: Sequence[Row]
    header: Row | None
    body: Sequence[Row]  # the rest of the sample
    is_doubtful: bool = False  # the header could as well be the first row of the data


def find_heading(sample: Sequence[Row], subject: Subject, options: ReadOptions) -> Heading:
    """Parts a table's first rows. Whatever stands above the header is a title."""
    if options.column and not options.column.isdecimal():
        subject = subject._replace(names={*subject.names, plain(options.column)})
    if options.header_row is None:
        top = range(min(len(sample), _TITLE_ROWS))
        named = (index for index in top if _has_known_names(sample, index, subject))
        if (index := next(named, None)) is None:
            index = _find_by_shape(sample, subject)
    else:
        asked = (i for i, row in enumerate(sample) if row.line >= (options.header_row or 0))
        index = next(asked, None) if options.header_row else None
    if index is not None:
        header, body = sample[index], sample[index + 1 :]
        return Heading(sample[:index], header, body, _is_doubtful(header, body, subject))
    titles = 0 if subject.is_prose or options.header_row == 0 else _count_titles(sample)
    return Heading(sample[:titles], None, sample[titles:])


def _has_known_names(sample: Sequence[Row], index: int, subject: Subject) -> bool:
    row, above, body = sample[index], sample[:index], sample[index + 1 :]
    labels = [plain(cell) for cell in row.cells if cell.strip()]
    known = _known(labels, subject)
    if not known or any(map(_NUMBER.fullmatch, labels)):
        return False
    peers = [other for other in above if _filled(other) >= len(labels) and not _is_title(other)]
    if len(labels) == 1:
        # Further down a list of words, 句子 may be one of them.
        is_apart = not peers or labels[0].isascii() or above[-1].line < row.line - 1
        is_under_title = index == 1 and len(above[0].cells[-1]) > 3
        is_only_column = subject.is_prose and len(sample[-1].cells) == 1 and not above
        is_named = labels[0] in subject.names or (is_only_column and _is_label(known))
        return is_named and (is_apart or is_under_title) and not _has_prose(peers[1:])
    if len(known) * 2 > len(labels):
        return not (_has_prose(peers[1:]) or _is_among_words(row, peers, subject))
    # One name among other cells may be a value, as 内容 is in a column of topics.
    columns = _columns(row, body)
    recurs = any(label in cells for label, cells in columns)
    is_brief = all(len(HAN.findall(label)) <= 6 or label.endswith("?") for label in labels)
    is_wide = len(labels) > 2 and any(label in subject.names for label in labels)
    is_topic = subject.is_prose and _stands_over_topics(columns, subject)
    return _is_label(known) and not (peers or is_topic) and (is_wide or (is_brief and not recurs))


def _is_label(known: Sequence[str]) -> bool:
    return not all(map(_FIELD.fullmatch, known))


def _is_among_words(row: Row, peers: Sequence[Row], subject: Subject) -> bool:
    """Further down a glossary, 名称 and name are one more pair."""
    scripts = [[bool(HAN.search(cell)) for cell in other.cells] for other in (row, *peers)]
    is_pair = len(set(scripts[0])) > 1 and scripts[0] in scripts[1:]
    return not subject.is_prose and (is_pair or len(peers) > _MOST_TITLES)


def _stands_over_topics(columns: Columns, subject: Subject) -> bool:
    """Whether a Chinese name for the text has mere words under it, and prose lies beside them."""
    named = [
        cells for label, cells in columns if HAN.search(label) and plain(label) in subject.names
    ]
    has_words = any(cells and max(map(len, cells)) <= _LONGEST_TOPIC for cells in named)
    has_prose = any(_mostly(lambda c: len(HAN.findall(c)) > _LONGEST_TOPIC, c) for _, c in columns)
    return has_words and has_prose and not _has_numbers(columns)


def _is_doubtful(header: Row, body: Sequence[Row], subject: Subject) -> bool:
    labels = [plain(cell) for cell in header.cells if cell.strip()]
    known = _known(labels, subject)
    if any(label in subject.names for label in labels) or len(known) * 2 > len(labels) > 1:
        return False
    # 评论 is hardly anything but a label, while 没有意见 may be an answer.
    is_bare = any(not found["qualifier"] for label in known if (found := _LABEL.fullmatch(label)))
    if is_bare and (len(labels) == 1 or _has_numbers(_columns(header, body))):
        return False
    return any(map(HAN.search, labels)) or not (known or _has_numbers(_columns(header, body)))


def _known(labels: Iterable[str], subject: Subject) -> list[str]:
    patterns = (_LABEL, _FIELD) if subject.is_prose else (_LABEL,)
    return [
        label
        for label in labels
        if label in subject.names or any(pattern.fullmatch(label) for pattern in patterns)
    ]


def _find_by_shape(sample: Sequence[Row], subject: Subject) -> int | None:
    """The first full row of labels that are unlike the cells under them."""
    usual = _usual_width(sample)
    for index, row in enumerate(sample[: _TITLE_ROWS if usual > 1 else 1]):
        if _filled(row) < usual:
            continue
        if _has_prose([row]):
            break
        if any(_NUMBER.fullmatch(cell.strip()) for cell in row.cells):
            # Notes such as "Date, 2024" may be as wide as the table.
            if subject.is_prose or _is_title(row):
                continue
            break
        columns = _columns(row, sample[index + 1 :])
        if _has_numbers(columns) or (_is_unlike_prose if subject.is_prose else _is_foreign)(
            columns
        ):
            return index
    return None


def _columns(row: Row, body: Sequence[Row]) -> Columns:
    return [(cell.strip(), cells_of(body, i)) for i, cell in enumerate(row.cells) if cell.strip()]


def _has_numbers(columns: Columns) -> bool:
    return any(_mostly(_NUMBER.fullmatch, cells) for _, cells in columns)


def _is_foreign(columns: Columns) -> bool:
    """Whether a Chinese label stands over a column of translations, beside one of words."""
    foreign = [
        label for label, cells in columns if len(cells) > 1 and not any(map(HAN.search, cells))
    ]
    return len(foreign) < len(columns) and any(map(HAN.search, foreign))


def _is_unlike_prose(columns: Columns) -> bool:
    if any(label in cells for label, cells in columns):
        return False
    if not any(HAN.search(label) for label, _ in columns):
        return any(_mostly(HAN.search, cells) for _, cells in columns)
    return len(columns) > 1 and all(
        len(label) <= 6 and min(map(len, cells), default=0) > len(label) + 1
        for label, cells in columns
    )


def _count_titles(sample: Sequence[Row]) -> int:
    """Rows at the top that read as titles, or lone cells above rows that all have more."""
    widths = [_filled(row) for row in sample]
    lone = next((index for index, width in enumerate(widths) if width > 1), 0)
    if 0 < lone <= _MOST_TITLES and len(widths) - lone > 2 and min(widths[lone:]) > 1:
        return lone
    if len(sample) > 2 and widths[0] == 1 and _stands_apart(sample):
        return 1
    titled = next((index for index, row in enumerate(sample) if not _is_title(row)), 0)
    # A long list may well hold a word that reads as a title, such as 电子词典.
    is_rare = sum(map(_is_title, sample[titled:])) * 20 < len(sample)
    return titled if titled <= _MOST_TITLES and is_rare else 0


def _stands_apart(sample: Sequence[Row]) -> bool:
    """Whether the only empty rows are those under the first."""
    return (
        sample[1].line > sample[0].line + 1 and sample[-1].line - sample[1].line == len(sample) - 2
    )


def _is_title(row: Row) -> bool:
    return any(len(cell) < 100 and _TITLE.fullmatch(plain(cell)) for cell in row.cells)


def _has_prose(rows: Iterable[Row]) -> bool:
    return any(_PROSE.search(cell) for row in rows for cell in row.cells)


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in filter(None, row.cells))


def _usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(map(_filled, rows))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _mostly(test: Callable[[str], object], cells: Sequence[str]) -> bool:
    return sum(bool(test(cell)) for cell in cells) > 0.8 * len(cells)


def plain(cell: str) -> str:
    return fold(cell).strip()


def cells_of(rows: Iterable[Row], index: int) -> list[str]:
    return [cell for _, cells in rows if index < len(cells) and (cell := cells[index].strip())]


def column_names(labels: Sequence[str], width: int = 0) -> list[str]:
    """Distinct names for the columns. One with no label is called by its number."""
    names: dict[str, None] = {}
    copies: Counter[str] = Counter()
    for number, label in enumerate([*labels, *[""] * (width - len(labels))], 1):
        name = base = label.strip() or str(number)
        while name in names:
            copies[base] += 1
            name = f"{base} ({copies[base] + 1})"
        names[name] = None
    return list(names)


def find_text_column(
    file: str, names: Sequence[str], body: Sequence[Row], asked: str | None
) -> int:
    folded = [name.casefold() for name in names]
    if asked is not None:
        if asked in names:
            return names.index(asked)
        if asked.casefold() in folded:
            return folded.index(asked.casefold())
        if asked.isdecimal() and 1 <= int(asked) <= len(names):
            return int(asked) - 1
        raise NoSuchColumnError(
            "{file} has no column {name!r}. Choose from {choices}.",
            file=file,
            name=asked,
            choices=", ".join(map(repr, names)),
        )
    if named := [folded.index(name) for name in TEXT_NAMES if name in folded]:
        return named[0]
    columns = ["".join(cells_of(body, index)) for index in range(len(names))]
    sizes = [len(HAN.findall(column)) for column in columns]
    likely = [index for index, size in enumerate(sizes) if size * 2 >= max(sizes)]
    if len(likely) > 1 and body:
        raise CijieError(
            "{file}: the text could be in any of the columns {choices}. Choose one (--column).",
            file=file,
            choices=", ".join(repr(names[index]) for index in likely),
        )
    return likely[0]
