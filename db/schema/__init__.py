"""The tables, one module a subject."""

import pkgutil
from importlib import import_module

from sqlalchemy import MetaData

from cijie.db.schema.base import metadata


def whole_schema() -> MetaData:
    """The metadata, once every subject has added its tables to it."""
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return metadata
