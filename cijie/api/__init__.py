"""The Python API, a module for each subject. Programs import its names from `cijie`."""

from cijie.api.segmenter import Segmenter
from cijie.core.text.segmentation import Segmentation

__all__ = ["Segmentation", "Segmenter"]
