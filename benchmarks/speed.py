"""Cijie beside jieba and rjieba, in one run on one text.

python -m benchmarks.speed FILE     (any Chinese text; the spaces of a corpus are dropped)
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import mean, median

from benchmarks.streaming import measure
from cijie import Segmenter
from cijie.core.criteria import ALL, UNC
from cijie.core.engine import Engine
from cijie.core.models.bert.base import base_folder
from cijie.core.models.loading import load_model

CHARACTERS = 1_000_000
SENTENCE = "王建华在一九九八年三月第一次见到这两位科学家，他们当时正在研究长江流域的气候变化。"[:40]
SHORT_SENTENCE = re.compile(r"(?<![^。！？\n])[^。！？\n]{9,29}[。！？]")
SHORT_SENTENCES = 300
# The least that a program can do with each peer, so that neither is slowed by its own command.
PEER = """
import sys, {0}
sys.stdout.reconfigure(encoding="utf-8")
for line in open(sys.argv[1], encoding="utf-8"):
    print(" ".join({0}.cut(line.rstrip("\\n"))))
"""
COMMANDS = {
    "jieba": ["-c", PEER.format("jieba")],
    "rjieba": ["-c", PEER.format("rjieba")],
    "lstm, one row": ["-m", "cijie", "segment"],
    "lstm, eleven rows": ["-m", "cijie", "segment", "--criterion", "all"],
}


def medians(tasks: Sequence[Callable[[], object]], repeats: int) -> list[float]:
    """Seconds for each task. They take turns, so that a slow spell of the machine is shared."""
    seconds: list[list[float]] = [[] for _ in tasks]
    for _ in range(repeats):
        for task, times in zip(tasks, seconds, strict=True):
            start = time.perf_counter()
            task()
            times.append(time.perf_counter() - start)
    return list(map(median, seconds))


def run(arguments: Sequence[str], file: Path) -> None:
    quiet = subprocess.DEVNULL
    subprocess.run([sys.executable, *arguments, file], stdout=quiet, stderr=quiet, check=True)


def read_lines(source: Path) -> list[str]:
    lines = source.read_text(encoding="utf-8").splitlines()
    return ["".join(line.split()) for line in lines if line.strip()]


def write_text(source: Path, target: Path, line_end: str = "\n") -> int:
    size = 0
    with target.open("w", encoding="utf-8") as file:
        for line in cycle(read_lines(source)):
            file.write(line + line_end)
            if (size := size + len(line)) >= CHARACTERS:
                break
    return size


def whole_processes(source: Path, repeats: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        text, line = Path(folder, "text.txt"), Path(folder, "line.txt")
        size = write_text(source, text)
        line.write_text(f"{SENTENCE}\n", encoding="utf-8")
        starts = [partial(run, command, line) for command in COMMANDS.values()]
        medians(starts, 1)  # jieba writes its cache on first use
        cold = medians(starts, 3 * repeats)
        long = medians([partial(run, command, text) for command in COMMANDS.values()], repeats)
    print(f"| Whole process | One line | {size:,} characters | Rate against jieba |")
    print("|---|---:|---:|---:|")
    for name, one, many in zip(COMMANDS, cold, long, strict=True):
        print(f"| {name} | {one:.2f} s | {many:.2f} s | {long[0] / many:.2f} × |")


def long_line(source: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        line = Path(folder, "line.txt")
        size = write_text(source, line, line_end="")
        seconds, peak = measure(str(line), "--criterion", ALL)
    print(f"\nOne line of {size:,} characters, all rows: {peak:.0f} MB, {seconds:.1f} s.")


def short_calls(source: Path, repeats: int) -> None:
    """Each sentence once a round, so that neither is timed on what it has just cut."""
    import jieba

    jieba.setLogLevel("ERROR")
    found = SHORT_SENTENCE.findall("\n".join(read_lines(source)))
    sentences = found[:SHORT_SENTENCES] or [SENTENCE]
    segment = Segmenter().segment
    cutters = {
        "jieba": jieba.lcut,
        "lstm, [UNC]": segment,
        "lstm, PKU": lambda s: segment(s, "PKU"),
    }

    def cut_each(cut: Callable[[str], object]) -> None:
        for sentence in sentences:
            cut(sentence)

    tasks = [partial(cut_each, cut) for cut in cutters.values()]
    medians(tasks, 1)
    rounds = medians(tasks, 2 * repeats)
    print(f"\n| One call, {mean(map(len, sentences)):.0f} characters | Time | Against jieba's |")
    print("|---|---:|---:|")
    for name, seconds in zip(cutters, rounds, strict=True):
        print(
            f"| {name} | {1000 * seconds / len(sentences):.2f} ms | {seconds / rounds[0]:.1f} × |"
        )


def bert_sentence(repeats: int) -> None:
    import torch
    from transformers import BertModel, logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    engine = Engine(load_model("bert"))
    layers, rows = engine.model.manifest.network["layers"], len(engine.model.criteria)
    plain = BertModel.from_pretrained(
        base_folder(), num_hidden_layers=layers, add_pooling_layer=False, dtype=torch.float32
    )
    hinted = torch.randint(1000, 5000, (rows, len(SENTENCE) + 3))
    tasks: list[Callable[[], object]] = [
        torch.inference_mode()(lambda: plain(hinted)),
        *(partial(engine.compare, SENTENCE, criteria) for criteria in (ALL, "PKU", UNC)),
    ]
    medians(tasks, 2)
    theirs, ours, named, voted = medians(tasks, 5 * repeats)
    print(f"\n| {rows} rows of {len(SENTENCE)} characters, {layers} layers | Time | Rate |")
    print("|---|---:|---:|")
    print(f"| transformers, fp32, one batch | {1000 * theirs:.0f} ms | 1.00 × |")
    print(f"| bert | {1000 * ours:.0f} ms | {theirs / ours:.2f} × |")
    print(f"\nOne named row takes {1000 * named:.0f} ms, and [UNC] alone {1000 * voted:.0f} ms.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--bert", action="store_true", help="also time bert beside transformers")
    options = parser.parse_args()
    whole_processes(options.file, options.repeats)
    long_line(options.file)  # before any model is loaded: a child's peak starts at its parent's
    short_calls(options.file, options.repeats)
    if options.bert:
        bert_sentence(options.repeats)


if __name__ == "__main__":
    main()
