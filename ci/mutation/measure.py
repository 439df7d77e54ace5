"""Runs an unchanged truestack against mutants of its own walkers, each built as a plug-in."""
import argparse
import json
import random
import sys
import tempfile
from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path

from causes import causes_of, summary_of
from mutate import Mutant, mutants_of
from plugins import BUILD, WALKERS, Builder, own_sources
from search import FIRST_PROGRAMS, FUZZED_PROGRAMS, Case, Fuzzer, Scenarios
from uncounted import KINDS, read_uncounted

RECORD = BUILD / "mutants.json"
DETECTORS = ("scenarios", "fuzzer")


@dataclass
class Outcome:
    # Which of DETECTORS caught it. One that has not tried it is absent.
    caught: dict[str, bool]
    # The case that did, to be tried first next time.
    case: Case | None = None


def read_record() -> dict[str, Outcome]:
    record = json.loads(RECORD.read_text()) if RECORD.exists() else {}
    return {name: Outcome(entry["caught"], entry["case"] and Case(*entry["case"]))
            for name, entry in record.items()}


def walker_for(path: Path) -> str:
    return next(walker for walker in WALKERS if path in own_sources(walker))


def parse_arguments() -> argparse.Namespace:
    known = sorted({path for walker in WALKERS for path in own_sources(walker)})
    parser = argparse.ArgumentParser(prog="ci/mutants", description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, metavar="FILE",
                        help="files or folders to mutate, from the top of the checkout; default: all")
    parser.add_argument("--sample", type=int, metavar="N", help="take only N mutants, at random")
    parser.add_argument("--seed", type=int, default=1, metavar="N",
                        help="chooses the sample and the groups")
    parser.add_argument("--by", choices=DETECTORS, help="try only this one")
    parser.add_argument("--survivors", action="store_true",
                        help=f"try only the mutants that {RECORD} has as survivors")
    parser.add_argument("--uncounted", action="store_true",
                        help="try only the listed mutants, and fail if an equivalent one is caught")
    parser.add_argument("--causes", action="store_true",
                        help="only count the causes that the scenarios report for each mutant")
    parser.add_argument("--group", type=int, default=16, metavar="N",
                        help="how many likely survivors share a run; with 1, none can hide another")
    parser.add_argument("--at-least", type=float, default=0, metavar="PERCENT",
                        help="fail if a smaller share is caught")
    arguments = parser.parse_args()
    arguments.detectors = [arguments.by] if arguments.by else DETECTORS
    arguments.files = [path for path in known if not arguments.paths or
                       any(path.is_relative_to(given) for given in arguments.paths)]
    if not arguments.files:
        parser.error("none of those is a table reader or a reference walker")
    return arguments


def build_walker(walker: str, folder: Path) -> tuple[Builder, Path]:
    builder = Builder(walker, folder)
    original = builder.plugin([])
    if not original:
        sys.exit(f"ci/mutants: error: {walker} does not build with no mutation")
    return builder, original


def count_causes(walker: str, mutants: list[Mutant]) -> list[int]:
    with tempfile.TemporaryDirectory() as folder:
        builder, original = build_walker(walker, Path(folder))
        return list(causes_of(builder, original, list(filter(builder.changes_code, mutants))))


