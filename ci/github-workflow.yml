# Checks an unwinder with truestack, and fails only on regressions.
# Copy it to .github/workflows/, and change the three places marked "Yours".
name: truestack

on: [push, pull_request]

permissions:
  contents: read

env:
  # Yours: where you get truestack. Put a commit in place of main, so that new scenarios arrive
  # when you choose.
  TRUESTACK_REPOSITORY: OWNER/truestack
  TRUESTACK_REF: main

jobs:
  package:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
        with:
          repository: ${{ env.TRUESTACK_REPOSITORY }}
          ref: ${{ env.TRUESTACK_REF }}
      - run: ci/package
      # Whoever can read your repository can download this: see "Licences" in docs/install.md.
      - uses: actions/upload-artifact@v4
        with:
          name: package
          path: build-package/truestack_*.deb
          retention-days: 7

  shard:
    needs: package
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: package
      - name: Install truestack
        run: apt-get update && apt-get install --yes --no-install-recommends ./truestack_*.deb
      - name: Build the plug-in
        # Yours.
        run: |
          apt-get install --yes gcc libc6-dev
          cc -shared -fPIC plugin.c -o plugin.so
      - name: Check it
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        # Yours: the scenarios and the baseline. To make that, run the first two lines with
        # --update-baseline. --html puts the code into the JSON, for the merged page.
        run: >
          truestack run truestack:: -u ./plugin.so
          --baseline truestack-baseline.yaml
          --shard "$SHARD/$SHARDS" --json "shard-$SHARD.json" --html "shard-$SHARD.html"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json

  report:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Install truestack
        run: apt-get update && apt-get install --yes --no-install-recommends ./truestack_*.deb
      - name: Merge the shards
        run: truestack merge shard-*.json --junit report.xml --html report.html
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: report.*
