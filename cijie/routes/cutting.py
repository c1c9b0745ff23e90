"""The routes that cut text. Each answers with the JSON of the command of its name."""

from collections.abc import Sequence
from typing import Literal

from fastapi import APIRouter, Response
from pydantic import ConfigDict, Field
from starlette.exceptions import HTTPException

from cijie.api.arguments import numbered_records
from cijie.core.comparison.analysis import analyse
from cijie.core.comparison.disagreements import Overlap
from cijie.core.comparison.report import Selection, make_report
from cijie.core.comparison.table_names import ReportTable
from cijie.core.criteria import ALL, UNC, resolve
from cijie.core.engine import Engine
from cijie.core.errors import CijieWarning
from cijie.core.evidence.grading import GradingEngine
from cijie.core.formats.line_writers import jsonl_lines
from cijie.core.formats.records import Record
from cijie.core.models.model import Model
from cijie.core.models.own.model import AdaptedModel
from cijie.core.pipeline import cut_records
from cijie.core.rows import ModelRows
from cijie.core.text.grades import Grade
from cijie.dictionaries import typed_dictionaries
from cijie.routes.admission import Admitted, Requester
from cijie.routes.fields import Body, Reply, Several, Text, example, require_within
from cijie.routes.limits import Limits
from cijie.webapp.server import hosting
from cijie.webapp.server.offered_models import Failed
from cijie.workbench import criteria, dictionaries

router = APIRouter(tags=["Text"])


class _Cutting(Body):
    texts: Several[Text]
    """Each is cut alone, and may hold line breaks."""
    criteria: Several[Text] = Field([UNC], min_length=1, max_length=100)
    """The model's or your own, in any letter case, or `all` for those of the model."""
    model: Text | None = None
    """One that the server offers. By default its first, as a rule `lstm`."""
    dictionaries: Several[Text] = Field([], max_length=100)
    """The names of stored dictionaries, whether they are switched on or not."""
    active_dictionaries: bool = False
    """Also use those that are switched on for you, as the app's pages do."""
    suggest: Several[Text] = Field([])
    """Words to suggest to the model, for this request only."""
    force: Several[Text] = Field([])
    """Words that are always one word, for this request only."""
    evidence: bool = False
    """Grade each word as its standard's convention or a doubt."""


class SegmentRequest(_Cutting):
    model_config = example(texts=["王建华见到两位科学家"], criteria=["PKU", "MSRA"], words=True)

    words: bool = False
    """Add the words as strings, for languages that do not count code points."""


class CompareRequest(_Cutting):
    model_config = example(texts=["王建华见到两位科学家"], tables=["disagreements"])

    criteria: Several[Text] = Field([ALL], min_length=1, max_length=100)
    """Two or more, of the model's or your own, or `all` for those of the model."""
    tables: Several[ReportTable] = Field(list(ReportTable), max_length=100)
    """Only these tables."""
    search: Text = ""
    """Only strings, words and terms that hold this."""
    kind: Overlap | None = None
    """Only these disagreements."""
    top: int | None = Field(None, ge=1, le=10**9)
    """The length of each list."""
    group_numbers: bool = True
    """Count 3月 and 12月 as one disagreement, #月."""
    punctuation: bool = False
    """Count punctuation and symbols as words."""
    sure_only: bool = False
    """Only disagreements between words whose grades are sure."""


class SegmentedLine(Reply):
    text: str
    """The text, untouched."""
    spans: dict[str, list[tuple[int, int]]]
    """For each criterion, each word's start and end, in code points from 0."""
    words: dict[str, list[str]] | None = None
    """For each criterion, if they were asked for."""
    grades: dict[str, list[Grade]] | None = None
    """One for each span, with `evidence`."""
    confidence: dict[str, list[float]] | None = None
    """One for each span, with `evidence`."""
    model: str
    dictionaries: list[str]
    model_terms: str | None = None
    """What the model may be used for."""
    version: Literal[1]


class SegmentReply(Reply):
    results: list[SegmentedLine]
    """One for each text, in order."""


