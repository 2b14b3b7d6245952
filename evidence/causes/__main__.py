"""Scores the grouping of failures: one fault should be one cause, and two faults two."""

import os
import random
import re
import sys
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import click

from evidence.causes.runs import Double, Journal, Single, run_pair
from evidence.faults.catalogue import Fault, Pair
from evidence.faults.variants import FAULTS

LEAST_WITH_ONE_CAUSE = 0.95
LEAST_TOLD_APART = 0.9


@click.command(help=__doc__)
@click.option("-k", "pattern", default="", help="Only the faults whose name or module matches.")
@click.option("--python", is_flag=True, help="Leave out the JavaScript faults, which take most of the time.")
@click.option("--sample", type=click.IntRange(1), help="Only this many faults, picked by the seed.")
@click.option("--pairs", type=click.IntRange(0), default=0, help="Run this many pairs, and not every fault.")
@click.option(
    "--one-profile", is_flag=True, help="Both faults of a pair are of one profile, which is harder."
)
@click.option("--seed", type=int, default=0, help="Picks the sample and the pairs.")
@click.option("--journal", type=click.Path(dir_okay=False, path_type=Path), help="Resumes from this file.")
@click.option("--jobs", type=click.IntRange(1), default=os.cpu_count(), help="Faults that run at once.")
def main(
    pattern: str,
    python: bool,
    sample: int | None,
    pairs: int,
    one_profile: bool,
    seed: int,
    journal: Path | None,
    jobs: int,
) -> None:
    faults = [each for each in FAULTS if not each.is_unseen and (each.language == "Python" or not python)]
    faults = [each for each in faults if re.search(pattern, f"{each.name} [{each.group}]")]
    random.Random(seed).shuffle(faults)
    faults = faults[:sample]
    results = Journal(journal)
    with ThreadPoolExecutor(jobs) as pool:
        if pairs:
            doubles = _independent(_pairs(faults, one_profile, seed), results, pool, ahead=jobs)
            passed = _report_pairs(islice(doubles, pairs))
        else:
            passed = _report_singles(faults, pool.map(results.single, faults))
    sys.exit(0 if passed else 1)


def _report_singles(faults: Sequence[Fault], singles: Iterator[Single]) -> bool:
    counts = Counter[str]()
    for fault, single in zip(faults, singles, strict=True):
        counts.update(single.found_by)
        counts.update(one=len(single.causes) == 1, saved=single.reproducers, bad=single.bad_reproducers)
        counts["all but the corpus"] += bool({*single.found_by} - {"corpus"})
        warning = " BAD REPRODUCER" * bool(single.bad_reproducers)
        click.echo(f"{len(single.causes)} {fault.target:8} {fault.name}: {'; '.join(single.causes)}{warning}")
    click.echo(f"\nExactly one cause: {counts['one']} of {len(faults)} faults")
    good = counts["saved"] - counts["bad"]
    click.echo(f"Reproducers that fail afresh and pass when right: {good} of {counts['saved']}")
    for origin in ("all but the corpus", "enumerated", "drawn", "ladders"):
        click.echo(f"Caught by {origin}: {counts[origin]} of {len(faults)}")
    return counts["one"] >= LEAST_WITH_ONE_CAUSE * len(faults) and not counts["bad"]


def _pairs(faults: Sequence[Fault], one_profile: bool, seed: int) -> Iterator[Pair]:
    """State that outlives a program would spread one fault over the other's programs."""
    choices = random.Random(seed)
    usable = [each for each in faults if each.language == "Python" and "process_state" not in each.module]
    while True:
        first = choices.choice(usable)
        second = choices.choice([each for each in usable if each.profile == first.profile or not one_profile])
        if pair := Pair.of(first, second):
            yield pair


def _independent(
    pairs: Iterator[Pair], results: Journal, pool: Executor, ahead: int
) -> Iterator[tuple[Pair, Double]]:
    def run(pair: Pair) -> tuple[Pair, Double | None]:
        return pair, run_pair(pair, [*map(results.single, pair.faults)])

    running = deque(pool.submit(run, pair) for pair in islice(pairs, ahead))
    for next_pair in pairs:
        running.append(pool.submit(run, next_pair))
        pair, double = running.popleft().result()
        if double:
            yield pair, double


def _report_pairs(doubles: Iterator[tuple[Pair, Double]]) -> bool:
    counts = Counter[str]()
    for pair, double in doubles:
        is_apart, is_hidden = double.is_told_apart, double.is_one_hidden
        counts.update(pairs=1, apart=is_apart, hidden=is_hidden, hidden_apart=is_apart and is_hidden)
        verdict = f"{'apart' if is_apart else 'JOINED':6}{' HIDDEN' * is_hidden}"
        click.echo(f"{verdict} {pair.name}: {'; '.join(double.causes)}")
    click.echo(f"\nTold apart: {counts['apart']} of {counts['pairs']} pairs")
    click.echo(f"A known failure of one hides the other: {counts['hidden']} pairs")
    click.echo(f"The same, among those told apart: {counts['hidden_apart']}")
    return counts["apart"] >= LEAST_TOLD_APART * counts["pairs"] and not counts["hidden_apart"]


main(prog_name="python -m evidence.causes")
