"""Finds what earlier programs did to the process, when a failure does not show in a fresh one.

Starting a process costs as much as hundreds of programs, so the search restarts only after a failure. Until
then the process has shown that it is still sound.
"""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import orjson

from conformance.files.programs import Program
from conformance.files.reproducers import MAX_REPRODUCER_BYTES
from conformance.run.reproduce import afresh, attempt
from conformance.run.results import Finding
from conformance.run.shrink import OutOfBudget, shrink
from conformance.workers.session import Session

MAX_RESTARTS = 24
MAX_SECONDS = 60
NAMING_KEYS = ("texture", "name", "sourceOf", "through", "copyOf", "as", "since")


def with_its_history(
    session: Session, effect: Finding, first: Finding, history: list[Program]
) -> Finding | None:
    """`effect` is the failure as it was shrunk, and `first` as it was first seen, after `history`."""
    search = _Search(session)
    session.restart()
    culprit = next(
        (each for each in (*history, first.program) if attempt(session, effect, effect.program, [each])), None
    )
    if culprit and (found := afresh(session, effect, [culprit])):
        found = search.shrunk_culprit(found)
        return afresh(session, replace(found, program=_joined(found.before[0], found.program)), []) or found
    if not (found := afresh(session, first, []) or afresh(session, first, history)):
        return None
    found = search.fewer_programs(found)
    is_storable = len(orjson.dumps([found.program, *found.before])) < MAX_REPRODUCER_BYTES // 2
    return found if is_storable else None


class _Search:
    def __init__(self, session: Session) -> None:
        self._session, self._restarts, self._deadline = session, 0, time.monotonic() + MAX_SECONDS

    def shrunk_culprit(self, finding: Finding) -> Finding:
        best = finding

        def smaller(culprit: Program) -> Program | None:
            nonlocal best
            self._check_budget()
            if found := attempt(self._session, finding, finding.program, [culprit]):
                best = found
                self._restart()
            return culprit if found else None

        self._session.restart()
        with suppress(OutOfBudget):
            shrink(_shortest_beginning(finding.before[0], smaller), smaller)
            # The shrinker keeps a program's last step, which is as a rule the one that fails.
            _shortest_beginning(best.before[0], smaller)
        # Where state builds up, the attempts that passed may have done a part of the work.
        return afresh(self._session, best, best.before) or finding

    def fewer_programs(self, finding: Finding) -> Finding:
        """For state that builds up, so each attempt has a process of its own."""

        def fails(program: Program, before: Sequence[Program]) -> Program | None:
            nonlocal finding
            self._restart()
            finding = (found := afresh(self._session, replace(finding, program=program), before)) or finding
            return found.program if found else None

        with suppress(OutOfBudget):
            own = [each for each in finding.before if each["profile"] == finding.program["profile"]]
            if len(own) < len(finding.before):
                fails(finding.program, own)
            size = len(finding.before) // 2
            while size:
                for start in reversed(range(0, len(finding.before), size)):
                    fails(finding.program, [*finding.before[:start], *finding.before[start + size :]])
                size //= 2
            shrink(finding.program, lambda program: fails(program, finding.before))
        return finding

    def _restart(self) -> None:
        self._restarts += 1
        self._session.restart()
        self._check_budget()

    def _check_budget(self) -> None:
        if self._restarts > MAX_RESTARTS or time.monotonic() > self._deadline:
            raise OutOfBudget


def _shortest_beginning(program: Program, does_harm: Callable[[Program], Program | None]) -> Program:
    harmless = 0
    while len(program["steps"]) - harmless > 1:
        middle = (harmless + len(program["steps"])) // 2
        if shorter := does_harm(program | {"steps": program["steps"][:middle]}):
            program = shorter
        else:
            harmless = middle
    return program


def _joined(first: Program, second: Program) -> Program:
    """One program that does both, which may well be invalid."""
    joined = second.copy()
    joined["steps"] = [*map(_renamed, first["steps"]), *second["steps"]]
    return joined


def _renamed(step: dict[str, Any]) -> dict[str, Any]:
    renamed = {key: f"{value}0" if key in NAMING_KEYS else value for key, value in step.items()}
    return renamed | ({"steps": list(map(_renamed, step["steps"]))} if "steps" in step else {})
