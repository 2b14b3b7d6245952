"""Holds a program to an earlier version of SPEC.md."""

from dataclasses import replace

from conformance.files.spec import VERSION
from conformance.files.versions import includes
from conformance.judge import Plan


def as_of(plan: Plan, version: str) -> Plan:
    """Without the conditions that a later version added to a clause."""
    if version == VERSION:
        return plan
    steps = [
        step._replace(
            expectations=[each for each in step.expectations if includes(version, each.condition.since)]
        )
        for step in plan.steps
    ]
    return replace(plan, steps=steps)
