"""The language server as an editor drives it: start, keystrokes, memory and idling. Needs Linux."""

import json
import queue
import random
import re
import statistics
import subprocess
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import documents
from common import show

SIZES = (200, 2000, 20000, 100000)
SCREEN_LINES = 50
KEYSTROKES = 200
LONG_RUN = 10000
FORMATS = {"Markdown": ("spec.md", documents.markdown), "ReqIF": ("spec.reqif", documents.reqif)}
# Layouts without a heading, tried at the largest size alone.
LAYOUTS = {"one list": documents.one_list, "one table": documents.one_table}
# Typing with pauses: bursts of keystrokes, and the seconds between two keystrokes of a burst.
PAUSED_SIZES = (20000, 100000)
BURSTS, BURST = 8, 5
GAP = (0.08, 0.6)
# A client that says so is sent long edits only when it asks for them.
RESOLVING = {"textDocument": {"inlayHint": {"resolveSupport": {"properties": ["tooltip", "textEdits"]}}}}
PERCENTILE = "an edit until fresh hints, 95th percentile"


class Editor:
    """Opens one document, and looks at a screenful from its middle."""

    def __init__(self, reqlens: Path, file: Path, text: str, *, resolves: bool = False) -> None:
        lines = text.split("\n")
        self.line = next(
            at for at in range(len(lines) // 2, len(lines)) if " shall " in lines[at] and lines[at].isascii()
        )
        self.column = lines[self.line].index(" shall ") + len(" shall ")
        self.uri, self.version, self.length_typed = file.as_uri(), 1, 0
        self.line_text, self.has_copy = lines[self.line], False
        self.answers: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.reviewed = threading.Event()
        start = time.perf_counter()
        self.server = subprocess.Popen([reqlens, "server"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        threading.Thread(target=self.listen, daemon=True).start()
        self.send({"id": 0, "method": "initialize", "params": {"capabilities": RESOLVING if resolves else {}}})
        self.answer()
        self.send({"method": "initialized", "params": {}})
        opened = {"uri": self.uri, "languageId": "", "version": 1, "text": text}
        self.send({"method": "textDocument/didOpen", "params": {"textDocument": opened}})
        self.hints()
        self.start_time = time.perf_counter() - start

    def listen(self) -> None:
        """Reads at all times, as an editor does. Diagnostics are not decoded: that would time Python."""
        assert self.server.stdout
        while header := self.server.stdout.readline():
            body = self.server.stdout.read(int(header.split(b":")[1]) + len("\r\n"))
            if b'"method"' in body[:40]:
                self.reviewed.set()
            else:
                self.answers.put(body)
        self.reviewed.set()
        self.answers.put(b"the server has ended")

    def send(self, message: dict[str, Any]) -> None:
        assert self.server.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.server.stdin.flush()

    def answer(self) -> Any:
        return json.loads(self.answers.get())["result"]

    def hints(self) -> None:
        top, bottom = ({"line": self.line + side * SCREEN_LINES // 2, "character": 0} for side in (-1, 1))
        params = {"textDocument": {"uri": self.uri}, "range": {"start": top, "end": bottom}}
        self.send({"id": self.version, "method": "textDocument/inlayHint", "params": params})
        assert self.answer(), "no hints came"

    def edit(self, start: tuple[int, int], end: tuple[int, int], typed: str) -> float:
        """Seconds from an edit until its hints are read."""
        self.version += 1
        first, last = ({"line": line, "character": column} for line, column in (start, end))
        params = {
            "textDocument": {"uri": self.uri, "version": self.version},
            "contentChanges": [{"range": {"start": first, "end": last}, "text": typed}],
        }
        began = time.perf_counter()
        self.send({"method": "textDocument/didChange", "params": params})
        self.hints()
        return time.perf_counter() - began

    def keystroke(self) -> float:
        """Makes a text never seen before."""
        typed, end = f"{self.version} times ", self.column + self.length_typed
        self.length_typed = len(typed)
        return self.edit((self.line, self.column), (self.line, end), typed)

    def add_or_delete_line(self) -> float:
        """By turns adds a requirement with a new id and a new text, and deletes it."""
        self.has_copy, below = not self.has_copy, (self.line + 1, 0)
        if not self.has_copy:
            return self.edit(below, (self.line + 2, 0), "")
        copy = self.line_text.replace("REQ-", f"REQ-{self.version}-").replace(" shall ", f" shall {self.version} ")
        return self.edit(below, below, f"{copy}\n")

    def type_with_pauses(self) -> list[float]:
        """Each burst starts about when the diagnostics of the last are worked out or sent."""
        self.keystroke()
        self.reviewed.clear()
        began = time.perf_counter()
        self.reviewed.wait()
        until_diagnostics, chance, times = time.perf_counter() - began, random.Random(0), []
        self.keystroke()
        for _ in range(BURSTS):
            for gap in until_diagnostics * chance.uniform(0.7, 1), *(chance.uniform(*GAP) for _ in range(BURST - 1)):
                time.sleep(gap)
                times.append(self.keystroke())
        return times

    def megabytes(self) -> float:
        status = Path(f"/proc/{self.server.pid}/status").read_text()
        return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) / 1024

    def cpu_ticks(self) -> int:
        return sum(map(int, Path(f"/proc/{self.server.pid}/stat").read_text().split()[13:15]))

    def close(self) -> None:
        self.server.kill()
        self.server.wait()


def percentile_95(times: list[float]) -> float:
    return statistics.quantiles(times, n=20, method="inclusive")[-1]


def back_to_back(edit: Callable[[], float]) -> float:
    return percentile_95([edit() for _ in range(KEYSTROKES)])


def start_time(reqlens: Path, file: Path, text: str) -> float:
    editor = Editor(reqlens, file, text)
    editor.close()
    return editor.start_time


def measure_size(reqlens: Path, texts: list[str], scratch: Path, size: int) -> dict[tuple[str, str], float]:
    """Seconds, by format and by what was timed."""
    files = {format_name: (scratch / name, write(texts, size)) for format_name, (name, write) in FORMATS.items()}
    figures = {
        (name, "start until hints"): min(start_time(reqlens, *file) for _ in range(3)) for name, file in files.items()
    }
    # The first review classifies the whole file on one core, so the formats go through it side by side.
    editors = {name: Editor(reqlens, *file) for name, file in files.items()}
    for editor in editors.values():
        editor.reviewed.wait()
    for name, editor in editors.items():
        figures[name, PERCENTILE] = back_to_back(editor.keystroke)
        if name == "Markdown":
            figures[name, "a line added or deleted, the same"] = back_to_back(editor.add_or_delete_line)
        if size in PAUSED_SIZES:
            times = editor.type_with_pauses()
            figures[name, "typing with pauses, the same"] = percentile_95(times)
            figures[name, "typing with pauses, the slowest"] = max(times)
        editor.close()
    if size not in PAUSED_SIZES:
        editor = Editor(reqlens, *files["ReqIF"], resolves=True)
        editor.reviewed.wait()
        figures["ReqIF", "an edit in a client that resolves hints, the same"] = back_to_back(editor.keystroke)
        editor.close()
    return figures


def measure(reqlens: Path, texts: list[str], scratch: Path) -> None:
    def compare(what: str, seconds: float, least: float) -> None:
        show(what, f"{seconds * 1000:.1f} ms", f"{least * 1000:.1f} ms at {SIZES[0]}", seconds / least)

    smallest = measure_size(reqlens, texts, scratch, SIZES[0])
    for size in SIZES[1:]:
        for (name, what), seconds in measure_size(reqlens, texts, scratch, size).items():
            compare(f"{name}, {size:,}: {what}", seconds, smallest.get((name, what), smallest[name, PERCENTILE]))
    for layout, write in LAYOUTS.items():
        editor = Editor(reqlens, scratch / "spec.md", write(texts, SIZES[-1]))
        what = f"Markdown, {layout}, {SIZES[-1]:,}, during the first review: {PERCENTILE}"
        compare(what, back_to_back(editor.keystroke), smallest["Markdown", PERCENTILE])
        editor.close()
    measure_memory(Editor(reqlens, scratch / "spec.md", documents.markdown(texts, SIZES[1])))


def measure_memory(editor: Editor) -> None:
    editor.reviewed.wait()
    sizes = [editor.megabytes()]
    for _ in range(2):
        for _ in range(LONG_RUN // 2):
            editor.keystroke()
        sizes.append(editor.megabytes())
    what = f"server memory with {SIZES[1]:,} open: at first, after {LONG_RUN // 2:,} edits, after {LONG_RUN:,}"
    show(what, ", ".join(f"{size:.0f}" for size in sizes) + " MB")
    time.sleep(1)
    before = editor.cpu_ticks()
    time.sleep(2)
    show("server CPU in two idle seconds", f"{editor.cpu_ticks() - before} ticks")
    editor.close()
