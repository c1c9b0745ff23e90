"""The stored own criteria that a command or a `Segmenter` names."""

from collections.abc import Sequence

from cijie.core.criteria import BUILT_IN, OPEN, UNC, unknown
from cijie.core.models.model import Model
from cijie.core.storage import has_stored_work


def with_own_criteria(model: Model, names: Sequence[str]) -> Model:
    """The model with a further row for each name that is an own criterion's.

    The database is opened only for a name that the model lacks.
    """
    if not (unknown(names, model.criteria) and has_stored_work()):
        return model
    # SQLAlchemy is slow to import.
    from cijie.workbench.criteria import added_to
    from cijie.workbench.workspace import open_workspace

    with open_workspace() as workspace:
        return added_to(workspace, model, names)


def known_criteria() -> tuple[str, ...]:
    """The rows to which an entry may be limited, whichever model is in use."""
    if not has_stored_work():
        return (*BUILT_IN, *OPEN, UNC)
    from cijie.workbench.criteria import scopes
    from cijie.workbench.workspace import open_workspace

    with open_workspace() as workspace:
        return scopes(workspace)
