name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - uses: Swatinem/rust-cache@v2
      - if: runner.os == 'Linux'
        run: ./dev test
      - if: runner.os == 'macOS'
        run: brew install ffmpeg sox parallel
      - if: runner.os == 'Windows'
        run: choco install --no-progress ffmpeg sox.portable
      - if: runner.os != 'Linux'
        run: cargo clippy --locked --features devices --all-targets -- -D warnings && cargo test --locked --features devices
      - run: cargo run --features devices --example headless -- presets/bloom bloom.png
      - run: cargo install --locked --path . --features devices --debug --root installed

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, program: bin/wetpaint }
          - { os: ubuntu-24.04-arm, program: bin/wetpaint }
          - { os: macos-15, program: wetpaint.app/Contents/MacOS/wetpaint }
          - { os: macos-15-intel, program: wetpaint.app/Contents/MacOS/wetpaint }
          - { os: windows-2025, program: wetpaint.exe }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: Swatinem/rust-cache@v2
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y libasound2-dev
      - run: packaging/pack.sh
      - name: Try the program away from the checkout
        run: |
          mv target/dist/wetpaint-"$(rustc --print host-tuple)" "$RUNNER_TEMP/unpacked" && cd "$RUNNER_TEMP"
          "unpacked/$PROGRAM" new sketch && "unpacked/$PROGRAM" check --all-backends sketch
        env:
          PROGRAM: ${{ matrix.program }}
      - name: Check that it needs no Visual C++ runtime
        if: runner.os == 'Windows'
        run: |
          llvm-readobj --coff-imports "$RUNNER_TEMP/unpacked/wetpaint.exe" >imports.txt
          if grep -iE 'vcruntime|msvcp' imports.txt; then exit 1; fi
      - uses: actions/upload-artifact@v6
        with:
          name: wetpaint-${{ matrix.os }}
          path: target/dist/wetpaint-*
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [test, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: sha256sum wetpaint-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes wetpaint-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
