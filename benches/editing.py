"""The language server as an editor drives it: start, keystrokes, memory and idling. Needs Linux."""

import json
import re
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

import documents
from common import show

SIZES = (200, 2000, 20000)
SCREEN_LINES = 50
KEYSTROKES = 300
LONG_RUN = 10000
FORMATS = {"Markdown": ("spec.md", documents.markdown), "ReqIF": ("spec.reqif", documents.reqif)}


class Editor:
    """Opens one document, and looks at a screenful from its middle."""

    def __init__(self, reqlens: Path, file: Path, text: str) -> None:
        lines = text.split("\n")
        self.line = next(
            at for at in range(len(lines) // 2, len(lines)) if " shall " in lines[at] and lines[at].isascii()
        )
        self.column = lines[self.line].index(" shall ") + len(" shall ")
        self.uri, self.version, self.length_typed = file.as_uri(), 1, 0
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

    def keystroke(self) -> float:
        """Seconds from an edit, which makes a text never seen before, until its hints are read."""
        self.version += 1
        typed = f"{self.version} times "
        start, end = ({"line": self.line, "character": self.column + width} for width in (0, self.length_typed))
        self.length_typed = len(typed)
        params = {
            "textDocument": {"uri": self.uri, "version": self.version},
            "contentChanges": [{"range": {"start": start, "end": end}, "text": typed}],
        }
        began = time.perf_counter()
        self.send({"method": "textDocument/didChange", "params": params})
        self.hints()
        return time.perf_counter() - began

    def megabytes(self) -> float:
        status = Path(f"/proc/{self.server.pid}/status").read_text()
        return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) / 1024

    def cpu_ticks(self) -> int:
        return sum(map(int, Path(f"/proc/{self.server.pid}/stat").read_text().split()[13:15]))

    def close(self) -> None:
        self.server.kill()
        self.server.wait()


def measure(reqlens: Path, texts: list[str], scratch: Path) -> None:
    for format_name, (name, write) in FORMATS.items():
        starts, edits = [], []
        for size in SIZES:
            times = []
            for last in (False, False, True):
                editor = Editor(reqlens, scratch / name, write(texts, size))
                times.append(editor.start_time)
                if last:
                    edits.append(statistics.quantiles([editor.keystroke() for _ in range(KEYSTROKES)], n=20)[-1])
                editor.close()
            starts.append(min(times))
        for what, figures in (("an edit until fresh hints, 95th percentile", edits), ("start until hints", starts)):
            for size, seconds in zip(SIZES[1:], figures[1:], strict=True):
                smallest = f"{figures[0] * 1000:.1f} ms at {SIZES[0]}"
                show(f"{format_name}, {size:,}: {what}", f"{seconds * 1000:.1f} ms", smallest, seconds / figures[0])
    measure_memory(Editor(reqlens, scratch / "spec.md", documents.markdown(texts, SIZES[1])))


def measure_memory(editor: Editor) -> None:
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
