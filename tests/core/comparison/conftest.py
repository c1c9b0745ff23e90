import pytest

from cijie.core.comparison.corpus import SegmentedCorpus
from cijie.core.text.alignment import align


@pytest.fixture(scope="session")
def make_corpus():
    """`make_corpus(A=["研究|生命"], B=["研究生|命"])`: the lines of each row, with bars at cuts."""

    def make(**rows):
        results = [
            {
                name: align(line.replace("|", ""), line.split("|"))
                for name, line in zip(rows, lines, strict=True)
            }
            for lines in zip(*rows.values(), strict=True)
        ]
        lines = [line.replace("|", "") for line in next(iter(rows.values()))]
        return SegmentedCorpus.collect(lines, list(rows), results)

    return make
