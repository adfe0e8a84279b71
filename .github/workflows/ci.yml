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
        os: [ubuntu-22.04, macos-14, windows-2022]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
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

  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, macos-14, windows-2022]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: Swatinem/rust-cache@v2
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y libasound2-dev
      - run: cargo install --locked --path . --features devices --root installed
      - name: Try the binary away from the checkout
        run: |
          cp installed/bin/wetpaint* "$RUNNER_TEMP" && cd "$RUNNER_TEMP"
          ./wetpaint new sketch && ./wetpaint check --all-backends sketch
      - name: Pack it
        run: |
          cp README.md CHANGELOG.md LICENSE-* installed/bin
          tar -czf "wetpaint-$RUNNER_OS-$RUNNER_ARCH.tar.gz" -C installed/bin .
      - uses: actions/upload-artifact@v4
        with:
          name: wetpaint-${{ runner.os }}
          path: wetpaint-*.tar.gz

  release:
    if: github.ref_type == 'tag'
    needs: [test, build]
    runs-on: ubuntu-22.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes wetpaint-*.tar.gz
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
