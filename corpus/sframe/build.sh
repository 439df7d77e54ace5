#!/usr/bin/env bash
# Builds gcc's programs with -Wa,--gsframe, as OUT/NAME-ARCH.
# Usage: build.sh OUT [PREFIX]    PREFIX has conda-forge's binutils, to use in place of the system's.
set -euo pipefail
corpus=$(dirname "$(readlink -f "$0")")/..
out=$1 prefix=${2:-}
mkdir -p "$out"
# Baselines then know these programs in any build tree.
echo "sframe-$(basename "$out")" >"$out/.truestack-suite"

# Usage: compile NAME ARGUMENT...    For the architecture in `arch`, if PREFIX has its tools.
compile() {
    local tools=${prefix:+$prefix/$arch-conda-linux-gnu/bin}
    [[ -z $tools || -d $tools ]] || return 0
    "$arch-linux-gnu-gcc" ${tools:+"-B$tools"} -O2 -Wa,--gsframe "${@:2}" -o "$out/$1-$arch"
}

# Usage: bare NAME SOURCE ARGUMENT...
bare() {
    compile "$1" -ffreestanding -fno-stack-protector -fno-pie -nostdlib -static \
        "$corpus/bare/$2.c" "${@:3}"
}

for arch in x86_64 aarch64; do
    # As with glibc's crt1.o, _start has no SFrame. One program gives it some.
    start=$out/.start.o
    "$arch-linux-gnu-gcc" -c "$corpus/bare/start.S" -o "$start"
    for name in alloca dispatch noreturn realign recursion registers; do
        bare "$name" "$name" "$start"
    done
    bare probes probes "$start" -fstack-clash-protection
    bare root noreturn "$corpus/bare/start.S" -Wa,--no-warn
    compile imports "$corpus/sframe/imports.c"
    compile collected "$corpus/sframe/imports.c" -Wl,--gc-sections
done
arch=aarch64
bare dispatch_signed dispatch "$start" -mbranch-protection=standard
bare recursion_signed_b recursion "$start" -mbranch-protection=pac-ret+leaf+b-key
arch=x86_64
compile ibt "$corpus/sframe/imports.c" -fcf-protection -Wl,-z,ibtplt
compile lld "$corpus/sframe/imports.c" -fuse-ld=lld
