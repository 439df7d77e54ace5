"""Unwinders that walk their own process, natively, in times the trap flag with the same one"""
from pathlib import Path
from statistics import median

import bars
from commands import run
from inputs import Inputs
from walked import SCENARIOS, Program, awk, rate, ten_deep

TURNS = 3
CURSOR = ["get_context", "init_local", "get_reg", "step"]


def cursor_flags(library: str, pc: int, sp: int, *names: str) -> list[str]:
    return ["-DWALK=walk_by_cursor", f"-DPC={pc}", f"-DSP={sp}", f"-l:{library}",
            *(f"-D{ours}={theirs}" for ours, theirs in zip(CURSOR, names))]


FLAGS = {
    "libgcc": ["-static-libgcc"],
    "glibc": ["-DWALK=walk_by_backtrace"],
    "llvm-libunwind": cursor_flags("libunwind.so.1", -1, -2, "unw_getcontext", "unw_init_local",
                                   "unw_get_reg", "unw_step"),
    "libunwind:local": cursor_flags("libunwind.so.8", 16, 7, "_Ux86_64_getcontext",
                                    "_ULx86_64_init_local", "_ULx86_64_get_reg", "_ULx86_64_step"),
}
# The others do not find the tables of a static program that has no .eh_frame_hdr.
READ_BARE_EH_FRAME = ["libgcc", "glibc"]


def trap_rate(library: Path, program: Program) -> float:
    cost = run("env", f"LD_PRELOAD={library}", program.path, *program.arguments)
    return int(cost.output.split()[-1]) / cost.cpu


def measure(inputs: Inputs) -> None:
    dynamic = ten_deep(inputs, "x86_64", 20)
    for unwinder, flags in FLAGS.items():
        library = inputs.folder / "trap-walks.so"
        run("cc", "-O2", "-shared", "-fPIC", "bench/programs/trap_walks.c", *flags, "-o", library)
        header = [] if unwinder in READ_BARE_EH_FRAME else ["-Wl,--eh-frame-hdr"]
        static = ten_deep(inputs, "x86_64", 20, "-static", *header)
        turns: dict[str, list[tuple[float, float]]] = {"static": [], "scenarios": [], "awk": []}
        for _ in range(TURNS):
            trap = trap_rate(library, dynamic)
            turns["static"].append((rate(inputs, unwinder, *static.words()), trap))
            turns["scenarios"].append((rate(inputs, unwinder, *SCENARIOS, "--arch", "x86_64"), trap))
            turns["awk"].append((rate(inputs, unwinder, *awk(inputs).words()),
                                 trap_rate(library, awk(inputs))))
        for name, pairs in turns.items():
            ours, theirs = (median(rates) for rates in zip(*pairs))
            bars.at_least(f"{unwinder}, {name}", ours / theirs, 2,
                          f"{ours:,.0f}/s against {theirs:,.0f}/s")
