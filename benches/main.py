"""Runs the benchmarks, and prints ours, the peer and the ratio as a Markdown table."""

import argparse
import random
import tempfile
from collections.abc import Callable
from pathlib import Path

import editing
import linting
import reqif
import throughput
from common import texts_of

SENTENCES_FOR_THROUGHPUT = 5000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reqlens", type=Path, help="a release build")
    parser.add_argument("shared", type=Path, help="the folder that holds data/ and samples/")
    parser.add_argument("parts", nargs="*", help="growth, reqif, vale, editing or throughput; all by default")
    arguments = parser.parse_args()
    reqlens, shared = arguments.reqlens.resolve(), arguments.shared.resolve()
    texts = list(dict.fromkeys(texts_of(shared / "data" / "fr-nfr.jsonl")))
    random.Random(0).shuffle(texts)
    parts: dict[str, Callable[[Path], None]] = {
        "growth": lambda scratch: linting.growth(reqlens, texts, scratch),
        "reqif": lambda scratch: reqif.measure(reqlens, shared / "samples/reqif", scratch),
        "vale": lambda scratch: linting.beside_vale(reqlens, texts, shared / "samples/markdown/nonspec", scratch),
        "editing": lambda scratch: editing.measure(reqlens, texts, scratch),
        "throughput": lambda scratch: throughput.measure(reqlens, texts[:SENTENCES_FOR_THROUGHPUT], scratch),
    }
    print("| what | reqlens | beside | ratio |\n|---|---|---|---|")
    for name in arguments.parts or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch))


if __name__ == "__main__":
    main()
