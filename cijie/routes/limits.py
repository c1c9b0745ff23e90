"""How much a program may ask of the API."""

from dataclasses import dataclass

REQUESTS_A_MINUTE = 1200


@dataclass(frozen=True)
class Limits:
    """Those of size are for one request, and the others for one person."""

    requests_a_minute: int = REQUESTS_A_MINUTE
    requests_at_once: int = 64
    body_bytes: int = 4_000_000
    texts: int = 10_000
    entries: int = 10_000
    # Either is some seconds of work under all rows, well within a proxy's patience.
    characters: int = 200_000
    bert_characters: int = 2_000

    def characters_for(self, kind: str) -> int:
        return self.bert_characters if kind == "bert" else self.characters
