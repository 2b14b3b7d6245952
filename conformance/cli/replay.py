"""`gpuconform replay`"""

import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Unpack

import click

from conformance.cli.options import (
    PATH,
    TargetOptions,
    WithSettings,
    recorded_target,
    spec_option,
    target_options,
)
from conformance.files.reproducers import read_reproducer
from conformance.files.spec import CLAUSES
from conformance.files.versions import require_in
from conformance.judge import InvalidProgram, Plan
from conformance.judge.compare import not_observed
from conformance.messages.errors import CannotJudge
from conformance.messages.text import counted, printable
from conformance.reports.failures import failure_record
from conformance.reports.terminal import failure_lines
from conformance.run.reproduce import plan_stored, run_before
from conformance.run.results import findings
from conformance.run.sight import why_blind
from conformance.workers.bindings import Binding
from conformance.workers.blame import run_blamed
from conformance.workers.session import Outcome, Session

MOST_TRIES = 200


@click.command(cls=WithSettings)
@click.argument("file", type=PATH)
@click.argument("target", required=False)
@spec_option
@target_options
def replay(file: Path, target: str | None, spec: str, **given: Unpack[TargetOptions]) -> None:
    """Reruns a reproducer, on TARGET or else on the target that it came from."""
    reproducer = read_reproducer(file)
    try:
        plan = plan_stored(reproducer.program)
        before = [plan_stored(each).program for each in reproducer.before or ()]
    except InvalidProgram as error:
        raise CannotJudge(f"{file}: {error}") from error
    require_in(spec, [plan.program["profile"]])
    is_conformant = True
    with closing(Session(recorded_target(reproducer, target, given), given["timeout"], spec=spec)) as session:
        session.start()
        bindings = [binding for binding in session.bindings if binding.can_run(plan)]
        if not bindings:
            needs = ", ".join([f"the {plan.program['profile']} profile", *sorted(plan.needs)])
            raise CannotJudge(f"{session.name} cannot run this program, which needs {needs}")
        for binding in bindings:
            run_before(session, before)
            outcome = _outcome(session, binding, plan, reproducer.flaky.runs if reproducer.flaky else 1)
            found = findings(binding, outcome)
            if found and (reason := why_blind(session, binding)):
                raise CannotJudge(f"{session.name}: {reason}")
            for clause, finding in found.items():
                failure = failure_record(replace(finding, before=before, is_confirmed=True))
                click.echo("\n".join(failure_lines(session.name, clause, failure)))
                is_conformant &= CLAUSES[clause].level != "MUST"
            unseen = [f"{each.clause} was {not_observed(each)}" for each in outcome.judgement.unobserved]
            if not found and (problem := outcome.problem or next(iter(unseen), None)):
                raise CannotJudge(f"{session.name}: {problem}")
            if not found:
                steps = counted(len(plan.steps), "step")
                click.echo(printable(f"passed: {steps} ({session.name}, on {binding.api})"))
    sys.exit(0 if is_conformant else 1)


def _outcome(session: Session, binding: Binding, plan: Plan, tries: int) -> Outcome:
    """A flaky failure gets as many tries as it had when its rate was taken."""
    outcome = run_blamed(session, binding, plan)
    for _ in range(min(tries, MOST_TRIES) - 1):
        if outcome.judgement.every_violation:
            break
        outcome = run_blamed(session, binding, plan)
    return outcome
