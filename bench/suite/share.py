"""The harness's share of a run, with the adapter's own work, in percent of CPU time"""
import re
from collections import Counter

import bars
from commands import TRUESTACK, Word, run
from inputs import ANY_ANSWER, Inputs
from walked import awk, rate, ten_deep

# These work for whoever calls them.
SERVANTS = re.compile(r"libc\.so|ld-linux|\[vdso]|kernel")
# The libraries and what they decompress with, but not the adapters, libdw.so and libunwind.so.
UNWINDER = re.compile(r"lib(dw-|dw\.so\.|unwind-|unwind\.so\.|(elf|z|lzma|bz2)[-.])")


def profile(inputs: Inputs, unwinder: str, words: list[Word]) -> dict[str, float]:
    """The CPU seconds of a run, in each object and in the kernel."""
    command: list[Word] = [TRUESTACK, "run", "-u", unwinder, *ANY_ANSWER, "-j", 1, *words]
    data = inputs.folder / "perf.data"
    cost = run(*command)
    run("perf", "record", "--quiet", "--no-buildid-cache", "--event", "cpu-clock:u",
        "--freq", 2000, "--output", data, *command)
    samples = run("perf", "script", "--input", data, "--fields", "ip,dso").output
    counts = Counter(re.findall(r"([^/(]+)\)$", samples, re.MULTILINE))
    return {name: count / counts.total() * cost.user
            for name, count in counts.most_common()} | {"kernel": cost.system}


def measure_share(inputs: Inputs, name: str, unwinder: str, words: list[Word]) -> None:
    seconds = profile(inputs, unwinder, words)
    # `cfi` hardly calls the servants, so what they do in its run is for the harness.
    plain = profile(inputs, "cfi", words)
    shares = {part: 100 * (min(time, plain.get(part, 0)) if SERVANTS.match(part) else time)
              / sum(seconds.values())
              for part, time in seconds.items() if not UNWINDER.match(part)}
    parts = ", ".join(f"{part} {share:.1f}" for part, share in shares.items() if share >= 0.5)
    bars.at_most(f"{unwinder}, {name}", sum(shares.values()), 15, parts)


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
