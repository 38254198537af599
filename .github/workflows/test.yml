name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    # Ubuntu has Chromium only as a snap. The Rust is the oldest that the crates support, so that a
    # new lint does not fail an old commit.
    container: rust:1.95-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup component add rustfmt clippy
      - uses: Swatinem/rust-cache@v2
      - name: cargo xtask test, the browser, SwiftShader, then the mutants
        run: .ci/run
