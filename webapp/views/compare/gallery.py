"""Sentences on which the criteria part ways, in both scripts."""

from typing import NamedTuple

from cijie.webapp.i18n import mark


class Example(NamedTuple):
    topic: str
    simplified: str
    traditional: str


OPENING_TEXT = "王建华在2019年3月第一次见到这两位科学家。"

EXAMPLES = (
    Example(
        mark("Names"),
        "李晓明教授和陈美玲医生在北京大学图书馆见面。",
        "李曉明教授和陳美玲醫生在北京大學圖書館見面。",
    ),
    Example(
        mark("Dates"),
        "展览从2024年5月18日上午9点起向公众开放。",
        "展覽從2024年5月18日上午9點起向公眾開放。",
    ),
    Example(
        mark("Numbers"),
        "第一批三百多个座位，两个小时就卖出了85%。",
        "第一批三百多個座位，兩個小時就賣出了85%。",
    ),
    Example(
        mark("Idioms"),
        "他总说百闻不如一见，凡事不能半途而废。",
        "他總說百聞不如一見，凡事不能半途而廢。",
    ),
    Example(
        mark("Suffixes"),
        "委员会请科学家们谈谈博物馆现代化的可能性。",
        "委員會請科學家們談談博物館現代化的可能性。",
    ),
    Example(
        mark("Ambiguity"),
        "这位研究生研究生命的起源，乒乓球拍卖完了才回家。",
        "這位研究生研究生命的起源，乒乓球拍賣完了才回家。",
    ),
)
