"""Requirements a second, beside ONNX Runtime's int8 MiniLM-L6."""

import os
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from common import best_times, process, show

PEER = "Xenova/all-MiniLM-L6-v2"
BATCH_SIZES = (1, 4, 8, 16, 32, 64)
ROWS_TO_CHOOSE_A_BATCH_SIZE = 600


class Peer:
    """On one thread, already loaded, with its batches sorted by length so that it hardly pads."""

    def __init__(self) -> None:
        os.environ["TOKENIZERS_PARALLELISM"] = "false"
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(hf_hub_download(PEER, "onnx/model_quantized.onnx"), options)
        self.tokenizer = Tokenizer.from_file(hf_hub_download(PEER, "tokenizer.json"))
        self.tokenizer.no_padding()

    def job(self, texts: list[str], batch_size: int) -> Callable[[], object]:
        def run() -> None:
            sentences = sorted((encoding.ids for encoding in self.tokenizer.encode_batch(texts)), key=len)
            for start in range(0, len(sentences), batch_size):
                batch = sentences[start : start + batch_size]
                ids = np.array([tokens + [0] * (len(batch[-1]) - len(tokens)) for tokens in batch], dtype=np.int64)
                mask = (ids > 0).astype(np.int64)
                self.session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})

        return run


def measure(reqlens: Path, texts: list[str], scratch: Path) -> None:
    peer = Peer()
    trials = best_times([peer.job(texts[:ROWS_TO_CHOOSE_A_BATCH_SIZE], size) for size in BATCH_SIZES], rounds=2)
    batch_size = BATCH_SIZES[trials.index(min(trials))]
    lines = scratch / "lines.txt"
    lines.write_text("\n".join(texts), encoding="utf-8")
    ours = [process(reqlens, "classify", "--lines", lines, "--format", "json", "--threads", n) for n in "12"]
    one, two, peers = (len(texts) / seconds for seconds in best_times([*ours, peer.job(texts, batch_size)], rounds=3))
    what = f"`classify --lines`, {len(texts):,} requirements, whole process"
    show(f"{what}, one thread", f"{one:,.0f}/s", f"ONNX Runtime, batches of {batch_size}: {peers:,.0f}/s", one / peers)
    show("the same, two threads", f"{two:,.0f}/s", "one thread", two / one)
