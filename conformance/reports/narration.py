"""A step as a sentence, for a reader who does not know the form of programs. Its JSON has the details."""

from collections import defaultdict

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
    "mesh": "Define mesh {name}",
    "attribute": "Change some {attribute} of mesh {name}",
    "show": "Show a frame with {sprites}",
    "repeat": "Repeat these steps many times",
    "idle": "Let {frames} frames pass that draw something else",
    "collect": "Draw some idle frames, and collect garbage",
    "close": "Close the engine",
}


def narrated(step: JsonObject) -> str:
    if "call" in step:
        return f"Call {step['call']}"
    words = defaultdict(str, {key: f"“{value}”" for key, value in step.items()})
    words["part"] = "a part of " if "region" in step or "offset" in step else ""
    words["attribute"] = str(step.get("of", "colors")).replace("colors", "colours")
    words["sprites"] = _sprites(step.get("sprites"))
    sentence = SENTENCES.get(str(step.get("op")), "").format_map(words)
    return f"{sentence} on the second backend" if step.get("reader") else sentence


def _sprites(sprites: JsonValue) -> str:
    listed = [each for each in sprites if isinstance(each, dict)] if isinstance(sprites, list) else []
    names = [
        f"“{each.get('name')}”" + (f" {each['times']} times" if "times" in each else "") for each in listed
    ]
    return abridged(names) or "no sprite"
