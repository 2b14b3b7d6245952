"""A step as a sentence, for a reader who does not know the form of programs."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator

from pydantic import JsonValue

from conformance.files.programs import JsonObject
from conformance.reports.coverage import abridged

SENTENCES = {
    "create": "Create texture {texture}",
    "assign": "Give texture {texture} a new source",
    "paint": "Edit {part}the data of {texture}, and do not announce it",
    "set": "Change a field of the source of {texture}, and do not announce it",
    "mark": "Announce a change to {part}{texture}",
    "ask": "Ask {texture} what has changed since {since}",
    "read": "Read the properties of {texture}",
    "dispose": "Dispose of {texture}{name}",
    "use": "Draw with {texture}",
    "prepare": "Prepare {texture} for drawing",
    "lose": "Lose the context or device",
    "restore": "Restore the context or device",
    "install": "Install the counters",
    "other": "Make a call that is no upload: {what}",
    "scene": "Make a scene",
    "frame": "Draw a frame",
    "edit": "Change {part}the buffer {buffer}",
    "shared": "Change the shared colour",
    "material": "Change the colour of material {material}",
    "host": "Repaint {host}",
    "texture": "Define texture {name}",
    "buffer": "Define buffer {name}",
    "target": "Define render target {name}",
    "update": "Update {part}{name}",
    "write": "Update {part}{name}",
    "sampling": "Change the filters and wraps of {name}",
    "draw": "Draw {name}",
    "copy": "Copy {part}{copyOf} into {name}",
    "readBack": "Read {name} back through the engine",
    "mesh": "Define mesh {name}",
    "attribute": "Change some {attribute} of mesh {name}",
    "show": "Show a frame with {sprites}",
    "repeat": "Repeat many times: {steps}",
    "idle": "Let {frames} frames pass that draw something else",
    "collect": "Draw some idle frames, and collect garbage",
    "close": "Close the engine",
}
# The sentence has these, or they only pick the data.
UNSAID = {"op", "name", "texture", "buffer", "material", "host", "what", "since", "of", "frames", "reader"}
UNSAID |= {"sprites", "steps", "brief", "copyOf", "data", "x", "y", "width", "height"}
FLAGS = {
    "collect": "and collect garbage",
    "depth": "with a depth buffer",
    "inPlace": "edited in place",
    "resizes": "with a new size in each cycle",
    "flipY": "to be flipped on upload",
    "premultiply": "to be premultiplied on upload",
}
LONGEST_DETAIL = 80


def narrated(step: JsonObject) -> str:
    if "call" in step:
        return f"Call {step['call']} with {json.dumps(step.get('args', []))[1:-1]}"
    words = defaultdict(str, {key: f"“{value}”" for key, value in step.items()})
    words["part"] = "a part of " if "region" in step or "offset" in step else ""
    words["attribute"] = str(step.get("of", "colors")).replace("colors", "colours")
    words["frames"] = str(step.get("frames"))
    words["sprites"] = abridged(map(_sprite, _objects(step.get("sprites")))) or "no sprite"
    inner = map(narrated, _objects(step.get("steps")))
    words["steps"] = "; ".join(each[:1].lower() + each[1:] for each in inner)
    sentence = SENTENCES.get(str(step.get("op")), "").format_map(words) + _in_brackets(step)
    return f"{sentence} on the second backend" if step.get("reader") else sentence


def _objects(value: JsonValue) -> list[JsonObject]:
    """A stored report may hold anything."""
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _sprite(sprite: JsonObject) -> str:
    return f"“{sprite.get('name')}”{_in_brackets(sprite)}"


def _in_brackets(members: JsonObject) -> str:
    details = ", ".join(_details(members))
    return f" ({details})" if details else ""


def _details(members: JsonObject) -> Iterator[str]:
    if "width" in members and "height" in members:
        yield f"{members['width']}×{members['height']}"
    if "x" in members or "y" in members:
        yield f"at {members.get('x', 0)}, {members.get('y', 0)}"
    if members.get("data", 1) is None:
        yield "no data yet"
    for key, value in members.items():
        name = re.sub("[A-Z]", lambda found: f" {found[0].lower()}", key)
        if key in UNSAID:
            continue
        if isinstance(value, dict):
            yield from _details(value)
        elif key == "layers" and (layers := _objects(value)):
            for layer in layers:
                sprites = abridged(map(_sprite, _objects(layer.get("sprites")))) or "nothing"
                yield f"after drawing {sprites} into “{layer.get('name')}”"
        elif isinstance(value, bool):
            yield FLAGS.get(key, name) if value else f"not {FLAGS.get(key, name)}"
        else:
            shown = "/".join(map(str, value)) if isinstance(value, list) else str(value)
            yield f"{name} {shown:.{LONGEST_DETAIL}}"
