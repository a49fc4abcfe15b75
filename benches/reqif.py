"""Reading ReqIF: beside the PyPI package `reqif`, and on ten times the input."""

import argparse
import re
import sys
import tempfile
import zipfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from common import best_times, process, show
from linting import seconds_and_megabytes

SAMPLE = "etcs-subset026-chapter3.reqifz"
GROWTH = 10
# The peer times itself, so that starting Python and importing do not count against it.
PEER = """
import sys, time
from reqif.parser import ReqIFZParser
start = time.perf_counter()
ReqIFZParser.parse(sys.argv[1])
with open("peer-times", "a") as times:
    print(time.perf_counter() - start, file=times)
"""


def multiply(sample: Path, scratch: Path) -> None:
    """Writes the sample's XML as it is, and with its objects and hierarchies ten times under new identifiers."""
    with zipfile.ZipFile(sample) as archive:
        xml = archive.read(next(name for name in archive.namelist() if name.endswith(".reqif")))
    (scratch / "once.reqif").write_bytes(xml)
    identifier = re.compile(rb'(IDENTIFIER="|<SPEC-OBJECT-REF>)')
    for part in (b"SPEC-OBJECTS", b"SPEC-RELATIONS", b"SPECIFICATIONS"):
        before, opening, rest = xml.partition(b"<%b>" % part)
        inside, closing, after = rest.partition(b"</%b>" % part)
        copies = (identifier.sub(rb"\1copy%d" % copy, inside) for copy in range(GROWTH))
        xml = b"".join([before, opening, *copies, closing, after])
    (scratch / "tenfold.reqif").write_bytes(xml)


def measure(reqlens: Path, samples: Path, scratch: Path) -> None:
    sample = samples / SAMPLE
    # In a process of its own: what this one has held counts towards the peak memory of its children.
    with ProcessPoolExecutor(1) as apart:
        apart.submit(multiply, sample, scratch).result()
    megabytes = (scratch / "once.reqif").stat().st_size / 2**20

    # With nothing to remove, this reads the whole file and never loads the model.
    def reading(file: str | Path) -> list[str]:
        return [str(reqlens), "tag", "--remove", "--diff", str(file)]

    peer = process(sys.executable, "-c", PEER, sample, folder=scratch)
    ours, _ = best_times([process(*reading(sample)), peer])
    theirs = min(map(float, (scratch / "peer-times").read_text().split()))
    what = f"reading {megabytes:.0f} MB of ReqIF from an archive"
    show(what, f"{ours * 1000:.0f} ms", f"PyPI reqif: {theirs * 1000:.0f} ms", theirs / ours)

    for name, command in {
        "reading": reading(sample),
        "`classify`": [str(reqlens), "classify", str(sample)],
        "`tag`": [str(reqlens), "tag", str(sample), "-o", "copy.reqifz"],
    }.items():
        _, peak = seconds_and_megabytes(command, scratch)
        show(f"peak memory of {name} on it", f"{peak:.0f} MB", f"the XML: {megabytes:.0f} MB", peak / megabytes)

    files = ("once.reqif", "tenfold.reqif")
    times = best_times([process(*reading(file), folder=scratch) for file in files])
    peaks = [seconds_and_megabytes(reading(file), scratch)[1] for file in files]
    for (small, large), unit in (([1000 * time for time in times], "ms"), (peaks, "MB")):
        show("reading ten times the ReqIF", f"{large:.0f} {unit}", f"{small:.0f} {unit} once", large / small)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reqlens", type=Path, help="a release build")
    parser.add_argument("samples", type=Path, help=f"the folder that holds {SAMPLE}")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        measure(arguments.reqlens.resolve(), arguments.samples.resolve(), Path(folder))
