"""What the benchmarks share: inputs, timing and the printed table."""

import json
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path

ROUNDS = 5


def texts_of(file: Path) -> list[str]:
    """The texts of a JSON Lines file, each on one line."""
    rows = file.read_text(encoding="utf-8").split("\n")
    return [" ".join(json.loads(row)["text"].split()) for row in rows if row]


def best_times(jobs: Sequence[Callable[[], object]], rounds: int = ROUNDS) -> list[float]:
    """Each job's shortest time in seconds. They take turns, so that noise falls on all alike."""
    best = [float("inf")] * len(jobs)
    for _ in range(rounds):
        for index, job in enumerate(jobs):
            start = time.perf_counter()
            job()
            best[index] = min(best[index], time.perf_counter() - start)
    return best


def process(*command: str | Path, folder: Path | None = None) -> Callable[[], object]:
    """A job that runs a whole process. Exit code 1 only means findings."""

    def run() -> None:
        done = subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
        if done.returncode not in (0, 1):
            raise RuntimeError(done.stderr.decode())

    return run


def show(what: str, ours: str, other: str = "", ratio: float | None = None) -> None:
    print(f"| {what} | {ours} | {other} | {'' if ratio is None else f'{ratio:.2f}'} |", flush=True)
