"""The sizes, counts and ages of an engine's program, each with the way to lower it and the words for it."""

from collections.abc import Callable, Iterator
from functools import partial
from math import prod
from typing import Any, NamedTuple

from conformance.causes.traits import names_in
from refmodel.core.encodings import ENCODINGS
from refmodel.resources.buffers import element_bytes
from refmodel.resources.steps import RGBA8, VERTICES

Step = dict[str, Any]

DEFINITIONS, CHANGES = ("texture", "buffer", "target", "mesh"), ("update", "write", "attribute")
# Up to these a number is an accident of the example, such as an odd width, and tells of no threshold.
PLAIN_TEXELS, PLAIN_BYTES, PLAIN_COUNT, PLAIN_STEPS = 64, 128, 4, 40
MESH_SIZES = ("rows",), ("columns",), ("instances",)
USING_KEYS = ("name", "through", "copyOf")
SHOWN_KEYS = {"sprites", "layers"}
ORDINALS = {5: "fifth", 6: "sixth", 7: "seventh", 8: "eighth", 9: "ninth", 10: "tenth"}


class Rung(NamedTuple):
    height: int
    lowered: Callable[[int], list[Step]]
    """The steps, with this at a lesser height."""
    words: str | None
    """What it means if the failure needs all of the height."""


def resources(steps: list[Step]) -> Iterator[Rung]:
    own = {steps[-1][key] for key in USING_KEYS if key in steps[-1]}
    others = [name for name in dict.fromkeys(step.get("name") for step in steps) if name and name not in own]
    # A frame has no resource of its own.
    kept = 0 if steps[-1]["op"] == "show" else 1

    def keeping(count: int) -> list[Step]:
        gone = set(others[count - kept :])
        return complete([step for step in steps if step.get("name") not in gone])

    count, peak = kept + len(others), _most_alive(steps)
    words = f"{peak:,} resources at once" if peak == count else f"the {_ordinal(count)} resource of an engine"
    yield Rung(count, keeping, words if count > PLAIN_COUNT else None)


def changes(steps: list[Step]) -> Iterator[Rung]:
    """Those that the last step is the first to draw."""
    names, places = names_in(steps[-1]), list[int]()
    for index, step in enumerate(steps[:-1]):
        if not names.isdisjoint(names_in(step)):
            places = [*places, index] if step["op"] in CHANGES else []

    def keeping(count: int) -> list[Step]:
        gone = set(places[count:])
        return [step for index, step in enumerate(steps) if index not in gone]

    words = f"the {_ordinal(len(places))} change between two draws"
    yield Rung(len(places), keeping, words if len(places) > PLAIN_COUNT else None)


def sprites(steps: list[Step]) -> Iterator[Rung]:
    """Those of the last frame, from the first on."""
    listed = steps[-1].get("sprites", [])

    def keeping(count: int) -> list[Step]:
        kept = []
        for sprite in listed:
            if count > 0:
                kept.append(sprite | {"times": count} if sprite.get("times", 1) > count else sprite)
            count -= sprite.get("times", 1)
        return [*steps[:-1], steps[-1] | {"sprites": kept}]

    if total := sum(each.get("times", 1) for each in listed):
        yield Rung(total, keeping, f"{total:,} sprites in a frame" if total > PLAIN_COUNT else None)


def idleness(steps: list[Step]) -> Iterator[Rung]:
    for index, step in enumerate(steps):
        for key in ("frames", "seconds") if step["op"] == "idle" else ():
            words = f"{step.get(key, 0):,} idle {key}" if step.get(key, 0) > 1 else None
            yield Rung(step.get(key, 0), partial(_with_number, steps, index, key), words)


def sizes(steps: list[Step]) -> Iterator[Rung]:
    """Definitions of one size are lowered together, since one may be drawn into another."""
    definitions = [step for step in _flat(steps) if step["op"] in DEFINITIONS]
    for size, step in {_size_of(step): step for step in definitions}.items():
        words = _size_words(step)
        for keys in (("width", "height"), ("height",), ("width",), ("layers",), ("length",), *MESH_SIZES):
            if keys[0] in step and (len(keys) > 1 or step.get("dimension") != "cube"):
                yield Rung(max(step[key] for key in keys), partial(_resized, steps, size, keys), words)
    for index, step in enumerate(steps):
        if step.get("vertices", 0) > VERTICES:
            words = f"from index {step['vertices'] - 1:,} up"
            yield Rung(step["vertices"], partial(_with_number, steps, index, "vertices"), words)


def regions(steps: list[Step]) -> Iterator[Rung]:
    for index, step in enumerate(steps):
        if step["op"] == "write" and step["length"] > PLAIN_TEXELS:
            words = f"a change of {step['length']:,} elements or more"
            yield Rung(step["length"], partial(_with_number, steps, index, "length"), words)
        elif (box := step.get("region")) and box["width"] * box["height"] > PLAIN_TEXELS:
            words = f"a change of {box['width']}×{box['height']} or more"
            for key in ("height", "width"):
                yield Rung(box[key], partial(_with_region, steps, index, key), words)


