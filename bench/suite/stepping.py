"""A walk at every instruction of one C program, in times the trap flag's rate"""
from collections.abc import Callable
from functools import partial
from statistics import median

import bars
from commands import IDLE, run
from inputs import WORKLOAD, Inputs

TRAP_FLAG = "trap flag and libgcc"


def trap_flag_rate(inputs: Inputs) -> float:
    program = inputs.folder / "trap-flag"
    run("cc", "-O2", "-Dmain=workload", f"-DROUNDS={inputs.scaled(50)}", WORKLOAD,
        "build/bench/libtrap-flag.a", "-o", program)
    cost = run(program)
    return int(cost.output.split()[0]) / cost.cpu


def gdb_rate(inputs: Inputs) -> float:
    stops = inputs.scaled(2000)
    script = inputs.folder / "steps"
    script.write_text(f"starti\nset $left = {stops}\nwhile $left--\nstepi\nbacktrace\nend\n")
    program = inputs.workload("x86_64", stops)
    return stops / run("gdb", "-nx", "-batch", "-x", script, program).cpu


def bare_rate(inputs: Inputs, arch: str) -> float:
    instructions = inputs.scaled(5_000_000)
    # Bare Unicorn cannot open a register window.
    program = inputs.workload(arch, instructions, *(["-mflat"] if arch == "sparcv9" else []))
    return instructions / run("build/bench/read-registers", program, instructions).cpu


def truestack_rate(inputs: Inputs, arch: str, unwinder: str, rounds: int) -> float:
    seconds, stops = inputs.check(inputs.workload(arch, inputs.scaled(rounds)), unwinder)
    return stops / seconds


def measure(inputs: Inputs) -> None:
    methods: dict[str, Callable[[], float]] = {
        TRAP_FLAG: partial(trap_flag_rate, inputs),
        "gdb stepping": partial(gdb_rate, inputs),
    }
    for arch in inputs.arches:
        methods |= {
            f"{arch}, bare Unicorn with no walk": partial(bare_rate, inputs, arch),
            f"{arch}, an unwinder that does nothing":
                partial(truestack_rate, inputs, arch, IDLE, 1000),
            f"{arch}, cfi": partial(truestack_rate, inputs, arch, "cfi", 1000),
            f"{arch}, libdw": partial(truestack_rate, inputs, arch, "libdw", 40),
        }
    # A virtual machine's neighbours slow it for seconds at a time, so the methods take turns.
    turns = [{name: method() for name, method in methods.items()}
             for _ in range(2 * inputs.turns + 1)]
    rates = {name: median(turn[name] for turn in turns) for name in methods}
    for name, rate in rates.items():
        ratios = [turn[name] / turn[TRAP_FLAG] for turn in turns]
        remark = f"{rate:,.0f}/s; {min(ratios):.2f} to {max(ratios):.2f} in single turns"
        if name.endswith("cfi"):
            bars.at_least(name, rate / rates[TRAP_FLAG], 10, remark)
        else:
            bars.yardstick(name, rate / rates[TRAP_FLAG], remark)
