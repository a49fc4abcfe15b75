# `python` builds through maturin, which keeps to Cargo.lock; pre-commit's `rust` would resolve the crates anew.
# reqlens uses every core itself and reads ids across files, so each hook runs as one process.
- id: reqlens-tag
  name: reqlens tag
  description: Writes a suggested tag for each requirement that has no confirmed one.
  entry: reqlens tag --quiet
  language: python
  files: &documents (?i)\.(md|markdown|mdown|mkd|reqif|reqif\.xml|reqifz)$
  require_serial: true
- id: reqlens-check
  name: reqlens check
  description: Lints the requirements in Markdown and ReqIF files.
  entry: reqlens check
  language: python
  files: *documents
  require_serial: true
