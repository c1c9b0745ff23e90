import pytest

from cijie.core.annotation.work import Annotation, SentenceStatus, settle
from cijie.core.text.alignment import from_words


@pytest.fixture
def annotate():
    """Annotations of lines 1, 2, ... from spaced words; `start > words` gives a correction."""

    def make(*sentences, status=SentenceStatus.ACCEPTED):
        annotations = []
        for line, sentence in enumerate(sentences, start=1):
            first, *_, last = [from_words(side.split()) for side in sentence.split(">") * 2]
            annotations.append(Annotation(line, first, last, settle(status, first, last)))
        return annotations

    return make
