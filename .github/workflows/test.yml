# On each push, runs the tests and imports the wheel on three systems, and tests the page.
name: test

on:
  push:
    branches: ["**"]
  pull_request:

permissions:
  contents: read

jobs:
  native:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update && rustup default stable
      - run: cargo test --locked --no-fail-fast
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install "maturin>=1.9.4,<2"
      - run: maturin build --manifest-path python/Cargo.toml --out out
      - run: pip install out/*.whl
      - run: python -c 'import starling; model = starling.Model("boid", seed=1); model.step(10); assert len(model.turtles()) == 50'

  page:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update && rustup default stable
      - run: rustup target add wasm32-unknown-unknown && rustup component add clippy
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: CHROMIUM=$(command -v google-chrome) .ci/web
