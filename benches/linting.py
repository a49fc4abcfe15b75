"""Whole runs of the command line: beside Vale, and on ten times the input."""

import shutil
import subprocess
import sys
from pathlib import Path

import documents
from common import best_times, process, show

WORD_LISTS = {
    "Vague": ["fast", "easy", "user-friendly", "appropriate", "adequate", "flexible", "robust"],
    "OpenEnded": ["etc", "and so on", "including but not limited to", "if possible"],
    "Placeholder": ["TBD", "TBC", "TODO"],
}
COPIES_OF_ORDINARY_FILES = 20
SIZES = (10_000, 100_000)
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(code not in (0, 1))
"""


def beside_vale(reqlens: Path, texts: list[str], ordinary: Path, scratch: Path) -> None:
    styles = scratch / "styles" / "Spec"
    styles.mkdir(parents=True)
    for name, words in WORD_LISTS.items():
        (styles / f"{name}.yml").write_text(f"extends: existence\nmessage: '%s'\nignorecase: true\ntokens: {words}\n")
    (scratch / ".vale.ini").write_text("StylesPath = styles\n[*.md]\nBasedOnStyles = Spec\n")
    (scratch / "fifty.md").write_text(documents.markdown(texts, 50), encoding="utf-8")
    for copy in range(COPIES_OF_ORDINARY_FILES):
        shutil.copytree(ordinary, scratch / "repository" / str(copy), copy_function=shutil.copyfile)
    count = len(list((scratch / "repository").rglob("*.md")))
    for path, what, rounds in (("fifty.md", "50 requirements", 20), ("repository", f"{count} ordinary files", 3)):
        jobs = [process(reqlens, "check", path, folder=scratch), process("vale", path, folder=scratch)]
        ours, vale = best_times(jobs, rounds)
        show(f"`check` on {what}", f"{ours * 1000:.0f} ms", f"Vale: {vale * 1000:.0f} ms", vale / ours)


def growth(reqlens: Path, texts: list[str], scratch: Path) -> None:
    for command in (["check"], ["tag", "-o", "copy.out"], ["report", "-o", "report.html"]):
        runs = []
        for size in SIZES:
            (scratch / "large.md").write_text(documents.markdown(texts, size), encoding="utf-8")
            runs.append(seconds_and_megabytes([str(reqlens), *command, "large.md"], scratch))
        for small, large, unit in zip(*runs, ("s", "MB"), strict=True):
            what = f"`{command[0]}` on {SIZES[1]:,}"
            show(what, f"{large:.1f} {unit}", f"{small:.1f} {unit} on {SIZES[0]:,}", large / small)


def seconds_and_megabytes(command: list[str], folder: Path) -> tuple[float, float]:
    """A child's peak memory starts at its parent's size, so a small process of its own launches it."""
    launcher = [sys.executable, "-S", "-c", LAUNCHER, *command]
    seconds, kilobytes = subprocess.check_output(launcher, cwd=folder).split()
    return float(seconds), int(kilobytes) / 1024