def age(steps: list[Step]) -> Iterator[Rung]:
    """The earliest steps go, but for those that define what the later ones use."""

    def keeping(count: int) -> list[Step]:
        earlier, later = steps[:-count], steps[-count:]
        used = {
            name
            for step in _flat(later)
            for name in (*names_in(step), *map(step.get, USING_KEYS), step.get("sourceOf"))
        }
        return complete(
            [*(step for step in earlier if step["op"] in DEFINITIONS and step["name"] in used), *later]
        )

    draws = sum(step["op"] in ("draw", "show") for step in steps)
    is_old = len(steps) > PLAIN_STEPS and draws > max(PLAIN_STEPS // 4, 2 * _most_alive(steps))
    yield Rung(
        len(steps), keeping, f"an age of {len(steps):,} steps, with {draws:,} draws" if is_old else None
    )


LADDERS = (resources, sprites, changes, idleness, sizes, regions, age)


def complete(steps: list[Step]) -> list[Step]:
    """Less the steps that name a resource which is not there, and a loss or a restore that is out of turn."""
    kept, alive, is_lost = [], set[str](), False
    for step in steps:
        needed = [step.get("sourceOf")] if step["op"] in DEFINITIONS else list(map(step.get, USING_KEYS))
        if not alive.issuperset(filter(None, needed)) or step["op"] == ("lose" if is_lost else "restore"):
            continue
        kept.append(_showing_only(alive, step) if step["op"] == "show" else step)
        is_lost ^= step["op"] in ("lose", "restore")
        for each in _flat([step]):
            _follow(each, alive)
    return kept


def _showing_only(alive: set[str], step: Step) -> Step:
    """Of a frame or a layer."""
    lists = {key: [each for each in step[key] if each["name"] in alive] for key in step.keys() & SHOWN_KEYS}
    if "layers" in lists:
        lists["layers"] = [_showing_only(alive, each) for each in lists["layers"]]
    return step | lists


def _follow(step: Step, alive: set[str]) -> None:
    if step["op"] in DEFINITIONS:
        alive.add(step["name"])
    elif step["op"] == "dispose":
        alive.discard(step["name"])


def _most_alive(steps: list[Step]) -> int:
    alive, most = set[str](), 0
    for step in steps:
        _follow(step, alive)
        most = max(most, len(alive))
    return most


def _flat(steps: list[Step]) -> Iterator[Step]:
    for step in steps:
        yield from step.get("steps", [step])


def _size_of(step: Step) -> tuple[int, ...]:
    return tuple(
        step.get(key, 1) for key in ("width", "height", "layers", "length", "columns", "rows", "instances")
    )


def _size_words(step: Step) -> str | None:
    if step["op"] == "buffer":
        size = step["length"] * element_bytes(step["element"])
        return f"from {size:,} bytes up" if size > PLAIN_BYTES else None
    if step["op"] == "mesh":
        quads, instances = step["columns"] * step.get("rows", 1), step.get("instances", 0)
        if instances > PLAIN_COUNT:
            return f"from {instances:,} instances up"
        return f"from {quads:,} quads up" if quads > PLAIN_TEXELS else None
    sides = [step[key] for key in ("width", "height", "layers") if key in step]
    block = ENCODINGS[step.get("format", RGBA8)].block
    is_large = prod(sides) > PLAIN_TEXELS * block.width * block.height or step.get("layers", 1) > PLAIN_COUNT
    return f"from {'×'.join(map(str, sides))} up" if is_large else None


def _with_number(steps: list[Step], index: int, key: str, number: int) -> list[Step]:
    return [*steps[:index], steps[index] | {key: number}, *steps[index + 1 :]]


def _with_region(steps: list[Step], index: int, key: str, number: int) -> list[Step]:
    region = steps[index]["region"] | {key: number}
    return [*steps[:index], steps[index] | {"region": region}, *steps[index + 1 :]]


def _resized(steps: list[Step], size: tuple[int, ...], keys: tuple[str, ...], most: int) -> list[Step]:
    """A change that no longer fits is pushed back inside."""
    definitions: dict[str, Step] = {}

    def fitted(step: Step) -> Step:
        if "steps" in step:
            return step | {"steps": list(map(fitted, step["steps"]))}
        if step["op"] in DEFINITIONS:
            if _size_of(step) == size:
                step = step | {
                    key: min(step[key], _in_whole_units(step, key, most)) for key in keys if key in step
                }
            definitions[step["name"]] = step
        elif step["op"] == "write":
            step = _inside(step, "offset", "length", definitions[step["name"]]["length"])
        elif step["op"] == "attribute":
            mesh = definitions[step["name"]]
            items = (
                mesh["instances"] if step.get("of") == "offsets" else mesh["columns"] * mesh.get("rows", 1)
            )
            step = _inside(step, "first", "count", items)
        elif region := step.get("region"):
            texture, level = definitions[step.get("copyOf") or step["name"]], step.get("level", 0)
            region = _inside(region, "x", "width", texture["width"] >> level or 1)
            region = _inside(region, "y", "height", texture["height"] >> level or 1)
            step = step | {
                "region": _inside(region, "z", "layers", texture["layers"]) if "layers" in texture else region
            }
        return step

    return list(map(fitted, steps))


def _in_whole_units(step: Step, key: str, number: int) -> int:
    block = ENCODINGS[step.get("format", RGBA8)].block
    unit = {
        "width": block.width,
        "height": block.height,
        "length": 4 if step.get("role") == "uniform" else 1,
    }.get(key, 1)
    return max(number // unit, 1) * unit


def _inside(span: Step, start: str, length: str, side: int) -> Step:
    if span.get(start, 0) + span.get(length, 1) <= side:
        return span
    shorter = min(span.get(length, 1), side)
    return span | {start: side - shorter, length: shorter}


def _ordinal(number: int) -> str:
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return ORDINALS.get(number, f"{number:,}{suffix}")
