# On a tag, builds the binaries, the wheels and the page, and puts them in a draft release.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  native:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-22.04, system: linux-x86_64, binary: starling }
          - { runner: macos-latest, system: macos-arm64, binary: starling }
          - { runner: windows-latest, system: windows-x86_64, binary: starling.exe }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update && rustup default stable
      - run: cargo build --locked --release
      - run: target/release/${{ matrix.binary }} run boid --seed 1 --steps 100
      - run: |
          mkdir out
          cp LICENSE target/release/
          tar -czf out/starling-${{ matrix.system }}.tar.gz -C target/release ${{ matrix.binary }} LICENSE
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install "maturin>=1.9.4,<2"
      - run: maturin build --release --manifest-path python/Cargo.toml --out out
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: out/

  page:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update && rustup default stable && rustup target add wasm32-unknown-unknown
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: web/build
      - uses: actions/upload-artifact@v4
        with:
          name: page
          path: web/dist/starling.html

  release:
    needs: [native, page]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: out
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" out/* --repo "$GITHUB_REPOSITORY" --draft --verify-tag --notes ""
        env:
          GH_TOKEN: ${{ github.token }}
