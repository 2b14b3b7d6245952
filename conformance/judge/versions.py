"""Holds a program to an earlier version of SPEC.md."""

from collections.abc import Collection
from dataclasses import replace
from functools import cache

from conformance.files.spec import VERSION
from conformance.files.versions import FIRST_VERSION, clauses_of, includes
from conformance.judge import Plan
from refmodel.core.expectations import Role


def as_of(plan: Plan, version: str) -> Plan:
    """Without the clauses and the conditions that a later version added."""
    return plan if version == VERSION else _keeping(plan, version, list(Role))


def as_vectors_of(plan: Plan, version: str) -> Plan:
    """Whoever runs vectors observes for themselves, and those of a released version do not change."""
    return _keeping(plan, version, [Role.RULE] if version == FIRST_VERSION else [Role.RULE, Role.CORRECTION])


def _keeping(plan: Plan, version: str, roles: Collection[Role]) -> Plan:
    clauses = _clause_ids(version)
    steps = [
        step._replace(
            expectations=[
                each
                for each in step.expectations
                if each.role in roles and each.clause in clauses and includes(version, each.condition.since)
            ],
            clause=step.clause if step.clause in clauses else step.earlier_clause or step.clause,
        )
        for step in plan.steps
    ]
    return replace(plan, steps=steps)


@cache
def _clause_ids(version: str) -> frozenset[str]:
    return frozenset(clauses_of(version))
