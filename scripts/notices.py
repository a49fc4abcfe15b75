"""Prints THIRD-PARTY-NOTICES.txt: the model's credit, and the licence of each crate in the program."""

import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path

PREAMBLE = """\
Third-party notices for reqlens. `python3 scripts/notices.py` writes this file.

==== The embedded model

The weights and the vocabulary derive from paraphrase-multilingual-MiniLM-L12-v2, published by
the Sentence Transformers project under the Apache License 2.0 (see LICENSE-APACHE):
https://huggingface.co/sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
They were changed: reduced in size, trained further and quantised to 8 bits. In training they learned
from the outputs of XLM-RoBERTa large (MIT licence), none of whose weights are included.
models/README.md in the source credits the training data.
"""
LICENCE_FILE = re.compile(r"licen[cs]e|copyright|notice", re.IGNORECASE)
APACHE = re.compile(r"\s*Apache License\s+Version 2\.0")
SEE_APACHE = "Available under the Apache License 2.0 (see LICENSE-APACHE)."


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], encoding="utf-8")


def licence_texts(folder: Path, expression: str) -> list[str]:
    """The crate's licence files, less the text of the Apache licence, which ships beside the notices."""
    files = sorted(file for file in folder.iterdir() if LICENCE_FILE.match(file.name) and file.is_file())
    texts = [file.read_text(encoding="utf-8").strip() for file in files]
    own = [text for text in texts if not APACHE.match(text)]
    if not own and "Apache-2.0" not in expression:
        raise SystemExit(f"{folder.name} has no licence file: add its notice to PREAMBLE")
    return own or [SEE_APACHE]


def main() -> None:
    tree = cargo("tree", "--package=reqlens", "--edges=normal,no-proc-macro", "--target=all", "--prefix=none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    crates_by_text: defaultdict[str, set[str]] = defaultdict(set)
    for crate in json.loads(cargo("metadata", "--format-version=1"))["packages"]:
        if crate["source"] and (crate["name"], f"v{crate['version']}") in linked:
            for text in licence_texts(Path(crate["manifest_path"]).parent, crate["license"]):
                crates_by_text[text].add(f"{crate['name']} ({crate['license']})")
    print(PREAMBLE)
    for crates, text in sorted((sorted(crates), text) for text, crates in crates_by_text.items()):
        print(*(f"==== crate {crate}" for crate in crates), "", text, "", sep="\n")


if __name__ == "__main__":
    main()
