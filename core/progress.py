"""How long work says how far it is."""

from collections.abc import Callable

# Takes how much is done and the total, in any unit. A total of 0 is unknown. It may raise, to stop.
Progress = Callable[[float, float], None]


def unwatched(_done: float, _total: float) -> None:
    """The progress of work that nobody waits for."""
