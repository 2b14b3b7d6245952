"""Small spaces, in full: overloads, formats, kinds of source, defaults, refusals and sampler states."""

from collections.abc import Iterator

from conformance.files.programs import ProfileName, Program
from conformance.files.steps import encode_program
from conformance.generate.enumerated import cache, content, counters, frame, lifetime, picture, texture

SCRIPTS = {
    "texture": texture.scripts,
    "cache": cache.scripts,
    "frame": frame.scripts,
    "content": content.scripts,
    "lifetime": lifetime.scripts,
    "picture": picture.scripts,
}


def programs(profile: ProfileName) -> Iterator[Program]:
    if profile == "counters":
        return counters.programs()
    return (encode_program(profile, steps) for steps in SCRIPTS[profile]())
