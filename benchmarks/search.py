"""The time of a search over indexed corpora, with its concordance lines.

python -m benchmarks.search corpora
"""

import sys

from benchmarks.corpus import timed
from cijie import evidence

QUERIES = ("两个", "AABB", "A不A", "?们", "{personal-name}", "{number}{classifier}", "的?")


def main(folder: str) -> None:
    evidence(QUERIES[0], folder)  # which indexes them
    print("| Query | Seconds | Processor seconds | Peak MB |\n|---|---:|---:|---:|")
    for query in QUERIES:
        with timed(query):
            evidence(query, folder, lines=10)


if __name__ == "__main__":
    main(*sys.argv[1:])
