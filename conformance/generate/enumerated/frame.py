"""Every kind of map and uniform, alone and shared."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from conformance.judge.planner import Step


def scripts() -> Iterator[list[Step]]:
    """Every kind of map at once, and each uniform changed in each channel alone."""
    frame: Step = {"op": "frame"}
    for maps in (("host", "host2", "a.target", "b.target"), ("atlas", "atlas2", "a.target")):
        materials = {name: {"map": map} for name, map in zip("abcd", maps, strict=False)}
        steps: list[Step] = [
            {"op": "scene", "meshes": {name: {} for name in materials}, "materials": materials},
            frame,
        ]
        for host in (map for map in maps if map.startswith("host")):
            steps += [*[{"op": "host", "host": host}] * 2, frame]
        yield [*steps, {"op": "edit", "buffer": "a.colors"}, frame, frame]
    changes = product(({"op": "shared"}, {"op": "material", "material": "a"}), range(4))
    steps = [step for change, channel in changes for step in ({**change, "channel": channel}, frame)]
    yield [{"op": "scene", "meshes": {"a": {}}}, frame, *steps]
    yield from _each_input()
    yield from _shared_inputs()
    yield from _several_targets()


def _each_input() -> Iterator[list[Step]]:
    """Each input changes alone: those of a mesh with each kind of map, and of one drawn only in a target."""
    changes: list[Step] = [{"op": "shared"}]
    for name in "ab":
        changes += [{"op": "edit", "buffer": f"{name}.{buffer}"} for buffer in ("colors", "matrices")]
        changes.append({"op": "material", "material": name})
    frame: Step = {"op": "frame"}
    for map in ("host", "atlas", "a.target"):
        meshes: dict[str, Any] = {"a": {}, "b": {}}
        scene = {"op": "scene", "meshes": meshes, "materials": {"b": {"map": map}}, "passes": [["b"]]}
        yield [scene, frame, *(step for change in changes for step in (change, frame))]


def _several_targets() -> Iterator[list[Step]]:
    """Three targets of different colours, each of which changes alone."""
    frame: Step = {"op": "frame"}
    materials = {reader: {"map": f"{shown}.target"} for reader, shown in zip("def", "abc", strict=True)}
    changes = [step for name in "abc" for step in ({"op": "edit", "buffer": f"{name}.colors"}, frame)]
    for passes in ([["d", "e", "f"]], [["f"], ["d", "e"]]):
        meshes: dict[str, Any] = {name: {} for name in "abcdef"}
        yield [{"op": "scene", "meshes": meshes, "materials": materials, "passes": passes}, frame, *changes]


def _shared_inputs() -> Iterator[list[Step]]:
    """Each kind of map with two readers: of one material or two, in one pass or two, drawn apart or not."""
    for map, material, passes in product(("host", "atlas", "a.target"), "bc", ([["b", "c"]], [["b"], ["c"]])):
        scene: Step = {
            "op": "scene",
            "meshes": {"a": {}, "b": {}, "c": {"material": material, "colors": material}},
            "materials": {name: {"map": map} for name in ("b", material)},
            "passes": passes,
        }
        change: Step = {"op": "host", "host": map} if map == "host" else {"op": "edit", "buffer": "a.colors"}
        together: Step = {"op": "frame"}
        apart: list[Step] = [{**together, "passes": [index]} for index in range(len(passes))]
        yield [scene, together, change, {"op": "edit", "buffer": "b.colors"}, *apart, together]
