# A version tag builds the program, its wheel and its .vsix for each platform, and drafts a release with them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu, platform: linux-x64 }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, platform: linux-arm64 }
          - { runner: macos-15, target: aarch64-apple-darwin, platform: darwin-arm64 }
          - { runner: macos-15-intel, target: x86_64-apple-darwin, platform: darwin-x64 }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc, platform: win32-x64, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    env:
      PLATFORM: ${{ matrix.platform }}
      PROGRAM: reqlens${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false

      # On Linux this builds in a container with an old glibc. The other packages reuse the wheel's program.
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          rust-toolchain: stable
          manylinux: "2_28"
          args: --release --out wheels

      - name: Run the program
        run: |
          mkdir program release
          unzip -j wheels/*.whl "*/scripts/$PROGRAM" -d program
          chmod +x "program/$PROGRAM"
          "program/$PROGRAM" classify examples | grep security

      - name: Pack the program and the extension
        run: |
          cp LICENSE-MIT LICENSE-APACHE THIRD-PARTY-NOTICES.txt program
          tar -czf "release/reqlens-$PLATFORM.tar.gz" -C program .
          npm --prefix vscode-extension ci --ignore-scripts
          npm --prefix vscode-extension run package -- --server "../program/$PROGRAM" --target "$PLATFORM"
          cp wheels/*.whl vscode-extension/*.vsix release

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: release

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sums=$(sha256sum -- *)
          echo "$sums" > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes -- *
