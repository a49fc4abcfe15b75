"""The language server as an editor drives it: start, keystrokes, memory and idling. Needs Linux."""

import json
import re
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import documents
from common import show

SIZES = (200, 2000, 20000, 100000)
SCREEN_LINES = 50
KEYSTROKES = 300
LONG_RUN = 10000
FORMATS = {
    "Markdown": ("spec.md", documents.markdown),
    "Markdown, one list": ("spec.md", documents.one_list),
    "Markdown, one table": ("spec.md", documents.one_table),
    "ReqIF": ("spec.reqif", documents.reqif),
}


class Editor:
    """Opens one document, and looks at a screenful from its middle."""

    def __init__(self, reqlens: Path, file: Path, text: str) -> None:
        lines = text.split("\n")
        self.line = next(
            at for at in range(len(lines) // 2, len(lines)) if " shall " in lines[at] and lines[at].isascii()
        )
        self.column = lines[self.line].index(" shall ") + len(" shall ")
        self.uri, self.version, self.length_typed = file.as_uri(), 1, 0
        self.line_text, self.has_copy = lines[self.line], False
        self.reviewed = False
        start = time.perf_counter()
        self.server = subprocess.Popen([reqlens, "server"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.send({"id": 0, "method": "initialize", "params": {"capabilities": {}}})
        self.receive("result")
        self.send({"method": "initialized", "params": {}})
        opened = {"uri": self.uri, "languageId": "", "version": 1, "text": text}
        self.send({"method": "textDocument/didOpen", "params": {"textDocument": opened}})
        self.hints()
        self.start_time = time.perf_counter() - start

    def await_diagnostics(self) -> None:
        if not self.reviewed:
            self.receive("method")

    def send(self, message: dict[str, Any]) -> None:
        assert self.server.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.server.stdin.flush()

    def receive(self, field: str) -> Any:
        assert self.server.stdout
        while True:
            length = int(self.server.stdout.readline().split(b":")[1])
            message = json.loads(self.server.stdout.read(length + 2))
            self.reviewed |= "method" in message
            if field in message:
                return message[field]

    def hints(self) -> None:
        top, bottom = ({"line": self.line + side * SCREEN_LINES // 2, "character": 0} for side in (-1, 1))
        params = {"textDocument": {"uri": self.uri}, "range": {"start": top, "end": bottom}}
        self.send({"id": self.version, "method": "textDocument/inlayHint", "params": params})
        assert self.receive("result"), "no hints came"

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

    def megabytes(self) -> float:
        status = Path(f"/proc/{self.server.pid}/status").read_text()
        return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) / 1024

    def cpu_ticks(self) -> int:
        return sum(map(int, Path(f"/proc/{self.server.pid}/stat").read_text().split()[13:15]))

    def close(self) -> None:
        self.server.kill()
        self.server.wait()


def percentile_95(edit: Callable[[], float]) -> float:
    return statistics.quantiles([edit() for _ in range(KEYSTROKES)], n=20)[-1]


def measure_one(reqlens: Path, file: Path, text: str) -> dict[str, float]:
    starts = []
    for _ in range(2):
        editor = Editor(reqlens, file, text)
        starts.append(editor.start_time)
        editor.close()
    editor = Editor(reqlens, file, text)
    editor.await_diagnostics()
    figures = {
        "start until hints": min(*starts, editor.start_time),
        "an edit until fresh hints, 95th percentile": percentile_95(editor.keystroke),
    }
    if file.suffix == ".md":
        figures["a line added or deleted, the same"] = percentile_95(editor.add_or_delete_line)
    editor.close()
    return figures


def measure(reqlens: Path, texts: list[str], scratch: Path) -> None:
    for format_name, (name, write) in FORMATS.items():
        smallest, *larger = (measure_one(reqlens, scratch / name, write(texts, size)) for size in SIZES)
        for what, least in smallest.items():
            for size, figures in zip(SIZES[1:], larger, strict=True):
                seconds, beside = figures[what], f"{least * 1000:.1f} ms at {SIZES[0]}"
                show(f"{format_name}, {size:,}: {what}", f"{seconds * 1000:.1f} ms", beside, seconds / least)
    measure_memory(Editor(reqlens, scratch / "spec.md", documents.markdown(texts, SIZES[1])))


def measure_memory(editor: Editor) -> None:
    editor.await_diagnostics()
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