def try_mutants(walker: str, mutants: list[Mutant], arguments: argparse.Namespace,
                record: dict[str, Outcome], folder: Path) -> list[Mutant]:
    """Updates `record`, and gives the mutants that changed the walker's code."""
    builder, original = build_walker(walker, folder)
    mutants = list(filter(builder.changes_code, mutants))
    outcomes = {mutant: record.setdefault(mutant.name, Outcome({})) for mutant in mutants}

    def due(detector: str) -> list[Mutant]:
        return [mutant for mutant in mutants if detector in arguments.detectors and
                not (arguments.survivors and outcomes[mutant].caught.get(detector))]

    if tried := due("scenarios"):
        scenarios = Scenarios(builder, original)
        scenarios.try_all(tried, {name: o.case for name, o in record.items() if o.case},
                          arguments.group)
        for mutant in tried:
            outcomes[mutant].case = scenarios.caught.get(mutant)
            outcomes[mutant].caught["scenarios"] = mutant in scenarios.caught
    if tried := due("fuzzer"):
        # What a scenario catches, the fuzzer most often does too, and soon.
        fuzzer = Fuzzer(builder, original)
        fuzzer.try_all([mutant for mutant in tried if not (
            outcomes[mutant].case and fuzzer.try_alone(mutant, FIRST_PROGRAMS))], arguments.group)
        for mutant in tried:
            outcomes[mutant].caught["fuzzer"] = mutant in fuzzer.caught
    return mutants


def choose(arguments: argparse.Namespace, record: dict[str, Outcome],
           uncounted: dict[str, str]) -> list[Mutant]:
    mutants = [mutant for path in arguments.files for mutant in mutants_of(path)]
    print(f"{len(mutants)} mutants of {len(arguments.files)} files", flush=True)
    stale = {name for name in uncounted if Path(name.split()[0]) in arguments.files}
    for name in sorted(stale - {mutant.name for mutant in mutants}):
        print(f"Listed, but the code has changed: {name}")
    # Each has its own lot, so a sample outlasts changes to the code.
    mutants.sort(key=lambda mutant: random.Random(f"{arguments.seed} {mutant.name}").random())
    mutants = mutants[:arguments.sample]
    kinds = Counter(uncounted.get(mutant.name) for mutant in mutants)
    print(f"Of {len(mutants)} taken, listed as", ", ".join(f"{k}: {kinds[k]}" for k in KINDS))
    mutants = [mutant for mutant in mutants if (mutant.name in uncounted) == arguments.uncounted]
    if not arguments.survivors:
        return mutants
    return [mutant for mutant in mutants if mutant.name in record and
            not all(record[mutant.name].caught.get(who, True) for who in arguments.detectors)]


def main() -> None:
    arguments = parse_arguments()
    record = read_record()
    uncounted = read_uncounted()
    chosen = choose(arguments, record, uncounted)
    walkers = {path: walker_for(path) for path in arguments.files}
    if arguments.causes:
        print(summary_of([count for walker in WALKERS
                          if (own := [m for m in chosen if walkers[m.path] == walker])
                          for count in count_causes(walker, own)]))
        return
    tried = []
    for walker in WALKERS:
        if own := [mutant for mutant in chosen if walkers[mutant.path] == walker]:
            with tempfile.TemporaryDirectory() as folder:
                tried += try_mutants(walker, own, arguments, record, Path(folder))
            RECORD.write_text(json.dumps({name: asdict(o) for name, o in record.items()}))

    has_failed = not tried and arguments.at_least > 0
    for mutant in sorted(tried, key=lambda mutant: (mutant.path, mutant.start)):
        missed_by = [who for who in arguments.detectors if not record[mutant.name].caught[who]]
        if uncounted.get(mutant.name) == "equivalent" and len(missed_by) < len(arguments.detectors):
            print(f"Caught, though listed as equivalent: {mutant.name}")
            has_failed = True
        elif missed_by and not arguments.uncounted:
            print(f"Line {mutant.line} survives {' and '.join(missed_by)}: {mutant.name}")
    print(f"{len(chosen) - len(tried)} did not compile, or changed no code that a walk can reach")
    titles = {"scenarios": "the scenarios", "fuzzer": f"the fuzzer in {FUZZED_PROGRAMS} programs"}
    for who in arguments.detectors if tried else ():
        caught = sum(record[mutant.name].caught[who] for mutant in tried)
        print(f"Caught by {titles[who]}: {caught} of {len(tried)} ({caught / len(tried):.1%})")
        has_failed |= 100 * caught < arguments.at_least * len(tried)
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
