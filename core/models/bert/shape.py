"""What the trained `bert` and the served one must agree on."""

from dataclasses import dataclass

CLS, SEP = 101, 102
PREFIX = 2  # [CLS] and the hint
STATE_SCALE = 8.0  # hidden states are about this much larger than embeddings
ADAPTER_SCALE = 2


@dataclass(frozen=True)
class BertShape:
    layers: int = 12
    # The lowest layers read the text once for all rows, and the hint takes effect above them.
    shared_layers: int = 6  # 0 is the paper's model
    rank: int = 48  # of the LoRA adapter; 0 fine-tunes every weight
    dropout: float = 0.1
    interface: bool = True  # the paper has none
    # Set from the data.
    rows: int = 0
    added_symbols: int = 0

    @property
    def first_steered_layer(self) -> int:
        return min(self.shared_layers, self.layers - 1)
