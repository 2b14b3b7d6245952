"""Shows that the suite's own programs find faults that were measured without it.

A known failure's reproducer is replayed whatever the programs find, so a green run alone does not show that.
"""

from contextlib import closing
from dataclasses import dataclass
from typing import Any

from conformance.judge import plan
from conformance.run.schedule import Schedule
from conformance.workers.session import Session
from conformance.workers.targets import Target
from evidence.engines.runs import Run


@dataclass(frozen=True)
class Sighting:
    fault: str
    target: str
    programs: int
    is_expected: bool

    @property
    def holds(self) -> bool:
        return bool(self.programs) == self.is_expected

    def __str__(self) -> str:
        outcome = f"found by {self.programs} programs" if self.programs else "not found"
        return f"{self.fault} in {self.target}: {outcome}{'' if self.holds else ', which is WRONG'}"


def wrong_mip_sums(run: Run, result: dict[str, Any]) -> Sighting:
    return Sighting(
        "wrong mip sums", result["name"], result["clauses"]["TEX-6"]["failures"], run.has_wrong_mip_sums
    )


def repeated_instance_upload(run: Run, timeout: float) -> Sighting:
    """Every version of three fails FRAME-2 on dynamic buffers, so only programs without one can tell."""
    programs = [program for batch in Schedule(("frame",)) for program in batch.programs]
    failures = 0
    with closing(Session(Target(run.target, environment=run.environment), timeout)) as session:
        session.start()
        [binding] = [each for each in session.bindings if each.profile == "frame"]
        for program in programs:
            if not program["steps"][0].get("dynamic"):
                outcome = session.run(binding, plan(program))
                assert not outcome.crash, outcome.crash
                violation = outcome.judgement.violations.get("FRAME-2")
                failures += bool(violation and violation.mismatch.expected.endswith(".matrices"))
    return Sighting("repeated instance upload", session.name, failures, run.repeats_instance_uploads)
