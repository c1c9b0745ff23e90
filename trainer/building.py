"""A fresh network with its vocabulary, and a trained one as a model folder."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from safetensors.torch import save

from cijie.core.arrays import Symbols
from cijie.core.models.bert.base import base_folder
from cijie.core.models.bert.shape import BertShape
from cijie.core.models.lexicon import Lexicon
from cijie.core.models.manifest import ADAPTER, COUNTS, VOCABULARY, Manifest
from cijie.core.models.vocabulary import Vocabulary
from cijie.core.networks.bert import BertNetwork
from cijie.core.networks.export import export_lstm
from cijie.core.networks.lstm import LstmNetwork, LstmShape
from cijie.core.storage import replacing
from cijie.core.text.folding import fold, variant_classes
from cijie.core.text.units import DIGIT_SYMBOLS, EMOJI_SYMBOL, LETTER_SYMBOLS
from cijie.trainer.recipes import Recipe

AnyNetwork = LstmNetwork | BertNetwork

# Symbols that BERT lacks or that stand for a class, and the token that each starts from.
_STAND_INS = {
    **dict(zip("“”‘’—…", "「」『』─⋯", strict=True)),
    **dict(zip(DIGIT_SYMBOLS, ("3", "12", "150", "1998", "10000"), strict=True)),
    **dict(zip(LETTER_SYMBOLS, ("a", "ok", "ok", "google"), strict=True)),
    EMOJI_SYMBOL: "❤",
}
_OWN_EMBEDDING_MINIMUM = {"lstm": 2, "bert": 20}


def build(recipe: Recipe, symbols: Symbols, lexicon: Lexicon) -> tuple[AnyNetwork, Vocabulary]:
    frequent = np.flatnonzero(np.bincount(symbols) >= _OWN_EMBEDDING_MINIMUM[recipe.kind])
    characters = list(map(chr, frequent))
    shape = replace(recipe.shape, rows=len(lexicon.rows))
    if isinstance(shape, BertShape):
        return _build_bert(shape, characters)
    return _build_lstm(shape, characters, lexicon, recipe.bigram_minimum)


def _build_lstm(
    shape: LstmShape, characters: list[str], lexicon: Lexicon, bigram_minimum: int
) -> tuple[LstmNetwork, Vocabulary]:
    vocabulary = Vocabulary({c: n for n, c in enumerate(characters, start=1)}, 0, bigram_minimum)
    vocabulary = vocabulary.listing_bigrams(lexicon)
    bigrams = len(vocabulary.bigrams) // 2 + 1
    return LstmNetwork(replace(shape, unigrams=len(characters) + 1, bigrams=bigrams)), vocabulary


def _build_bert(shape: BertShape, characters: list[str]) -> tuple[BertNetwork, Vocabulary]:
    base = base_folder()
    lines = (base / "vocab.txt").read_text(encoding="utf-8").rstrip("\n").split("\n")
    tokens = {token: number for number, token in enumerate(lines)}
    unknown = tokens["[UNK]"]
    ids = {}
    for symbol in sorted({fold(token) for token in tokens if len(token) == 1}):
        # A rare character is often there in its traditional form alone.
        forms = [form for form in variant_classes().get(symbol, symbol) if form in tokens]
        if forms:
            ids[symbol] = tokens[forms[0]]
    added = [*_STAND_INS, *(c for c in characters if c not in ids and c not in _STAND_INS)]
    ids |= {symbol: len(lines) + number for number, symbol in enumerate(added)}
    network = BertNetwork(replace(shape, added_symbols=len(added)), base)
    network.start_added_symbols_from([tokens.get(_STAND_INS.get(s, s), unknown) for s in added])
    return network, Vocabulary(ids, unknown)


def save_model(
    folder: Path, network: AnyNetwork, vocabulary: Vocabulary, lexicon: Lexicon, manifest: Manifest
) -> None:
    with replacing(folder) as draft:
        draft.mkdir()
        if isinstance(network, LstmNetwork):
            export_lstm(network, draft)
        else:
            weights = {name: w.half().cpu() for name, w in network.learned_weights().items()}
            (draft / ADAPTER).write_bytes(save(weights))
        lexicon.save(draft / COUNTS)
        vocabulary.save(draft / VOCABULARY)
        manifest.save(draft)
