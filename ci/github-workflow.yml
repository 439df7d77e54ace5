# Checks an unwinder with truestack, and fails only on news.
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
  shard:
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: ${{ env.TRUESTACK_REPOSITORY }}
          ref: ${{ env.TRUESTACK_REF }}
          path: truestack
      - name: Build truestack, with the assemblers that some scenarios need
        run: truestack/ci/build binutils-aarch64-linux-gnu binutils-sparc64-linux-gnu
      - name: Build the plug-in
        # Yours.
        run: cc -shared -fPIC -I truestack/include plugin.c -o plugin.so
      - name: Check it
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        # Yours: the scenarios and the baseline. To make that, run the first two lines with
        # --update-baseline. --html puts the code into the JSON, for the merged page.
        run: >
          truestack/build/truestack run truestack/scenarios -u ./plugin.so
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
      - uses: actions/checkout@v4
        with:
          repository: ${{ env.TRUESTACK_REPOSITORY }}
          ref: ${{ env.TRUESTACK_REF }}
          path: truestack
      - name: Build truestack
        run: truestack/ci/build
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
      - name: Merge the shards
        run: truestack/build/truestack merge shard-*.json --junit report.xml --html report.html
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: report.*
