"""Every setting of a training run, and the named presets."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import Any, Self

from cijie.core.errors import CijieError
from cijie.core.models.bert.shape import BertShape
from cijie.core.networks.lstm import LstmShape


@dataclass(frozen=True)
class Recipe:
    shape: LstmShape | BertShape
    steps: int
    batch_units: int  # for each process, padding included
    learning_rate: float
    head_learning_rate: float = 0.0  # for what `bert` adds to its base; 0 for the same rate
    weight_decay: float = 0.01
    warmup: float = 0.05
    decay: bool = True
    label_smoothing: float = 0.0
    classifier_weight: float = 0.05
    seed: int = 1

    window: int = 256  # the longest training sequence, and the served window
    balance: float = 0.6  # corpora are drawn by their size to this power
    joining: float = 0.15  # chance that a line runs on into the next, to learn long lines
    denoising: float = 0.1  # share of sequences that `bert` reads under [UNC]
    bigram_minimum: int = 4
    masking: float = 0.0  # share of units that are shown as the unknown symbol
    grafting: float = 0.0  # made-up lines for each line of a corpus that has bound suffixes
    punctuating: float = 0.0  # share of the lines that get a mark, in a corpus that has none

    folds: int = 8  # a line's counts leave out its own fold; 1 leaves nothing out
    counts_dropout: float = 0.1
    # Shares of sequences that come with a user's short list, or with a whole lexicon.
    sparse_dictionary: float = 0.45
    dense_dictionary: float = 0.05
    dictionary_dropout: float = 0.5
    coining: float = 0.4
    spacing: float = 0.05

    teacher_rows: int = 3  # other rows that each sequence teaches, if there is a teacher
    teacher_weight: float = 1.0
    teacher_units: int = 2_500_000  # the most that the teacher labels of each corpus
    # Whether an `lstm` learns its start's outputs in place of the gold. It may then be slimmer.
    imitating: bool = False
    gold_share: float = 0.0  # how far the gold still counts then, in a sequence's own row

    mixture: bool = False  # whether [UNC] is served as a vote of rows
    mixture_lean: float = 0.0  # how far a new vote favours the small corpora
    evaluations: int = 5
    dev_characters: int = 30_000  # of each corpus

    @property
    def kind(self) -> str:
        return "lstm" if isinstance(self.shape, LstmShape) else "bert"

    def changed(self, assignments: Iterable[str]) -> Self:
        """A copy with settings such as `steps=500` or `hidden=160`."""
        recipe = self
        for assignment in assignments:
            name, _, text = (part.strip() for part in assignment.partition("="))
            if name not in (known := recipe.settings()):
                raise CijieError(
                    "Unknown setting {name!r}. Choose from {choices}.",
                    name=name,
                    choices=", ".join(known),
                )
            change: dict[str, Any] = {name: _parse(name, text, type(known[name]))}
            if hasattr(recipe.shape, name):
                change = {"shape": replace(recipe.shape, **change)}
            recipe = replace(recipe, **change)
        return recipe

    def settings(self) -> dict[str, Any]:
        hidden = {"shape", "rows", "unigrams", "bigrams", "added_symbols"}
        owners = [(owner, item.name) for owner in (self, self.shape) for item in fields(owner)]
        return {name: getattr(owner, name) for owner, name in owners if name not in hidden}


_RANGES: dict[str, tuple[float, float]] = {
    **dict.fromkeys(("steps", "batch_units", "folds", "evaluations", "dev_characters"), (1, 1e12)),
    **dict.fromkeys(("unigram_size", "bigram_size", "hidden"), (1, 4096)),
    **dict.fromkeys(("seed", "bigram_minimum", "teacher_units", "teacher_rows"), (0, 1e12)),
    **dict.fromkeys(
        ("rank", "bottleneck", "head_size", "classifier_weight", "teacher_weight"), (0, 768)
    ),
    "window": (8, 509),
    "layers": (1, 12),
    "shared_layers": (0, 11),
    "bigram_sides": (1, 2),
}


def _parse(name: str, text: str, kind: type) -> object:
    if kind is bool:
        if text.lower() not in ("true", "false"):
            raise CijieError("{name} must be true or false, not {value!r}.", name=name, value=text)
        return text.lower() == "true"
    lowest, highest = _RANGES.get(name, (0, 1))
    try:
        if lowest <= (value := kind(text)) <= highest:
            return value
    except ValueError:
        pass
    raise CijieError(
        "{name} must be a number ({kind}) from {lowest:g} to {highest:g}, not {value!r}.",
        name=name,
        kind=kind.__name__,
        lowest=lowest,
        highest=highest,
        value=text,
    )


PRESETS = {
    # The shipped models. Their steps are what fitted into the minutes of a GPU that they had.
    "lstm": Recipe(
        LstmShape(),
        steps=3_891,
        batch_units=24_000,
        learning_rate=4e-3,
        weight_decay=0.1,
        balance=0.7,
        bigram_minimum=30,
        masking=0.06,
        counts_dropout=0.02,
        mixture=True,
        mixture_lean=0.75,
    ),
    "bert": Recipe(
        BertShape(),
        steps=2_266,
        batch_units=16_000,
        learning_rate=7e-4,
        label_smoothing=0.1,
        classifier_weight=0.5,
        masking=0.03,
        mixture=True,
    ),
    "lstm-cpu": Recipe(
        LstmShape(input_dropout=0.1, output_dropout=0.0),
        steps=5_000,
        batch_units=2_000,
        learning_rate=6e-3,
        bigram_minimum=30,
        masking=0.03,
        counts_dropout=0.02,
        mixture=True,
        dev_characters=15_000,
    ),
    "bert-cpu": Recipe(
        BertShape(layers=6, shared_layers=0, rank=32, dropout=0.0),
        steps=3_000,
        batch_units=500,
        learning_rate=6e-4,
        head_learning_rate=1.5e-3,
        label_smoothing=0.1,
        window=64,
        balance=0.2,
        mixture=True,
        dev_characters=5_000,
    ),
    "open": Recipe(
        BertShape(layers=6, shared_layers=3, rank=32, dropout=0.0),
        steps=2_000,
        batch_units=500,
        learning_rate=6e-4,
        head_learning_rate=1.5e-3,
        label_smoothing=0.1,
        classifier_weight=0.2,
        window=128,
        joining=0.05,
        punctuating=0.6,
        mixture=True,
        evaluations=4,
        dev_characters=8_000,
    ),
    # Sun's Table 2. The paper gives no batch size or coining rate; the steps are 30 epochs of UD.
    "sun": Recipe(
        LstmShape(
            bigram_sides=1,
            bottleneck=0,
            hidden=128,
            head_size=0,
            counts=False,
            input_dropout=0.5,
            output_dropout=0.2,
        ),
        steps=3_700,
        batch_units=1_200,
        learning_rate=1e-3,
        weight_decay=0.0,
        warmup=0.0,
        decay=False,
        classifier_weight=0.0,
        joining=0.0,
        bigram_minimum=2,
        folds=1,
        counts_dropout=0.0,
        sparse_dictionary=0.0,
        dense_dictionary=1.0,
        coining=0.25,
        spacing=0.0,
        evaluations=30,
    ),
    # Chou et al., section 4.2. A batch is their 64 sentences at their mean length of 25.
    "chou": Recipe(
        BertShape(shared_layers=0, rank=0, interface=False),
        steps=170_000,
        batch_units=1_600,
        learning_rate=2e-5,
        warmup=0.1,
        label_smoothing=0.1,
        classifier_weight=1.0,
        window=509,
        balance=1.0,
        joining=0.0,
        folds=1,
        sparse_dictionary=0.0,
        dense_dictionary=0.0,
        spacing=0.0,
        evaluations=34,
    ),
}
# The shipped models' second stage, for `--start` with `--row`.
_ROWS: dict[str, Any] = {
    "batch_units": 500,
    "classifier_weight": 0.0,
    "balance": 0.0,
    "grafting": 1.0,
    "evaluations": 1,
}
PRESETS["lstm-rows"] = replace(
    PRESETS["lstm"], steps=300, learning_rate=5e-4, masking=0.15, **_ROWS
)
# With the export's two pins, these widths fill whole vectors of 16.
PRESETS["lstm-slim"] = replace(
    PRESETS["lstm"],
    shape=LstmShape(bottleneck=46, hidden=78, input_dropout=0.0, output_dropout=0.0),
    steps=4_000,
    batch_units=3_000,
    learning_rate=1.5e-3,
    weight_decay=0.01,
    warmup=0.02,
    balance=0.5,
    masking=0.03,
    grafting=1.0,
    sparse_dictionary=0.75,
    imitating=True,
    evaluations=1,
)
PRESETS["bert-rows"] = replace(
    PRESETS["bert"], shape=BertShape(dropout=0.0), steps=40, learning_rate=1e-3, **_ROWS
)


def preset(name: str) -> Recipe:
    if name.lower() not in PRESETS:
        raise CijieError(
            "Unknown preset {name!r}. Choose from {choices}.", name=name, choices=", ".join(PRESETS)
        )
    return PRESETS[name.lower()]
