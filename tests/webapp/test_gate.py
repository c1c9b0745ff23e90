import pytest

from cijie.core.errors import CijieError
from cijie.webapp.server.gate import TOKEN_SECONDS, TRIES_A_MINUTE, Gate, TooManyTriesError

PASSPHRASE = "词与词之间 a thin line"


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


def test_a_token_admits_until_it_is_given_up_or_expires():
    clock = Clock()
    gate = Gate(PASSPHRASE, clock)
    first, second = gate.sign_in(PASSPHRASE), gate.sign_in(PASSPHRASE)
    assert [gate.admits(token) for token in (first, second, "", PASSPHRASE)] == [1, 1, 0, 0]
    gate.sign_out(first)
    assert [gate.admits(first), gate.admits(second)] == [False, True]
    clock.now = TOKEN_SECONDS
    assert not gate.admits(second)


def test_after_too_many_tries_even_the_right_passphrase_waits():
    clock = Clock()
    gate = Gate(PASSPHRASE, clock)
    token = gate.sign_in(PASSPHRASE)
    assert not any(gate.sign_in(PASSPHRASE[:-1]) for _ in range(TRIES_A_MINUTE))
    with pytest.raises(TooManyTriesError):
        gate.sign_in(PASSPHRASE)
    assert gate.admits(token)
    clock.now = 60
    assert gate.sign_in(PASSPHRASE)


def test_with_no_passphrase_nobody_signs_in():
    assert Gate("").sign_in("") is None


def test_a_short_passphrase_is_refused():
    with pytest.raises(CijieError, match="at least 12"):
        Gate("secret")
