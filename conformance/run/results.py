"""What a run has found out about one target so far."""

import threading
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import orjson

from conformance.files.programs import Program
from conformance.files.spec import ENGINE_PROFILES
from conformance.judge.compare import Violation, not_observed
from conformance.workers.bindings import Binding
from conformance.workers.process import Crash
from conformance.workers.session import Outcome
from refmodel.core.ladders import Ladder, Reach

# More than a default run has. Past it only programs that fail are kept, so that memory stays flat.
MOST_TRIALS = 8000
MOST_VIOLATIONS_OF_A_KIND = 20_000
MOST_NEEDS = 1000

Excuse = frozenset[Hashable]


class Rate(NamedTuple):
    failures: int
    runs: int


@dataclass(frozen=True)
class Finding:
    binding: Binding
    program: Program
    """It ends with the step that fails."""
    violation: Violation
    needs: frozenset[str]
    stderr: str
    crash: Crash | None = None
    other_fields: frozenset[str] = frozenset()
    before: Sequence[Program] = ()
    """What must have run in the same process."""
    is_confirmed: bool = False
    flaky: Rate | None = None
    least: Sequence[str] = ()
    """In words, each size, count and age below which it does not fail."""


def finding_of(binding: Binding, outcome: Outcome, violation: Violation) -> Finding:
    program, violations = outcome.plan.program, outcome.judgement.every_violation
    return Finding(
        binding,
        program | {"steps": program["steps"][: violation.step + 1]},
        violation,
        outcome.plan.needs_so_far[violation.step],
        outcome.stderr,
        outcome.crash,
        frozenset(each.field for each in violations if each.step <= violation.step) - {violation.field},
    )


def findings(binding: Binding, outcome: Outcome) -> dict[str, Finding]:
    return {
        clause: finding_of(binding, outcome, each) for clause, each in outcome.judgement.violations.items()
    }


class Trial(NamedTuple):
    """One program on one binding. Those that passed are the control when failures are grouped."""

    binding: Binding
    text: bytes
    """The program as JSON, which takes far less room."""
    steps_judged: int
    violations: list[tuple[Violation, Excuse]]
    """Each with the known failures that cover it."""
    process: Hashable
    stderr: str
    crash: Crash | None
    needs_so_far: Sequence[frozenset[str]]

    @property
    def program(self) -> Program:
        program: Program = orjson.loads(self.text)
        return program

    def finding(self, violation: Violation) -> Finding:
        program = self.program
        steps = program["steps"][: violation.step + 1]
        return Finding(
            self.binding,
            program | {"steps": steps},
            violation,
            self.needs_so_far[violation.step],
            self.stderr,
            self.crash,
        )


class Excuses:
    """Says which known failures cover each violation of a program. By itself it knows of none."""

    def __call__(self, program: Program, violations: Sequence[Violation]) -> Sequence[Excuse]:
        return [frozenset()] * len(violations)


@dataclass
class Coverage:
    """What ran on one binding."""

    programs: int = 0
    needs: set[str] = field(default_factory=set)
    """Of the programs that were judged to their end, as is their reach."""
    reach: Reach = field(default_factory=Reach)
    needs_of_failures: set[str] = field(default_factory=set)

    def climb(self, reach: Mapping[Ladder, int]) -> None:
        for ladder, rung in reach.items():
            self.reach.climb(ladder, rung)


@dataclass
class Results:
    calls: int = 0
    exercised: Counter[str] = field(default_factory=Counter)
    failures: Counter[str] = field(default_factory=Counter)
    exercised_by_fixed_programs: set[str] = field(default_factory=set)
    failed_by_fixed_programs: set[str] = field(default_factory=set)
    shortest: dict[str, Finding] = field(default_factory=dict)
    """For each failed clause, as it was seen."""
    unobserved: dict[str, str] = field(default_factory=dict)
    trials: list[Trial] = field(default_factory=list)
    covered: defaultdict[Binding, Coverage] = field(default_factory=lambda: defaultdict(Coverage))
    unexcused: dict[str, None] = field(default_factory=dict)
    """The clauses with a failure of their own that no entry covers, in the order in which they were seen."""
    problems: list[str] = field(default_factory=list)
    """Why a part of the run did not happen."""
    excuses: Excuses = field(default_factory=Excuses)
    _kept: Counter[Hashable] = field(default_factory=Counter)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def add(self, binding: Binding, outcome: Outcome, *, is_fixed: bool) -> None:
        judgement = outcome.judgement
        with self._lock:
            self.calls += judgement.calls
            self.exercised.update(judgement.exercised)
            for missing in judgement.unobserved:
                self.unobserved.setdefault(missing.clause, not_observed(missing))
            if is_fixed:
                self.exercised_by_fixed_programs.update(judgement.exercised)
            coverage = self.covered[binding]
            coverage.programs += 1
            if judgement.calls >= len(outcome.plan.steps):
                coverage.needs |= outcome.plan.needs
                coverage.climb(outcome.plan.reach)
        self.add_failure(binding, outcome, is_fixed=is_fixed)

    def add_failure(self, binding: Binding, outcome: Outcome, *, is_fixed: bool) -> None:
        """If it has one. A life comes here alone, since its episodes have been counted."""
        with self._lock:
            self.problems += filter(None, [outcome.problem])
            if is_fixed:
                self.failed_by_fixed_programs.update(outcome.judgement.violations)
            for clause, finding in findings(binding, outcome).items():
                self.failures[clause] += 1
                self.covered[binding].needs_of_failures |= finding.needs
                self.shortest[clause] = min(self.shortest.get(clause, finding), finding, key=_drawback)
            self.keep(binding, outcome)

    def note_age(self, binding: Binding, reach: Mapping[Ladder, int]) -> None:
        """Of a life, which may be over what any of its episodes reached."""
        with self._lock:
            self.covered[binding].climb({"steps": reach["steps"], "uploaded-bytes": reach["uploaded-bytes"]})

    def is_excused(self, outcome: Outcome) -> bool:
        return all(self.excuses(outcome.plan.program, outcome.judgement.every_violation))

    def keep(self, binding: Binding, outcome: Outcome) -> None:
        """For grouping, and without counting it."""
        program, violations, kept = outcome.plan.program, outcome.judgement.every_violation, []
        for violation, excuse in zip(violations, self.excuses(program, violations), strict=True):
            kind = violation.clause, violation.mismatch.is_inherited, excuse
            self._kept[kind] += 1
            if not (excuse or violation.mismatch.is_inherited):
                self.unexcused[violation.clause] = None
            if self._kept[kind] <= MOST_VIOLATIONS_OF_A_KIND:
                kept.append((violation._replace(mismatch=violation.mismatch._replace(images=None)), excuse))
        if kept or len(self.trials) < MOST_TRIALS:
            text, steps = orjson.dumps(program), outcome.judgement.calls
            self.trials.append(
                Trial(
                    binding,
                    text,
                    steps,
                    kept,
                    outcome.process,
                    outcome.stderr,
                    outcome.crash,
                    outcome.plan.needs_so_far if kept else (),
                )
            )


def least_needs(failures: Iterable[Finding]) -> list[list[str]]:
    """The sets of kinds that these need, less each set that holds another."""
    needs = {each.needs for each in failures if each.binding.profile in ENGINE_PROFILES}
    return sorted(sorted(each) for each in needs if not any(other < each for other in needs))[:MOST_NEEDS]


def _drawback(finding: Finding) -> tuple[bool, int]:
    return finding.violation.mismatch.is_inherited, finding.violation.step
