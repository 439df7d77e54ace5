#!/usr/bin/env bash
# dpkg-shlibdeps, but not on the drivers: they run in the guest, with another machine's libraries.
arguments=()
for argument; do
    [[ $argument == */unwinders/driver/* ]] || arguments+=("$argument")
done
exec dpkg-shlibdeps "${arguments[@]}"
