"""The harness's share of a run, with the adapter's own work, in percent of CPU time"""
import re
from collections import Counter

import bars
from commands import TRUESTACK, Word, run
from inputs import ANY_ANSWER, Inputs
from walked import awk, rate, ten_deep

# These work for whoever calls them.
SERVANTS = re.compile(r"libc\.so|ld-linux|\[vdso]")
# The libraries and what they decompress with, but not the adapters, libdw.so and libunwind.so.
UNWINDER = re.compile(r"lib(dw-|dw\.so\.|unwind-|unwind\.so\.|(elf|z|lzma|bz2)[-.])")


def owner(sample: str) -> str:
    """The innermost object on a sample's stack that works for itself."""
    names = re.findall(r"([^/(]+)\)$", sample, re.MULTILINE)
    return next((name for name in names if not SERVANTS.match(name)), "[unknown]")


def command(unwinder: str, words: list[Word]) -> list[Word]:
    return [TRUESTACK, "run", "-u", unwinder, *ANY_ANSWER, "-j", 1, *words]


def measure_share(inputs: Inputs, name: str, unwinder: str, words: list[Word]) -> None:
    profile = inputs.folder / "perf.data"
    cost = run(*command(unwinder, words))
    run("perf", "record", "--quiet", "--no-buildid-cache", "--event", "cpu-clock:u",
        "--freq", max(50, round(1000 / cost.user)), "--call-graph", "dwarf,2048",
        "--output", profile, *command(unwinder, words))
    stacks = run("perf", "script", "--input", profile, "--fields", "ip,dso", "--no-inline",
                 "--max-stack", 8).output
    owners = Counter(owner(sample) for sample in stacks.strip().split("\n\n"))
    shares = {name: 100 * count / owners.total() * cost.user / cost.cpu
              for name, count in owners.most_common() if not UNWINDER.match(name)}
    # Only user time is sampled. `cfi` makes no system calls, and libunwind makes many.
    shares["kernel"] = 100 * min(cost.system, run(*command("cfi", words)).system) / cost.cpu
    parts = ", ".join(f"{name} {share:.1f}" for name, share in shares.items() if share >= 0.5)
    bars.at_most(f"{unwinder}, {name}", sum(shares.values()), 15,
                 f"{parts}; {owners.total()} samples")


def measure(inputs: Inputs) -> None:
    for arch in inputs.arches:
        measure_share(inputs, arch, "libdw", [inputs.workload(arch, inputs.scaled(200))])
    programs = {"static": ten_deep(inputs, "x86_64", 20, "-static"), "awk": awk(inputs)}
    for name, program in programs.items():
        for unwinder, stops in ("libdw", 1_000_000), ("libunwind", 150_000):
            measure_share(inputs, name, unwinder,
                          ["--max-stops", inputs.scaled(stops), *program.words()])

    # These two walkers do next to nothing, so the difference is what mapping costs.
    mapped = inputs.folder / "mapped.so"
    run("cc", "-O2", "-shared", "-fPIC", "-D_GNU_SOURCE", "-Iinclude", "unwinders/example/mapped.c",
        "-o", mapped)
    for name, program in programs.items():
        plain, raw = (1e6 / rate(inputs, unwinder, *program.words())
                      for unwinder in ("fp", str(mapped)))
        bars.yardstick(f"mapped memory, {name}", raw - plain,
                       f"microseconds a stop, on top of {plain:.2f}")
