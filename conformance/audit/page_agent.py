"""Builds the script that is injected into a page, and reads what it sends back."""

import json
from functools import lru_cache
from pathlib import Path
from typing import Any

from conformance.audit import rules
from conformance.audit.collector import Collector, Frame, add_calls, empty_frame
from conformance.audit.findings import Sighting
from conformance.observe.web import format_tables
from refmodel import Count, MalformedCall, count_call

BUNDLE = Path(__file__).with_name("agent.bundle.js")
AGENT_URL = "gpuconform-audit-agent"
POLL = "finish => window[Symbol.for('gpuconform.audit')]?.(finish) ?? 'null'"


def agent_script(settings: rules.Settings) -> str:
    """Only a classic script can run before a page's own, so `npm run bundle` joins agent/ into one."""
    options = {
        "frames": settings.frames,
        "warmUp": settings.warm_up,
        "shadowBytes": settings.shadow_bytes,
        "rules": {name: value for name, value in vars(rules).items() if name.isupper()},
        "formats": format_tables(),
    }
    code = BUNDLE.read_text(encoding="utf-8")
    code += f"agent.start({json.dumps(options)});"
    script = f'(() => {{"use strict";\n{code}}})();\n//# sourceURL={AGENT_URL}'
    # Evaluated, so that its stack frames carry its name and can be told from the page's.
    return f"(0, eval)({json.dumps(script)});"


def collect(collector: Collector, batch: dict[str, Any], origin: str) -> None:
    stacks = [
        [
            line.strip().removeprefix("at ").replace(f"{origin}/", "")
            for line in stack.splitlines()[1:]
            if AGENT_URL not in line
        ]
        for stack in batch["stacks"]
    ]
    collector.add([_frame(frame) for frame in batch["frames"]], map(Sighting._make, batch["waste"]), stacks)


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
def _count(call: str) -> Count | None:
    """None for arguments that the model has no form for; such a call still counts, with no bytes (HOOK-5)."""
    try:
        return count_call(json.loads(call))
    except MalformedCall:
        return None
