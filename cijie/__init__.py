"""Cijie: Chinese word segmentation under ten criteria.

>>> from cijie import Segmenter
>>> Segmenter().segment("我们喜欢语言学", "PKU").words
['我们', '喜欢', '语言学']
"""

from typing import TYPE_CHECKING

from cijie.core.errors import CijieError, CijieWarning

if TYPE_CHECKING:
    from cijie.api import Segmenter
    from cijie.core.text.segmentation import Segmentation

__all__ = ["CijieError", "CijieWarning", "Segmentation", "Segmenter"]


def __getattr__(name: str) -> object:
    """Commands that need no model should not wait for numpy and ONNX Runtime."""
    if name == "__version__":
        from importlib.metadata import version

        return version(__name__)
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from cijie import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
