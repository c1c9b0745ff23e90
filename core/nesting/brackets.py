"""A nesting as one line of brackets."""

import re
from collections.abc import Sequence

from cijie.core.nesting.tree import Nesting, Node

_RESERVED = re.compile(r"[][{}|,\\\s]")


def brackets(nesting: Nesting, *, labelled: bool = False) -> str:
    """`[中华 人民]` holds its parts, and `{研究 生命 | 研究生 命}` readings that cross.

    If `labelled`, each bracket opens with the rows that have its word: `[MSRA [PKU 江] …]`.
    """
    return _parts(nesting.trees, labelled)


def _parts(nodes: Sequence[Node], labelled: bool) -> str:
    return " ".join(_node(node, labelled) for node in nodes)


def _node(node: Node, labelled: bool) -> str:
    readings = [_parts(division.parts, labelled) for division in node.divisions]
    inside = f"{{{' | '.join(readings)}}}" if len(readings) > 1 else "".join(readings)
    if labelled and node.rows:
        return f"[{','.join(map(_escape, node.rows))} {inside or _escape(node.text)}]"
    return f"[{inside}]" if node.rows and inside else inside or _escape(node.text)


def _escape(text: str) -> str:
    return _RESERVED.sub(lambda found: "\\" + (found[0].strip() or " "), text)
