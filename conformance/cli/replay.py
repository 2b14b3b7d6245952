"""`gpuconform replay`"""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Unpack

import click

from conformance.cli.options import (
    PATH,
    TargetOptions,
    WithSettings,
    recorded_target,
    spec_option,
    target_options,
)
from conformance.files.output import AUDIT_FILES, DEFAULT_DIRECTORY, REPORT_FILES, REPRODUCERS
from conformance.files.report import Failure
from conformance.files.reproducers import read_reproducer
from conformance.files.settings import project_settings
from conformance.files.spec import CLAUSES
from conformance.files.versions import require_in
from conformance.judge import InvalidProgram, Plan
from conformance.judge.compare import not_observed
from conformance.messages.errors import CannotJudge
from conformance.messages.text import counted, printable
from conformance.reports.failures import failure_record
from conformance.reports.terminal import failure_lines
from conformance.reports.titles import title
from conformance.run.reproduce import plan_stored, run_before
from conformance.run.results import findings
from conformance.run.sight import why_blind
from conformance.workers.bindings import Binding
from conformance.workers.blame import run_blamed
from conformance.workers.session import Outcome, Session
from conformance.workers.targets import Target

MOST_TRIES = 200


@click.command(cls=WithSettings)
@click.argument("path", metavar="[FILE|DIR]", type=PATH, required=False)
@click.argument("target", required=False)
@spec_option
@target_options
def replay(path: Path | None, target: str | None, spec: str, **given: Unpack[TargetOptions]) -> None:
    """Reruns a reproducer, on TARGET or else on the target that it came from.

    With a directory, or with nothing for that of the last run, it reruns them all and says which are fixed.
    """
    with ExitStack() as stack:
        replayer = Replayer(stack, target, spec, given)
        if path and not path.is_dir():
            sys.exit(_replay_one(replayer, path))
        sys.exit(_replay_all(replayer, path or Path(project_settings().out or DEFAULT_DIRECTORY)))


class Replayed(NamedTuple):
    name: str
    api: str
    steps: int
    failures: dict[str, Failure]
    """By clause."""

    @property
    def is_conformant(self) -> bool:
        return all(CLAUSES[clause].level != "MUST" for clause in self.failures)


class Replayer:
    """The reproducers of one target share its session."""

    def __init__(self, stack: ExitStack, label: str | None, spec: str, options: TargetOptions) -> None:
        self._stack, self._label, self._spec, self._options = stack, label, spec, options
        self._session: Session | None = None

    def __call__(self, file: Path) -> Iterator[Replayed]:
        """On each API that can run it."""
        reproducer = read_reproducer(file)
        try:
            plan = plan_stored(reproducer.program)
            before = [plan_stored(each).program for each in reproducer.before or ()]
        except InvalidProgram as error:
            raise CannotJudge(f"{file}: {error}") from error
        require_in(self._spec, [plan.program["profile"]])
        session = self._fresh(recorded_target(reproducer, self._label, self._options))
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
            unseen = [f"{each.clause} was {not_observed(each)}" for each in outcome.judgement.unobserved]
            if not found and (problem := outcome.problem or next(iter(unseen), None)):
                raise CannotJudge(f"{session.name}: {problem}")
            confirmed = {id: replace(each, before=before, is_confirmed=True) for id, each in found.items()}
            failures = {id: failure_record(each) for id, each in confirmed.items()}
            yield Replayed(session.name, binding.api, len(plan.steps), failures)

    def _fresh(self, target: Target) -> Session:
        if self._session and self._session.target == target:
            self._session.restart()
        else:
            self._stack.close()
            session = Session(target, self._options["timeout"], spec=self._spec)
            self._session = self._stack.enter_context(closing(session))
        self._session.start()
        return self._session


def _replay_one(replayer: Replayer, file: Path) -> int:
    is_conformant = True
    for each in replayer(file):
        is_conformant &= each.is_conformant
        for clause, failure in each.failures.items():
            click.echo("\n".join(failure_lines(each.name, clause, failure)))
        if not each.failures:
            click.echo(printable(f"passed: {counted(each.steps, 'step')} ({each.name}, on {each.api})"))
    return 0 if is_conformant else 1


def _replay_all(replayer: Replayer, directory: Path) -> int:
    folder = directory / REPRODUCERS if (directory / REPRODUCERS).is_dir() else directory
    files = [each for each in sorted(folder.glob("*.json")) if each.name not in (*REPORT_FILES, *AUDIT_FILES)]
    if not files:
        raise CannotJudge(f"there is no reproducer in {directory}; name a file or another directory")
    fixed, statuses = 0, set[int]()
    for file in files:
        try:
            results = list(replayer(file))
        except CannotJudge as error:
            statuses.add(2)
            _tell("not judged", "yellow", f"{file}: {error}")
            continue
        statuses.add(0 if all(each.is_conformant for each in results) else 1)
        if failures := [failure for each in results for failure in each.failures.values()]:
            _tell("still fails", "red", f"{file}: {title(failures[0])}")
        else:
            fixed += 1
            _tell("fixed", "green", str(file))
    click.echo(f"Fixed: {fixed} of {counted(len(files), 'reproducer')}.")
    return 1 if 1 in statuses else max(statuses)


def _tell(result: str, color: str, text: str) -> None:
    click.echo(click.style(result.ljust(13), fg=color) + printable(text))


def _outcome(session: Session, binding: Binding, plan: Plan, tries: int) -> Outcome:
    """A flaky failure gets as many tries as it had when its rate was taken."""
    outcome = run_blamed(session, binding, plan)
    for _ in range(min(tries, MOST_TRIES) - 1):
        if outcome.judgement.every_violation:
            break
        outcome = run_blamed(session, binding, plan)
    return outcome
