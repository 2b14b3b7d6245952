"""Scores the suite: it must catch each faulty variant of the backends, and pass each right one."""

import json
import os
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import median

import click

from conformance.files.programs import Program
from conformance.files.spec import CLAUSES, PROFILES
from conformance.generate import CORPUS, corpus
from conformance.judge import plan
from conformance.platforms import BROWSERS
from conformance.run.results import Results
from evidence.faults.trials import (
    ORIGINS,
    Catch,
    Sweep,
    catch,
    examine,
    is_found,
    passes_when_right,
    sweep,
)
from evidence.faults.variants import FAULTS, RIGHT_VARIANTS, Fault, RightVariant, Variant

LEAST_SWEEP_SCORE = 0.99
# A fault that needs more is one of scale, and generate/scale.py has its program.
MOST_CORPUS_STEPS = 12


@click.command(help=__doc__)
@click.option("-k", "pattern", default="", help="Only variants whose line matches this regular expression.")
@click.option("--seeds", type=click.IntRange(0), default=0, help="Sweep seeds 1 to N, and shrink nothing.")
@click.option(
    "--from", "origins", multiple=True, type=click.Choice(ORIGINS), help="Only these programs; repeatable."
)
@click.option("--write-corpus", is_flag=True, help="Rebuild the corpus, or with -k add to it.")
@click.option("--count", is_flag=True, help="Only count the faults that show, and shrink nothing.")
@click.option("--sample", type=click.IntRange(1), default=1, help="Only every Nth variant of each profile.")
@click.option("--browser", type=click.Choice(BROWSERS), help="Only the JavaScript faults, in this browser.")
@click.option("--jobs", type=click.IntRange(1), default=os.cpu_count(), help="Variants that run at once.")
def main(
    pattern: str,
    seeds: int,
    origins: Sequence[str],
    write_corpus: bool,
    count: bool,
    sample: int,
    browser: str | None,
    jobs: int,
) -> None:
    if write_corpus and (seeds or count or browser or sample > 1):
        raise click.UsageError("--write-corpus needs a whole run on the default seed")
    faults = [fault for fault in FAULTS if re.search(pattern, _line(fault))]
    right = [each for each in RIGHT_VARIANTS if re.search(pattern, _line(each)) and not write_corpus]
    if browser:
        os.environ["GPUCONFORM_BROWSER"] = browser
        faults = [fault for fault in faults if fault.language == "JavaScript"]
    if browser == "firefox":
        # It tells no page the size of its heap.
        faults = [fault for fault in faults if fault.breaks != "LIFE-7"]
    faults, right = _sampled(faults, sample), [] if browser or count else right[::sample]
    if not faults and not right:
        raise click.UsageError(f"no variant matches {pattern!r}")
    origins = origins or [each for each in ORIGINS if not (write_corpus and each == "corpus")]
    other_seeds, passed = range(1, seeds + 1), True
    pool = ThreadPoolExecutor(jobs)
    try:
        if faults and seeds:
            passed = _report_sweeps(faults, pool.map(partial(sweep, seeds=other_seeds), faults), seeds)
        elif count:
            passed = _report_counts(faults, pool.map(partial(is_found, origins=origins), faults))
        elif faults:
            trial = partial(catch, origins=origins)
            passed, programs = _report_catches(faults, pool.map(trial, faults))
            if write_corpus:
                _write_corpus(programs + (corpus() if pattern else []))
        if right:
            passed &= _report_right(right, pool.map(partial(examine, seeds=other_seeds), right))
    finally:
        pool.shutdown(cancel_futures=True)
    sys.exit(0 if passed else 1)


def _sampled(faults: Sequence[Fault], step: int) -> list[Fault]:
    """At least one of each profile in each language."""
    groups = defaultdict(list)
    for fault in faults:
        groups[fault.language, fault.profile].append(fault)
    return [fault for group in groups.values() for fault in group[::step]]


def _line(variant: Variant) -> str:
    return f"{getattr(variant, 'breaks', 'right'):9} {variant.target:8} {variant.name} [{variant.group}]"


