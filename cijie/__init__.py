"""Cijie: Chinese word segmentation under ten criteria.

>>> from cijie import Segmenter
>>> Segmenter().segment("我们喜欢语言学", "PKU").words
['我们', '喜欢', '语言学']
"""

from importlib import import_module
from typing import TYPE_CHECKING

from cijie.core.errors import CijieError, CijieWarning, NotTextError

__all__ = [
    "CijieError",
    "CijieWarning",
    "NotTextError",
    "Segmentation",
    "Segmenter",
    "TextComparison",
    "WordTree",
    "agree",
    "atlas",
    "audit",
    "convert",
    "evidence",
    "read_gold",
    "reformat",
    "score",
]

_HOMES = {
    "Segmentation": "cijie.core.text.segmentation",
    "Segmenter": "cijie.api.segmenter",
    "TextComparison": "cijie.api.comparison",
    "WordTree": "cijie.api.tree",
    "agree": "cijie.api.scoring",
    "atlas": "cijie.api.evidence",
    "audit": "cijie.api.gold",
    "convert": "cijie.api.gold",
    "evidence": "cijie.api.evidence",
    "read_gold": "cijie.api.scoring",
    "reformat": "cijie.api.formats",
    "score": "cijie.api.scoring",
}

if TYPE_CHECKING:
    from cijie.api.comparison import TextComparison
    from cijie.api.evidence import atlas, evidence
    from cijie.api.formats import reformat
    from cijie.api.gold import audit, convert
    from cijie.api.scoring import agree, read_gold, score
    from cijie.api.segmenter import Segmenter
    from cijie.api.tree import WordTree
    from cijie.core.text.segmentation import Segmentation

    __version__: str
else:  # hidden from type checkers, which would otherwise accept any name

    def __getattr__(name: str) -> object:
        """Commands that need no model should not wait for numpy and ONNX Runtime."""
        if name == "__version__":
            from importlib.metadata import version

            return version(__name__)
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
