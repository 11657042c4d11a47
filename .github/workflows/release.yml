# Builds and tests what a release offers: an archive and a wheel for each system, the VS Code
# extension and the page. A tag such as v0.2.0 also gathers them in a draft release.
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
  command:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      # The command then needs no Visual C++ runtime beside it.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup update stable && rustup default stable
      # On Linux this builds in a container with glibc 2.17, from 2012.
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2014"
          args: --release --locked --out dist --target-dir target-wheel
      - run: .ci/try_wheel dist
      - name: Archive the wheel's own binary
        run: |
          name=hornbook-$TARGET
          mkdir -p "$name" unpacked release
          python -m zipfile --extract dist/*.whl unpacked
          cp -r unpacked/*.data/scripts/* README.md LICENSE-* docs programs "$name"
          chmod +x "$name"/hornbook*
          cp dist/*.whl release
          if [ "$RUNNER_OS" = Windows ]; then
            python -m zipfile --create "release/$name.zip" "$name"
            echo "HORNBOOK_BINARY=$GITHUB_WORKSPACE/$name/hornbook.exe" >>"$GITHUB_ENV"
          else
            tar -czf "release/$name.tar.gz" "$name"
            echo "HORNBOOK_BINARY=$GITHUB_WORKSPACE/$name/hornbook" >>"$GITHUB_ENV"
          fi
      - name: Test that binary
        run: cargo test --locked
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: release

  extension-and-page:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup update stable && rustup default stable
      - run: npm ci && npm run lint && npm run package
        working-directory: editors/vscode
      - run: web/build
      - run: npm run lint && CHROMIUM=google-chrome npm test
        working-directory: web
      - run: |
          mkdir release
          cp editors/vscode/*.vsix release
          (cd web/dist && zip -r ../../release/hornbook-page.zip .)
      - uses: actions/upload-artifact@v4
        with:
          name: extension-and-page
          path: release

  draft:
    if: github.ref_type == 'tag'
    needs: [command, extension-and-page]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
          path: release
      - run: sha256sum -- * >../SHA256SUMS && mv ../SHA256SUMS .
        working-directory: release
      - run: gh release create "$GITHUB_REF_NAME" release/* --draft --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
