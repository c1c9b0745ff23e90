"""The route to what the corpora themselves do."""

from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import ConfigDict

from cijie.core.criteria import ALL, resolve
from cijie.core.evidence.search import Basis, parse_query
from cijie.routes.admission import Requester
from cijie.routes.fields import Reply
from cijie.workbench import corpora

router = APIRouter(tags=["Evidence"])


class CorpusReply(Reply):
    """A count is null where it is not known."""

    model_config = ConfigDict(extra="allow")

    basis: Basis
    """What the counts rest on. `text` and `counts` are exact."""
    whole: int | None
    """As exactly one word."""
    inside: int | None
    """Uncut, in a longer word."""
    cut: int | None


class EvidenceReply(Reply):
    model_config = ConfigDict(extra="allow")

    query: str
    criteria: dict[str, CorpusReply]
    constructions: list[str]
    """Those of the atlas that the string is a case of."""


@router.get("/evidence", response_model=EvidenceReply, summary="Ask how the corpora cut a string")
async def search_evidence(
    requester: Requester,
    query: Annotated[str, Query(description="A string or a pattern.", examples=["两个"])],
    criteria: Annotated[str, Query(description="Names with commas between them.")] = ALL,
) -> dict[str, Any]:
    """The answer is what `cijie evidence --json` prints. It holds no corpus sentence."""
    answer = await requester.work(lambda: corpora.search(requester.workspace, parse_query(query)))
    names = resolve(criteria.split(","), list(answer.criteria))
    return replace(answer, criteria={name: answer.criteria[name] for name in names}).as_json()
