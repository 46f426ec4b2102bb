# Save as .github/workflows/listcheck.yml, and set LISTCHECK_DEB, below, to the package's address.
name: listcheck

on:
  push:
  pull_request:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  listcheck:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 90
    env:
      # Written out, because a pull request from a fork gets none of the repository's variables.
      LISTCHECK_DEB: https://example.com/listcheck.deb
      NIGHTLY: ${{ github.event_name == 'schedule' || github.event_name == 'workflow_dispatch' }}
    steps:
      - name: Install listcheck and your toolchain
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates curl git make cc65
          curl -fsSL -o /tmp/listcheck.deb "$LISTCHECK_DEB"
          apt-get install -y --no-install-recommends /tmp/listcheck.deb

      - uses: actions/checkout@v4

      - name: Build
        run: make

      - name: Check
        run: listcheck check tests/*.toml --junit check.xml --html check.html

      # A cache entry never changes, so each night saves a new one and starts from the latest.
      - if: env.NIGHTLY == 'true'
        uses: actions/cache/restore@v4
        with:
          path: fuzz-corpus
          key: listcheck-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: listcheck-

      - name: Fuzz
        id: fuzz
        if: env.NIGHTLY == 'true'
        run: listcheck fuzz tests/*.toml --time 1h --corpus fuzz-corpus --junit fuzz.xml --html fuzz.html

      - if: always() && steps.fuzz.outcome != 'skipped'
        uses: actions/cache/save@v4
        with:
          path: fuzz-corpus
          key: listcheck-${{ github.run_id }}-${{ github.run_attempt }}

      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: listcheck
          path: |
            check.xml
            check.html
            fuzz.xml
            fuzz.html
            corpus
            fuzz-corpus
