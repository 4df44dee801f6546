# On a tag, builds the binaries, the wheels and the page, and puts them in a draft release.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  # Built against glibc 2.28, so that it starts on RHEL 8 and on all that is newer.
  linux:
    runs-on: ubuntu-latest
    container: quay.io/pypa/manylinux_2_28_x86_64
    steps:
      - uses: actions/checkout@v5
      - run: |
          curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal
          printf '%s\n' "$HOME/.cargo/bin" /opt/python/cp311-cp311/bin >>"$GITHUB_PATH"
      - run: cargo build --locked --release
      - run: target/release/starling run boid --seed 1 --steps 100
      - run: |
          mkdir out
          cp LICENSE target/release/
          tar -czf out/starling-linux-x86_64.tar.gz -C target/release starling LICENSE
      - run: pip install "maturin>=1.9.4,<2"
      - run: maturin build --release --compatibility manylinux_2_28 --manifest-path python/Cargo.toml --out out
      - uses: actions/upload-artifact@v4
        with:
          name: linux-x86_64
          path: out/

  native:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: macos-latest, system: macos-arm64, binary: starling }
          - { runner: windows-latest, system: windows-x86_64, binary: starling.exe }
    runs-on: ${{ matrix.runner }}
    env:
      # A school's Windows may lack the Visual C++ runtime, and its pupils may not install one.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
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
    needs: [linux, native, page]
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
