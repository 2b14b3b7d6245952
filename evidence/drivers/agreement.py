"""Compares a driver with the model, and keeps count of what the comparison covered."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from evidence.drivers.cases import cases_for, family_of
from evidence.drivers.departures import DEPARTURES
from evidence.drivers.drivers import Driver
from evidence.drivers.outcome import Record, modelled, observed
from refmodel.core.arguments import INTRINSIC_SIZES
from refmodel.core.overloads import bind
from refmodel.core.pixel_formats import FORMAT_NAMES, TYPE_NAMES


@dataclass
class Agreement:
    version: str
    offered_families: list[str]
    calls: int = 0
    read_back: int = 0
    refused: int = 0
    departures: Counter[str] = field(default_factory=Counter)
    disagreements: list[str] = field(default_factory=list)
    covered: defaultdict[str, set[Any]] = field(default_factory=lambda: defaultdict(set))
    """Only a call that changed some bytes, and as many as the model says, covers anything."""


def compare(driver: Driver, seed: int = 0) -> Agreement:
    steps = list(cases_for(driver, seed))
    result = driver.run(steps)
    agreement = Agreement(result["version"], result["families"], len(steps))
    for step, observation in zip(steps, result["observations"], strict=True):
        model, outcome = modelled(step), observed(observation)
        if outcome == model:
            agreement.refused += outcome.is_refused
            agreement.read_back += outcome.changed is not None
            for kind, name in _subjects(step) if outcome.changed else ():
                agreement.covered[kind].add(name)
        elif departure := next(
            (each for each in DEPARTURES.get(driver.name, ()) if each(step) == outcome), None
        ):
            agreement.departures[departure.__name__] += 1
        else:
            agreement.disagreements.append(f"{json.dumps(step)}\n  model: {model}\n  driver: {observation}")
    return agreement


def _subjects(step: Record) -> Iterator[tuple[str, object]]:
    call, text = bind(step), json.dumps(step)
    yield "entry points", call.name
    yield from (("image sources", tag) for tag in INTRINSIC_SIZES if f'"{tag}"' in text)
    if call.name.startswith("tex"):
        yield "pairs", (FORMAT_NAMES[call.numbers["format"]], TYPE_NAMES[call.numbers["type"]])
    elif call.name.startswith("compressed"):
        yield from _format_subjects(step["args"][call.parameters.index("format")])
    elif call.name == "writeTexture":
        yield from _format_subjects(step["args"][0]["texture"]["format"])


def _format_subjects(format: str) -> list[tuple[str, str]]:
    if family := family_of(format):
        return [("compressed formats", format), ("families", family)]
    return [("plain formats", format)]
