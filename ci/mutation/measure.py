"""Runs an unchanged truestack against mutants of its own walkers, each built as a plug-in."""
import argparse
import os
import random
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from mutate import Mutant, mutants_of

BUILD = Path("build")
COMPILE = ["cc", "-std=c11", "-D_GNU_SOURCE", "-O1", "-fPIC", "-w", "-I.", "-Iunwinders",
           "-Iinclude", "-Werror=implicit-function-declaration"]
FUZZED_PROGRAMS = 3000

# Each walker, with the folders that it adds to the one that it builds on.
WALKERS = {
    "cfi": (["tables/dwarf", "unwinders/cfi"], None),
    "win64": (["tables/win64", "unwinders/win64"], "cfi"),
    "hotspot": (["unwinders/hotspot"], "win64"),
    "jikes": (["unwinders/jikes", "unwinders/managed"], "win64"),
    "maxine": (["unwinders/maxine", "unwinders/managed"], "win64"),
    "azul": (["unwinders/azul", "unwinders/managed"], "win64"),
}
# It puts rules into words for reports, so no walk depends on it.
NOT_MUTATED = {Path("tables/dwarf/format.c")}


@dataclass(frozen=True)
class Outcome:
    mutant: Mutant
    by_scenarios: bool
    by_fuzzer: bool


def own_sources(walker: str) -> list[Path]:
    return sorted(path for folder in WALKERS[walker][0] for path in Path(folder).glob("*.c"))


def sources_of(walker: str) -> list[Path]:
    base = WALKERS[walker][1]
    inherited = [path for path in sources_of(base) if path.stem != base or
                 path.parent != Path("unwinders", base)] if base else []
    return inherited + own_sources(walker)


def walker_for(path: Path) -> str:
    return next(walker for walker in WALKERS if path in own_sources(walker))


def is_caught(arguments: list[str], first_word: str) -> bool:
    """Runs truestack until it fails, which a line that begins with `first_word` foretells."""
    command = [str(BUILD / "truestack"), *arguments, "-j", "1", "--timeout", "0.5"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True,
                          errors="replace", start_new_session=True) as process:
        if any(line.startswith(first_word) for line in process.stdout or ()):
            os.killpg(process.pid, signal.SIGKILL)
    return process.returncode != 0


class Bench:
    """Holds the unmutated objects, and tries one mutant among them."""

    def __init__(self, folder: Path, walkers: set[str]) -> None:
        self.folder = folder
        self.objects: dict[Path, bytes] = {}
        for path in {path for walker in walkers for path in sources_of(walker)}:
            self.compile(path.read_text(), self.object_path(path)).check_returncode()
            self.objects[path] = self.object_path(path).read_bytes()

    def object_path(self, path: Path) -> Path:
        return self.folder / ("-".join(path.parts) + ".o")

    @staticmethod
    def compile(source: str, out: Path) -> "subprocess.CompletedProcess[str]":
        return subprocess.run([*COMPILE, "-x", "c", "-c", "-", "-o", out], input=source, text=True,
                              capture_output=True)

    def attempt(self, walker: str, replaced: dict[Path, Path]) -> tuple[bool, bool]:
        with tempfile.TemporaryDirectory(dir=self.folder) as work:
            plugin = f"{work}/{walker}.so"
            objects = [replaced.get(path, self.object_path(path)) for path in sources_of(walker)]
            subprocess.run(["cc", "-shared", *objects, BUILD / "support/libtruestack_support.a",
                            "-o", plugin], check=True)
            return (is_caught(["run", "truestack::", "-u", plugin], "FAIL"),
                    is_caught(["fuzz", "-u", plugin, "--runs", str(FUZZED_PROGRAMS), "--out", work],
                              "FOUND"))

    def try_mutant(self, mutant: Mutant) -> Outcome | None:
        """None if it does not compile, or compiles to the same code as the original."""
        with tempfile.NamedTemporaryFile(dir=self.folder, suffix=".o", delete=False) as file:
            changed = Path(file.name)
        if self.compile(mutant.source(), changed).returncode != 0 or \
                changed.read_bytes() == self.objects[mutant.path]:
            return None
        return Outcome(mutant, *self.attempt(walker_for(mutant.path), {mutant.path: changed}))


def parse_arguments() -> argparse.Namespace:
    known = sorted({path for walker in WALKERS for path in own_sources(walker)} - NOT_MUTATED)
    parser = argparse.ArgumentParser(prog="ci/mutants", description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, metavar="FILE",
                        help="files or folders to mutate, from the top of the checkout; default: all")
    parser.add_argument("--sample", type=int, metavar="N", help="try only N mutants, at random")
    parser.add_argument("--seed", type=int, default=1, metavar="N", help="chooses the sample")
    arguments = parser.parse_args()
    arguments.files = [path for path in known if not arguments.paths or
                       any(path.is_relative_to(given) for given in arguments.paths)]
    if not arguments.files:
        parser.error("none of those is a table reader or a reference walker")
    return arguments


def print_share(who: str, caught: int, total: int) -> None:
    print(f"{who}: {caught} of {total} ({100 * caught / total:.1f}%)")


def main() -> None:
    arguments = parse_arguments()
    mutants = [mutant for path in arguments.files for mutant in mutants_of(path)]
    print(f"{len(mutants)} mutants of {len(arguments.files)} files", flush=True)
    if arguments.sample is not None and arguments.sample < len(mutants):
        mutants = random.Random(arguments.seed).sample(mutants, arguments.sample)
    walkers = {walker_for(mutant.path) for mutant in mutants}
    outcomes = []
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        bench = Bench(Path(folder), walkers)
        for walker in sorted(walkers):
            if any(bench.attempt(walker, {})):
                sys.exit(f"ci/mutants: error: {walker} fails with no mutation")
        for outcome in filter(None, pool.map(bench.try_mutant, mutants)):
            outcomes.append(outcome)
            missed_by = [who for who, caught in (("scenarios", outcome.by_scenarios),
                                                 ("fuzzer", outcome.by_fuzzer)) if not caught]
            if missed_by:
                print(f"{outcome.mutant.path}:{outcome.mutant.line_number()}: survives "
                      f"{' and '.join(missed_by)}: {outcome.mutant.change()}", flush=True)
    if not outcomes:
        sys.exit("ci/mutants: error: no mutant changed the compiled code")
    print(f"{len(mutants) - len(outcomes)} of {len(mutants)} did not compile, or changed no code")
    print_share("Caught by the scenarios", sum(o.by_scenarios for o in outcomes), len(outcomes))
    print_share(f"Caught by the fuzzer in {FUZZED_PROGRAMS} programs",
                sum(o.by_fuzzer for o in outcomes), len(outcomes))


if __name__ == "__main__":
    main()
