# Builds the installers for a tag such as v0.1.0, and attaches them to a draft release.
# Untested: this workflow has never run, and neither has Whyso on macOS or Windows.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest system that the package is for, since it needs that system's C library or a later one.
          - { name: debian, os: ubuntu-latest, container: "node:20-bookworm" }
          - { name: macos, os: macos-latest, container: "" }
          - { name: windows, os: windows-latest, container: "" }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 120
    # The untested systems must not hold the Debian package back.
    continue-on-error: ${{ matrix.name != 'debian' }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: dtolnay/rust-toolchain@1.95.0
      - name: Package
        run: |
          mkdir installers
          npm run --silent package | while IFS= read -r file; do cp "$file" installers/; done
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: installers/
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- * > "$RUNNER_TEMP/SHA256SUMS"
          gh release create "$GITHUB_REF_NAME" --draft --title "Whyso $GITHUB_REF_NAME" \
            --notes "The macOS and Windows installers are untested, and carry no publisher's signature." \
            -- * "$RUNNER_TEMP/SHA256SUMS"
