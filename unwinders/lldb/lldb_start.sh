#!/bin/sh
# Usage: lldb_start.sh LLDB SCRIPT    Runs a Python script inside lldb.

program=$(command -v "$1") || { echo "$1: not found" >&2; exit 127; }

# Debian 12's lldb looks for its own Python package in the wrong place.
for folder in "$(dirname "$(readlink -f "$program")")"/../lib/python3.*/*-packages; do
    [ ! -d "$folder/lldb" ] || export PYTHONPATH="$folder${PYTHONPATH:+:$PYTHONPATH}"
    # Its Python takes the library of the first python3 on the path, which may be a virtual one.
    [ ! -d "$folder/../dist-packages/lldb" ] || PATH=/usr/bin:$PATH
done

TRUESTACK_SCRIPT=$2 exec "$program" --no-lldbinit --batch --source-quietly \
    --one-line 'script import os, runpy; runpy.run_path(os.environ["TRUESTACK_SCRIPT"])'
