import pytest

from cijie.core.engine import Engine
from cijie.core.text.alignment import from_words


@pytest.fixture(scope="session")
def engine(lstm):
    return Engine(lstm)


@pytest.fixture(scope="session")
def gold():
    return lambda *lines: {n: from_words(line.split()) for n, line in enumerate(lines, 1)}