def _report_catches(faults: Sequence[Fault], catches: Iterable[Catch]) -> tuple[bool, list[Program]]:
    """Also returns the programs that caught a fault by themselves."""
    programs, counts = [], Counter[str]()
    for fault, result in zip(faults, catches, strict=True):
        verdict = _verdict(fault, result)
        counts[verdict] += 1
        if verdict == "caught" and (found := result.reproducer):
            programs += [found.program] * (not found.before)
            verdict = f"{len(found.program['steps'])} calls" + "*" * bool(found.before)
        others = " ".join(clause for clause in result.blamed if clause != fault.breaks)
        click.echo(f"{verdict:>11}  {_line(fault)}" + f" (also {others})" * bool(others))
    click.echo("\n* after other programs in the same process, which its reproducer has too\n")
    for language in ("Python", "JavaScript"):
        profiles = Counter(fault.profile for fault in faults if fault.language == language)
        click.echo(f"{language}: " + ", ".join(f"{profiles[profile]} {profile}" for profile in PROFILES))
    click.echo(
        f"Of {len(faults)} faults: " + ", ".join(f"{count} {verdict}" for verdict, count in counts.items())
    )
    if lengths := [len(program["steps"]) for program in programs]:
        click.echo(f"Calls in a reproducer: median {median(lengths):g}, longest {max(lengths)}\n")
    return counts["caught"] + counts["unobserved"] == len(faults), programs


def _verdict(fault: Fault, result: Catch) -> str:
    if fault.is_unseen:
        return "unobserved" if result.is_unobserved else "ESCAPED"
    if not result.reproducer:
        return "ESCAPED"
    if not result.reproducer.is_confirmed:
        return "UNCONFIRMED"
    return "caught" if passes_when_right(fault, result.reproducer) else "FAILS RIGHT"


def _report_counts(faults: Sequence[Fault], outcomes: Iterable[bool]) -> bool:
    found = 0
    for fault, has_shown in zip(faults, outcomes, strict=True):
        click.echo(f"{'found' if has_shown else 'ESCAPED':>7}  {_line(fault)}")
        found += has_shown
    click.echo(f"Found {found} of {len(faults)} faults")
    return found == len(faults)


def _report_sweeps(faults: Sequence[Fault], sweeps: Iterable[Sweep], seeds: int) -> bool:
    caught, pairs = Counter[str](), seeds * len(faults)
    for fault, result in zip(faults, sweeps, strict=True):
        fresh = sum(result.by_seeds)
        caught["whole runs"] += result.whole_runs
        caught["runs without the corpus"] += seeds if result.by_enumerated else fresh
        other = "enumerated" if result.by_enumerated else f"{fresh}/{seeds} fresh"
        whole = f"{result.whole_runs}/{seeds} whole"
        click.echo(f"{'corpus' * result.by_corpus:6} {other:>11} {whole:>11}  {_line(fault)}")
    for kind, count in caught.items():
        click.echo(f"Caught by {kind}: {count} of {pairs} fault and seed pairs ({count / pairs:.1%})")
    return caught["whole runs"] >= LEAST_SWEEP_SCORE * pairs


def _report_right(variants: Sequence[RightVariant], outcomes: Iterable[Results]) -> bool:
    passed = 0
    for variant, results in zip(variants, outcomes, strict=True):
        allowed = {clause for clause in variant.warns if CLAUSES[clause].level == "SHOULD"}
        problems = [
            *results.problems,
            *(f"{clause} was {reason}" for clause, reason in results.unobserved.items()),
            *(f"{clause} gave no warning" for clause in allowed - results.failures.keys()),
            *(
                f"{found.violation} on {found.binding.api}: {json.dumps(found.program)}"
                for clause, found in results.shortest.items()
                if clause not in allowed
            ),
            *["no program ran"] * (not results.calls),
        ]
        passed += not problems
        click.echo("\n".join([f"{'ALARM' if problems else 'passed':>10}  {_line(variant)}", *problems]))
    click.echo(f"Passed: {passed} of {len(variants)} right variants")
    return passed == len(variants)


def _is_a_hint(program: Program) -> bool:
    """Babylon.js has these faults too, and is the test of whether the generators find them unaided."""
    has_update = program["profile"] == "content" and any(step["op"] == "update" for step in program["steps"])
    return has_update and bool(plan(program).needs & {"loss", "supplied-mips"})


def _write_corpus(programs: Iterable[Program]) -> None:
    """Shortest first, so that a run meets a fault's smallest program first."""
    lines = {
        json.dumps(program, separators=(",", ":"))
        for program in programs
        if len(program["steps"]) <= MOST_CORPUS_STEPS and not _is_a_hint(program)
    }
    CORPUS.write_text("".join(f"{line}\n" for line in sorted(lines, key=lambda line: (len(line), line))))
    click.echo(f"Wrote {len(lines)} programs to {CORPUS}")


main(prog_name="python -m evidence.faults")
