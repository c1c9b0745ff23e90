from dataclasses import replace

import torch

from cijie.core.models.features import CORPUS_FEATURES, USER_FEATURES
from cijie.core.networks.lstm import LstmNetwork, LstmShape
from cijie.trainer.slimming import slimmed

WIDE = LstmShape(bottleneck=8, hidden=6, head_size=5, rows=3, unigrams=9, bigrams=9)


def test_what_a_network_does_not_use_is_cut_away_without_loss():
    torch.manual_seed(0)
    wide = LstmNetwork(WIDE).eval()
    weights = wide.learned_weights()
    for weight in weights.values():
        weight.normal_(std=0.3)
    weights["narrow.weight"].copy_(torch.randn(8, 3) @ weights["narrow.weight"][:3])
    weights["rightward.weight_hh_l0"][:, [0, 3]] = weights["leftward.weight_hh_l0"][:, [1, 5]] = 0
    unread = torch.tensor([0, 3, 6 + 1, 6 + 5])
    weights["classifier.0.weight"][:, torch.cat([unread, 12 + unread])] = 0
    for part in ("shared", "difference"):
        weights[f"from_state.{part}"][..., unread, :] = weights[f"to_tags.{part}"][..., 2, :] = 0
    inputs = (
        torch.randint(9, (2, 7)),
        torch.randint(9, (2, 7, 2)),
        torch.randint(256, (2, 7, CORPUS_FEATURES + USER_FEATURES)),
        torch.randint(256, (2, 3, 7, CORPUS_FEATURES)),
        torch.arange(3)[None],
        torch.randint(256, (2, 2)),
        torch.tensor([7, 4]),
    )
    expected = wide(*inputs)

    slim = slimmed(wide, replace(WIDE, bottleneck=3, hidden=4, head_size=4)).eval()

    torch.testing.assert_close(slim(*inputs), expected, atol=1e-4, rtol=0)
    torch.testing.assert_close(wide(*inputs), expected)
