"""The one exception that users are meant to read."""


class CijieError(Exception):
    """A mistake that the user can fix, as one line that names the cause and the fix.

    The template and its values stay apart so that the app can translate the message:
    `CijieError("{file} is empty. Add some text.", file=name)`.
    """

    def __init__(self, template: str, /, **values: object) -> None:
        super().__init__(template)
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return self.template.format(**self.values) if self.values else self.template
