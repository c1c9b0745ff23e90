"""What the bodies of all requests share."""

from typing import Annotated, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, FailFast, JsonValue, StringConstraints
from starlette.exceptions import HTTPException

T = TypeVar("T")

# Any constraint makes pydantic refuse half a surrogate pair, which no answer could repeat.
Text = Annotated[str, StringConstraints(min_length=0)]
# R writes a vector of one as a lone value.
Several = Annotated[
    list[T], FailFast(), BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Reply(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


def example(**fields: JsonValue) -> ConfigDict:
    """A body for the description, and for the documentation page to send."""
    return ConfigDict(json_schema_extra={"examples": [fields]})


def require_within(count: int, most: int, what: str) -> None:
    if count > most:
        detail = f"A request may hold {most:,} {what}, and this has {count:,}. Send it in parts."
        raise HTTPException(413, detail)
