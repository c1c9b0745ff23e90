from dataclasses import replace

import pytest
import torch

from cijie.core.models.features import CORPUS_FEATURES, USER_FEATURES
from cijie.core.networks.lstm import LstmNetwork, LstmShape
from cijie.trainer.data.batches import Batch
from cijie.trainer.slimming import slimmed

WIDE = LstmShape(bottleneck=8, hidden=6, head_size=5, rows=3, unigrams=9, bigrams=9)


def random_inputs():
    return (
        torch.randint(9, (20, 7)),
        torch.randint(9, (20, 7, 2)),
        torch.randint(256, (20, 7, CORPUS_FEATURES + USER_FEATURES)),
        torch.randint(256, (20, 3, 7, CORPUS_FEATURES)),
        torch.arange(3)[None],
        torch.randint(256, (20, 2)),
        torch.randint(4, 8, (20,)),
    )


@pytest.fixture
def wide():
    torch.manual_seed(0)
    network = LstmNetwork(WIDE).eval()
    for weight in network.learned_weights().values():
        weight.normal_(std=0.3)
    return network


def assert_slims_without_loss(wide, **widths):
    inputs = random_inputs()
    expected = wide(*inputs)

    observed = [Batch(random_inputs(), None, None, None) for _ in range(2)]
    slim = slimmed(wide, replace(WIDE, **widths), observed).eval()

    torch.testing.assert_close(slim(*inputs), expected, atol=5e-3, rtol=0)
    torch.testing.assert_close(wide(*inputs), expected)


def test_what_a_network_does_not_use_is_cut_away_without_loss(wide):
    weights = wide.learned_weights()
    weights["narrow.weight"].copy_(torch.randn(8, 3) @ weights["narrow.weight"][:3])
    weights["rightward.weight_hh_l0"][:, [0, 3]] = weights["leftward.weight_hh_l0"][:, [1, 5]] = 0
    unread = torch.tensor([0, 3, 6 + 1, 6 + 5])
    weights["classifier.0.weight"][:, torch.cat([unread, 12 + unread])] = 0
    for part in ("shared", "difference"):
        weights[f"from_state.{part}"][..., unread, :] = weights[f"to_tags.{part}"][..., 2, :] = 0

    assert_slims_without_loss(wide, bottleneck=3, hidden=4, head_size=4)


def test_a_state_that_repeats_another_is_read_through_that_one(wide):
    weights = wide.learned_weights()
    for name, weight in weights.items():
        if name.startswith(("rightward", "leftward")):
            by_gate = weight.unflatten(0, (4, 6))
            by_gate[:, 4] = by_gate[:, 1]
    weights["classifier.0.weight"][:, 12:24] = 0  # a regression says nothing of the highest states

    assert_slims_without_loss(wide, hidden=5)
