"""The criteria that users have learned from their gold, as rows of any model."""

from core.models.model import Model


def with_own_criteria(model: Model) -> Model:
    return model
