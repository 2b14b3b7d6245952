"""What a run has found out about one target so far."""

import threading
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from conformance.files.programs import Program
from conformance.judge.compare import Violation
from conformance.workers.process import Crash
from conformance.workers.session import Binding, Outcome

# More than one, in case the first depends on what ran before it.
KEPT_PER_CLAUSE = 3


@dataclass(frozen=True)
class Finding:
    binding: Binding
    program: Program
    """It ends with the step that fails."""
    violation: Violation
    stderr: str
    crash: Crash | None = None
    is_confirmed: bool = False


def findings(binding: Binding, program: Program, outcome: Outcome) -> dict[str, Finding]:
    return {
        clause: Finding(
            binding,
            program | {"steps": program["steps"][: violation.step + 1]},
            violation,
            outcome.stderr,
            outcome.crash,
        )
        for clause, violation in outcome.judgement.violations.items()
    }


@dataclass
class Results:
    calls: int = 0
    exercised: Counter[str] = field(default_factory=Counter)
    failures: Counter[str] = field(default_factory=Counter)
    exercised_by_fixed_programs: set[str] = field(default_factory=set)
    failed_by_fixed_programs: set[str] = field(default_factory=set)
    kept: defaultdict[str, list[Finding]] = field(default_factory=lambda: defaultdict(list))
    covered: defaultdict[tuple[str, str], set[str]] = field(default_factory=lambda: defaultdict(set))
    """By profile and API, the needs of the programs that were judged to their end."""
    problems: list[str] = field(default_factory=list)
    """Why a part of the run did not happen."""
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def cover(self, binding: Binding, needs: frozenset[str]) -> None:
        with self._lock:
            self.covered[binding.profile, binding.api] |= needs

    def add(self, binding: Binding, program: Program, outcome: Outcome, *, is_fixed: bool) -> None:
        with self._lock:
            self.calls += outcome.judgement.calls
            self.exercised.update(outcome.judgement.exercised)
            if is_fixed:
                self.exercised_by_fixed_programs.update(outcome.judgement.exercised)
            for clause, finding in findings(binding, program, outcome).items():
                self.failures[clause] += 1
                if is_fixed:
                    self.failed_by_fixed_programs.add(clause)
                shortest = sorted([*self.kept[clause], finding], key=lambda each: each.violation.step)
                self.kept[clause] = shortest[:KEPT_PER_CLAUSE]
