"""The archives that hold the corpora, and what each file in them is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cijie.core.errors import CijieError
from cijie.core.formats.records import Format
from cijie.trainer.data.corpora import SPLITS, WORD_LIST


@dataclass(frozen=True)
class Original:
    """A corpus as it was published. Each file is known by the end of its path."""

    name: str
    format: Format | None
    files: Mapping[str, str]


@dataclass(frozen=True)
class Source:
    name: str
    url: str
    terms: str
    corpora: Sequence[Original]
    by_default: bool = True

    @property
    def archive(self) -> str:
        return f"{self.name}.zip"


def _sighan(name: str, stem: str, test: str = "test") -> Original:
    files = {
        "train": f"training/{stem}_training.utf8",
        "test": f"gold/{stem}_{test}_gold.utf8",
        WORD_LIST: f"gold/{stem}_training_words.utf8",
    }
    return Original(name, Format.SIGHAN, files)


def _by_split(name: str, kind: Format, pattern: str, splits: Sequence[str] = SPLITS) -> Original:
    return Original(name, kind, {split: pattern.format(split) for split in splits})


SOURCES = (
    Source(
        "sighan2005",
        "http://sighan.cs.uchicago.edu/bakeoff2005/data/icwb2-data.zip",
        "Non-commercial research only, says the SIGHAN 2005 page. The README in the archive is "
        "narrower: the competition only, and other uses by request to the four providers.",
        [
            _sighan("AS", "as", test="testing"),
            _sighan("CITYU", "cityu"),
            _sighan("MSRA", "msr"),
            _sighan("PKU", "pku"),
        ],
    ),
    Source(
        "multi-criteria-cws",
        "https://github.com/hankcs/multi-criteria-cws/archive/"
        "24be488d88617b1e226db745e23268c9a79bfc54.zip",
        "Treat all six as for non-commercial research only. Chou et al. list CNC, SXU, WTB and ZX "
        "as for research, and this early UD as CC BY-NC-SA 4.0. CTB6 is an LDC product "
        "(LDC2007T36), so you may need a licence from the LDC. No licence text was found for CNC "
        "or SXU.",
        [
            _by_split("CNC", Format.SLASH_TAGS, "other/cnc/{}.txt"),
            _by_split("CTB6", Format.SIGHAN, "other/ctb/ctb6.{}.seg"),
            _by_split("SXU", Format.SIGHAN, "other/sxu/{}.txt", ["train", "test"]),
            _by_split("UD", Format.CONLL, "other/udc/{}.conll"),
            _by_split("WTB", Format.CONLL, "other/wtb/{}.conll"),
            _by_split("ZX", Format.UNDERSCORE_TAGS, "other/zx/{}.zhuxian.wordpos"),
        ],
    ),
    Source(
        "ud-gsdsimp",
        "https://github.com/UniversalDependencies/UD_Chinese-GSDSimp/archive/refs/tags/r2.15.zip",
        "CC BY-SA 4.0, which allows commercial use with attribution and under the same terms. "
        "It is today's UD treebank, and not one of the ten.",
        [_by_split("GSDSIMP", Format.CONLLU, "zh_gsdsimp-ud-{}.conllu")],
        by_default=False,
    ),
)


def choose_sources(names: Sequence[str]) -> list[Source]:
    """The named sources, or else those of the ten criteria."""
    by_name = {source.name: source for source in SOURCES}
    for name in names:
        if name.lower() not in by_name:
            raise CijieError(
                "Unknown source {name!r}. Choose from {choices}.",
                name=name,
                choices=", ".join(by_name),
            )
    wanted = {name.lower() for name in names}
    return [s for s in SOURCES if (s.name in wanted if wanted else s.by_default)]
