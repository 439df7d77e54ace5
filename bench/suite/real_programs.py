"""cfi at every instruction of Python, in times the trap flag's rate on the same job"""
from pathlib import Path
from statistics import median

import bars
from commands import Word, run
from inputs import PYTHON, PYTHON_ARGUMENTS, Inputs

# Debian 12 has no Python for the other architectures. ci/bench unpacks these.
FOREIGN_PYTHONS = {"aarch64": Path("build/pythons/arm64"), "arm": Path("build/pythons/armhf")}


def trap_flag_rate() -> tuple[float, float]:
    """Also gives the mean depth, less the handler's own two frames."""
    cost = run("env", "LD_PRELOAD=build/bench/libtrap-bursts.so", PYTHON, *PYTHON_ARGUMENTS)
    stops, _, frames, _ = cost.output.split()[-4:]
    return int(stops) / cost.cpu, int(frames) / int(stops) - 2


def measure(inputs: Inputs) -> None:
    """A run that is cut short would still pay for its whole first pass, so none is."""
    commands: dict[str, list[Word]] = {"x86_64": [PYTHON, "-u", "cfi"]}
    if inputs.size > 0.5:
        # Debian's ARM code has no DWARF.
        commands |= {arch: [root / "usr/bin/python3.11", "-u", "ehabi" if arch == "arm" else "cfi",
                            "--sysroot", root] for arch, root in FOREIGN_PYTHONS.items()}
    for arch, words in commands.items():
        tries = [trap_flag_rate() for _ in range(3)]
        seconds, case = inputs.run(*words, "--", *PYTHON_ARGUMENTS)
        tries += [trap_flag_rate() for _ in range(3)]
        native, depth = (median(own) for own in zip(*tries))
        rate = case["stops"] / seconds
        remark = (f"{rate:,.0f}/s with {case['recovered_frames'] / case['stops']:.0f} frames, "
                  f"against {native:,.0f}/s with {depth:.0f}")
        if arch == "arm":
            bars.yardstick("arm, ehabi", rate / native, remark)
        else:
            bars.at_least(f"{arch}, cfi", rate / native, 10, remark)
