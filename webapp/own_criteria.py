"""The criteria that users have learned from their gold, as rows of any model."""

from core.adaptation.stored import with_own_criteria

__all__ = ["with_own_criteria"]
