import numpy as np

from cijie.core.networks.rounding import round_matrices, round_table


def test_a_restored_table_is_rounded_to_itself():
    for seed in range(500):
        table = np.random.default_rng(seed).normal(size=(50, 8)).astype(np.float32)
        restored = round_table(table).restored()
        assert np.abs(restored - table).max() < np.ptp(table) / 500
        assert np.array_equal(round_table(restored).restored(), restored)


def test_two_products_of_a_weight_and_a_byte_fit_in_sixteen_bits():
    matrices = np.random.default_rng(0).normal(size=(2, 30, 4)).astype(np.float32)
    matrices[..., 0] = 0

    codes, scales = round_matrices(matrices)

    assert 2 * 255 * int(np.abs(codes).max()) <= np.iinfo(np.int16).max
    assert (np.abs(codes * scales - matrices) <= 0.501 * scales).all()
