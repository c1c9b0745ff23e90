"""What a run must remember to go on after a kill."""

import pickle
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from cijie.core.errors import CijieError
from cijie.core.networks.base import Network
from cijie.core.storage import replacing

CHECKPOINT = "checkpoint.pt"


@dataclass
class RunState:
    identity: dict[str, Any]  # the settings and data; a run resumes only with the same ones
    step: int = 0
    seconds: float = 0.0
    evaluations: int = 0
    best_f1: float = -1.0
    best_step: int = 0
    best_weights: dict[str, Tensor] = field(default_factory=dict)


def save_checkpoint(
    folder: Path, state: RunState, network: Network, optimizer: torch.optim.Optimizer
) -> None:
    stored = {
        "state": vars(state),
        "weights": network.learned_weights(),
        "optimizer": optimizer.state_dict(),
    }
    with replacing(folder / CHECKPOINT) as draft:
        torch.save(stored, draft)


def resume(
    folder: Path, identity: dict[str, Any], network: Network, optimizer: torch.optim.Optimizer
) -> RunState:
    """The state in the folder's checkpoint, loaded into the network, or else a fresh one."""
    path = folder / CHECKPOINT
    if not path.exists():
        return RunState(identity)
    try:
        stored = torch.load(path, map_location="cpu", weights_only=True)
        state = RunState(**stored["state"])
    except (RuntimeError, EOFError, KeyError, TypeError, pickle.UnpicklingError) as error:
        raise CijieError("{file} is damaged. Delete it to start again.", file=path) from error
    # A checkpoint that is older than a setting does not have it.
    if changed := [key for key, now in identity.items() if state.identity.get(key, now) != now]:
        raise CijieError(
            "{folder} holds a run with other settings ({names}). Repeat its command to resume it, "
            "or choose another folder.",
            folder=folder,
            names=", ".join(changed),
        )
    network.load_learned_weights(stored["weights"])
    optimizer.load_state_dict(stored["optimizer"])
    return state
