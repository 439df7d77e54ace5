"""Ten times the threads, coroutines, modules, mappings or bytes, in times the CPU time for each"""
import shutil
from pathlib import Path

import bars
from commands import TRUESTACK, Command, Cost, run
from inputs import ANY_ANSWER, MIB, Inputs, compiler_for

MOST = {"threads": 1000, "coroutines": 10_000, "modules": 300, "mappings": 4000,
        "bytes": 100 * MIB}
RESOLUTION_SECONDS = 0.02


def build(inputs: Inputs, arch: str) -> Path:
    program = inputs.folder / f"many-{arch}"
    run(compiler_for(arch), "-O2", "bench/programs/many.c", "-o", program)
    return program


def cost_of(inputs: Inputs, program: Path, what: str, count: int) -> Cost:
    return Command(TRUESTACK, "run", program, "-u", "cfi", "-j", 1, *ANY_ANSWER, "--stop", "first",
                   "--share", inputs.folder, "--", what, count,
                   inputs.folder).finish(watches_memory=True)


def compare(inputs: Inputs, arch: str, program: Path, what: str) -> None:
    most = max(100, inputs.scaled(MOST[what]))
    one, few, many = (cost_of(inputs, program, what, count) for count in (1, most // 10, most))
    # Without the cost of a run that has one, the start would hide the rest.
    ratio = (many.cpu - one.cpu) / max(few.cpu - one.cpu, RESOLUTION_SECONDS) / 10
    bars.at_most(f"{arch}, {most // 10:,} to {most:,} {what}", ratio, 1.5,
                 f"{one.cpu:.2f} s for one, then {few.cpu:.2f} s and {many.cpu:.2f} s; "
                 f"{few.peak_bytes / MIB:.0f} MiB, then {many.peak_bytes / MIB:.0f}")


def measure(inputs: Inputs) -> None:
    library = inputs.folder / "0.so"
    run("cc", "-shared", "-fPIC", inputs.write("library.c", "int one(void) { return 1; }\n"),
        "-o", library)
    for i in range(1, MOST["modules"]):
        shutil.copy(library, inputs.folder / f"{i}.so")
    program = build(inputs, "x86_64")
    for what in MOST:
        compare(inputs, "x86_64", program, what)
    compare(inputs, "aarch64", build(inputs, "aarch64"), "coroutines")
