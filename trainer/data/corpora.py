"""The trainer's layout: a folder a corpus, a sentence a line, and spaces between words."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cijie.core.criteria import ALL, resolve
from cijie.core.errors import CijieError
from cijie.core.scoring.counts import KnownWords
from cijie.core.text.alignment import from_words
from cijie.core.text.segmentation import Segmentation

SPLITS = ("train", "dev", "test")
WORD_LIST = "words"


@dataclass(frozen=True)
class Corpus:
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    def path(self, split: str) -> Path:
        return self.folder / f"{split}.txt"

    def has(self, split: str) -> bool:
        return self.path(split).is_file()

    def require(self, split: str) -> Path:
        path = self.path(split)
        if not path.is_file():
            raise CijieError(
                "The corpus in {folder} has no {file}.", folder=self.folder, file=path.name
            )
        return path

    def text(self, split: str) -> str:
        path = self.require(split)
        try:
            return path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError as error:
            raise CijieError(
                "{file}, line {line}: this is not UTF-8. Convert it with `cijie corpora import`.",
                file=path,
                line=error.object[: error.start].count(b"\n") + 1,
            ) from None

    def read(self, split: str) -> list[Segmentation]:
        """The sentences of a split. Blank lines are none."""
        lines = map(str.split, self.text(split).split("\n"))
        return [from_words(words) for words in lines if words]

    def read_some(self, split: str) -> list[Segmentation]:
        """As `read`, for work that cannot do without any."""
        if sentences := [sentence for sentence in self.read(split) if len(sentence)]:
            return sentences
        raise CijieError("{file} has no words. Add segmented text.", file=self.path(split))

    @property
    def vocabulary_split(self) -> str:
        """The file that says which words are known: the official list, if there is one."""
        return WORD_LIST if self.has(WORD_LIST) else "train"

    def known_words(self) -> KnownWords:
        return KnownWords(self.text(self.vocabulary_split).split())


def find_corpora(folder: Path) -> list[Corpus]:
    """The corpora in a folder, by name, or the folder itself if it is one."""
    if not folder.is_dir():
        raise CijieError("{folder} is not a folder.", folder=folder)
    for places in ([folder.resolve()], sorted(folder.iterdir())):
        corpora = [Corpus(place) for place in places if not place.name.startswith(".")]
        if found := [corpus for corpus in corpora if any(map(corpus.has, SPLITS))]:
            return found
    raise CijieError(
        "{folder} holds no corpus: neither it nor a folder in it has train.txt, dev.txt or "
        "test.txt. `cijie corpora` prepares them.",
        folder=folder,
    )


def corpus_files(folders: Sequence[Path]) -> list[Path]:
    corpora = [corpus for folder in folders for corpus in find_corpora(folder)]
    return [corpus.path(split) for corpus in corpora for split in (*SPLITS, WORD_LIST)]


def choose_corpora(folder: Path, names: Sequence[str]) -> list[Corpus]:
    """The corpora of these names in a folder, or all of them."""
    corpora = find_corpora(folder)
    wanted = resolve(names or ALL, [corpus.name for corpus in corpora])
    return [corpus for corpus in corpora if corpus.name in wanted]


def sample(
    sentences: Sequence[Segmentation], characters: int | None, seed: int
) -> list[Segmentation]:
    """Random sentences, in their order, until they hold that many characters. None takes all.

    With one seed, a smaller sample is a part of a larger one.
    """
    if characters is None:
        return list(sentences)
    order = list(range(len(sentences)))
    random.Random(seed).shuffle(order)
    chosen, size = [], 0
    for number in order:
        if size >= characters:
            break
        chosen.append(number)
        size += len(sentences[number].text)
    return [sentences[number] for number in sorted(chosen)]