class CompareReply(Reply):
    """It also has a key for each table: a list with an object for each line."""

    model_config = ConfigDict(extra="allow")

    model: str
    dictionaries: list[str]
    criteria: list[str]
    lines: int
    """The texts that are not blank."""
    characters: int


@router.post("/segment", response_model=SegmentReply, summary="Cut texts into words")
async def segment(asked: SegmentRequest, requester: Requester) -> Response:
    """Each result is the line that `cijie segment --format jsonl` writes."""
    model = _model_for(asked, requester)

    def work() -> str:
        engine, names = _engine_for(asked, requester, model, asked.evidence)
        results = cut_records(map(Record, asked.texts), [ModelRows(engine, names)])
        lines = jsonl_lines(results, engine.provenance, with_words=asked.words)
        return f'{{"results": [{", ".join(map(str.rstrip, lines))}]}}'

    return Response(await requester.work(work), media_type="application/json")


@router.post("/compare", response_model=CompareReply, summary="Find where criteria disagree")
async def compare(asked: CompareRequest, requester: Requester) -> Response:
    """The answer is what `cijie compare --json` prints. Lines count the texts from 1."""
    model = _model_for(asked, requester)
    selection = Selection(
        asked.search, asked.kind, asked.top, asked.group_numbers, asked.punctuation, asked.sure_only
    )
    is_graded = asked.evidence or asked.sure_only

    def work() -> str:
        engine, names = _engine_for(asked, requester, model, is_graded)
        analysis = analyse(engine, numbered_records(asked.texts), names)
        tables = list(dict.fromkeys(asked.tables))
        return make_report(analysis, engine.provenance, tables, selection).to_json()

    return Response(await requester.work(work), media_type="application/json")


def _model_for(asked: _Cutting, requester: Admitted) -> Model:
    """The model that was asked for, if the request's lists are within the limits."""
    model, limits = _offered(asked.model), requester.limits
    require_within(len(asked.texts), limits.texts, "texts")
    require_within(len(asked.suggest) + len(asked.force), limits.entries, "entries")
    return model


def _require_short(texts: Sequence[str], model: Model, limits: Limits) -> None:
    """An own criterion may be built on a slower model than the one that was asked for."""
    own = model.own.values() if isinstance(model, AdaptedModel) else ()
    for used in (*(criterion.base for criterion in own), model):
        most = limits.characters_for(used.manifest.kind)
        require_within(sum(map(len, texts)), most, f"characters for {used.name}")


def _offered(name: str | None) -> Model:
    models = hosting.current().models
    unready, ready = models.unready, models.ready
    if name is None or name in ready:
        return ready[name or next(iter(ready))]
    if name not in unready:
        choices = ", ".join(ready | unready)
        raise HTTPException(422, f"This server has no model {name!r}. Choose from {choices}.")
    state = unready[name]
    reason = state.error if isinstance(state, Failed) else "It is still loading."
    raise HTTPException(503, f"{name} is not ready. {reason}")


def _engine_for(
    asked: _Cutting, requester: Admitted, model: Model, is_graded: bool
) -> tuple[Engine, tuple[str, ...]]:
    workspace, names = requester.workspace, ",".join(asked.criteria).split(",")
    model = criteria.added_to(workspace, model, names)
    _require_short(asked.texts, model, requester.limits)
    ids = {dictionaries.named(workspace, name).id for name in asked.dictionaries}
    if asked.active_dictionaries:
        ids |= {stored.id for stored in dictionaries.listed(workspace) if stored.active}
    in_use = dictionaries.in_memory(workspace, ids) if ids else []
    in_use += typed_dictionaries(asked.suggest, asked.force, _refuse_entry)
    kind = GradingEngine if is_graded else Engine
    return kind(model, in_use), resolve(names, model.criteria)


def _refuse_entry(notices: Sequence[CijieWarning]) -> None:
    """An answer has no place for a warning."""
    for notice in notices:
        raise HTTPException(422, f"{notice.values['text']!r}: {notice.values['reason']}")
