"""The exception and the warning that users are meant to read."""

import warnings
from collections.abc import Iterable


class CijieError(Exception):
    """A mistake that the user can fix, as one line that names the cause and the fix.

    The template and its values stay apart so that the app can translate the message:
    `CijieError("{file} is empty. Add some text.", file=name)`. A command's flag stands alone in
    brackets, which pages leave out: "Set the encoding (--encoding)."
    """

    def __init__(self, template: str, /, **values: object) -> None:
        super().__init__(template)
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return self.template.format(**self.values) if self.values else self.template


class NotTextError(CijieError, TypeError):
    """A program gave something else where a text belongs, such as a table's empty cell."""

    @property
    def position(self) -> int | None:
        """Its place among the texts, from 0."""
        position = self.values.get("position")
        return position if isinstance(position, int) else None


class CijieWarning(CijieError, UserWarning):  # noqa: N818
    """A notice that a part of a file was left out, may have been misread, or may be refused."""


def warn(notices: Iterable[CijieWarning]) -> None:
    """How a reader of paths passes on its notices. A command prints them on standard error."""
    for notice in notices:
        warnings.warn(notice, stacklevel=2)
