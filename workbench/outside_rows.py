"""Others' words for a stored text. They are a stored text too, and so are owned and kept alike."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from cijie.core.formats.records import Record
from cijie.core.names import unused_name
from cijie.core.outside.added import AddedRows, NamedWords
from cijie.core.outside.aligned import align_row
from cijie.workbench import texts
from cijie.workbench.texts import StoredText
from cijie.workbench.workspace import Workspace


@dataclass(frozen=True)
class RowChoice:
    keywords: tuple[str, ...] = ()
    stored: tuple[tuple[str, StoredText], ...] = ()  # each with the row's name

    @property
    def key(self) -> tuple[Hashable, ...]:
        """Its part of a job's key."""
        return *self.keywords, *(
            part for name, text in self.stored for part in (name, text.identity)
        )


NO_ROWS = RowChoice()


def store(workspace: Workspace, text: StoredText, name: str, words: Sequence[Record]) -> StoredText:
    """Words of another text are refused."""
    align_row(name, texts.records(workspace, text), words)
    taken = (other.name for other in texts.listed(workspace))
    return texts.add(workspace, unused_name(f"{name} · {text.name}", taken), words)


def load(workspace: Workspace, choice: RowChoice) -> AddedRows:
    workspace.require()
    given = [NamedWords(name, texts.records(workspace, text)) for name, text in choice.stored]
    return AddedRows.of(choice.keywords, given)
