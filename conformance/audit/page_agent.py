"""Builds the script that is put into each document and Worker, and reads what each sends back."""

import json
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from conformance.audit import rules
from conformance.audit.figures import Frame, add_calls, empty_frame
from conformance.audit.sightings import Allocation, Sighting, Stack
from conformance.audit.timeline import Timeline
from conformance.browser.stacks import in_one_form
from conformance.observe.web import format_tables
from refmodel import Count, MalformedCall, count_call
from refmodel.core.pixel_formats import FORMATS, TYPES

BUNDLE = Path(__file__).with_name("agent.bundle.js")
AGENT_URL = "gpuconform-audit-agent"
MARK = "gpuconform-audit "
# SPEC.md leaves the pairs of EXT_texture_norm16 open. Those of 16-bit integers have the same sizes.
NORM16_AS_INTEGERS = {
    (FORMATS[format].number, TYPES[type].number): FORMATS[f"{format}_INTEGER"].number
    for format in ("RED", "RG", "RGB", "RGBA")
    for type in ("SHORT", "UNSIGNED_SHORT")
}


def agent_script(settings: rules.Settings, *, stops: bool = True) -> str:
    """Only a classic script can run before a page's own, so `npm run bundle` joins agent/ into one."""
    options = {
        "frames": settings.frames if stops else None,
        "warmUp": settings.wanted_warm_up,
        "shadowBytes": settings.shadow_bytes,
        "rules": {name: value for name, value in vars(rules).items() if name.isupper()},
        "formats": format_tables(),
        "mark": MARK,
    }
    code = BUNDLE.read_text(encoding="utf-8")
    code += f"agent.start({json.dumps(options)});"
    script = f'(() => {{"use strict";\n{code}}})();\n//# sourceURL={AGENT_URL}'
    # Evaluated, so that its stack frames carry its name and can be told from the page's.
    return f"(0, eval)({json.dumps(script)});"


def command(name: str) -> str:
    return f"globalThis[Symbol.for('gpuconform.audit')]?.({json.dumps(name)}) ?? true"


class Realm:
    """A document or a Worker."""

    def __init__(self, settings: rules.Settings) -> None:
        self.timeline = Timeline(settings)
        self.state: dict[str, Any] = {}
        """As agent/main.js last sent it."""
        self.stacks: list[Stack] = [()]

    def receive(self, message: dict[str, Any]) -> bool:
        """Says whether the new frames made resources."""
        self.stacks += map(_calls_of, message.pop("stacks"))
        batches, self.state, stacks = message.pop("batches"), message, self.stacks
        self.timeline.is_over = message["over"]
        for batch in batches:
            sightings = (
                each._replace(stack=stacks[row[5]], made=stacks[row[10]], data_made=stacks[row[11]])
                for row in batch["waste"]
                for each in [Sighting._make(row)]
            )
            allocations = (
                Allocation(kind, stacks[made], size, objects, stacks[data_made])
                for kind, made, size, objects, data_made in batch["allocations"]
            )
            self.timeline.add(list(map(_frame, batch["frames"])), sightings, allocations)
        return any(batch["filling"] for batch in batches)


def _calls_of(stack: str) -> Stack:
    lines = (line.strip().removeprefix("at ") for line in in_one_form(stack).splitlines()[1:])
    return tuple(line for line in lines if AGENT_URL not in line)


def _frame(sent: dict[str, Any]) -> Frame:
    shapes = sent.pop("shapes")
    frame = empty_frame() | sent
    for call, times in shapes:
        if count := _count(call):
            add_calls(frame, count, **times)
        else:
            frame["calls"] += times["calls"]
    return frame


@lru_cache(maxsize=4096)
def _count(text: str) -> Count | None:
    """None for arguments that the model has no form for; such a call still counts, with no bytes (HOOK-5)."""
    call = json.loads(text)
    for at, pair in enumerate(pairwise(call["args"] if call["call"].startswith("tex") else ())):
        if all(type(each) is int for each in pair) and pair in NORM16_AS_INTEGERS:
            call["args"][at] = NORM16_AS_INTEGERS[pair]
    try:
        return count_call(call)
    except MalformedCall:
        return None
