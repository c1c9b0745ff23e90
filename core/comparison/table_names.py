"""The tables of a report by name, apart from what makes them, which is slow to import."""

from enum import StrEnum


class ReportTable(StrEnum):
    DISAGREEMENTS = "disagreements"
    AGREEMENT = "agreement"
    STATISTICS = "statistics"
    WORDS = "words"
    CANDIDATES = "candidates"
    CONCORDANCE = "concordance"
    CLOSEST = "closest"
    CHANGES = "changes"


USUAL_TABLES = [t for t in ReportTable if t not in (ReportTable.CLOSEST, ReportTable.CHANGES)]
