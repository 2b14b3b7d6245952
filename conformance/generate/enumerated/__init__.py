"""Small spaces, in full: overloads, formats, kinds of source, defaults, refusals and sampler states."""

from collections.abc import Iterator

from conformance.generate.enumerated import cache, counters, frame, texture
from conformance.judge.planner import Program

SCRIPTS = {"texture": texture.scripts, "cache": cache.scripts, "frame": frame.scripts}


def programs(profile: str) -> Iterator[Program]:
    if profile == "counters":
        return counters.programs()
    return ({"profile": profile, "steps": steps} for steps in SCRIPTS[profile]())
