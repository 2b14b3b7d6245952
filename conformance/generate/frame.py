"""Programs of the frame profile."""

from typing import Any

from conformance.generate.choices import Choices
from conformance.generate.texture_steps import RUN_LENGTHS
from conformance.judge.planner import Program, Step
from conformance.judge.scenes import IMAGE_MAPS, SceneBuilder
from refmodel.scene import COLOR_BYTES, MATRIX_BYTES, Scene

MESH_NAMES = "abcdefghijkl"


def frame_program(choices: Choices) -> Program:
    steps = [_scene_step(choices)]
    scene = SceneBuilder(steps[0]).scene
    hosts = [name for name, map in scene.maps.items() if map.kind == "host"]
    readers = choices.pick(((0,), (0,), (0, 1)))
    changes = choices.swarm({"edit": 6, "shared": 2, "material": 2, "host": 3 * bool(hosts)}, "edit")
    for _ in range(choices.number(2, 10)):
        for _ in range(choices.weighted({0: 3, 1: 4, 2: 2, 3: 1})):
            change = choices.weighted(changes)
            if change == "edit":
                steps += _edits(choices, scene)
            else:
                steps += _replacements(choices, change, {"material": list(scene.materials), "host": hosts})
        frame: Step = {"op": "frame"}
        if reader := choices.pick(readers):
            frame["reader"] = reader
        if len(scene.passes) > 1 and choices.chance(25):
            frame["passes"] = [choices.below(len(scene.passes))]
        steps.append(frame)
    return {"profile": "frame", "steps": steps}


def _replacements(choices: Choices, change: str, subjects: dict[str, list[str]]) -> list[Step]:
    step: Step = {"op": change}
    if change in subjects:
        step[change] = choices.pick(subjects[change])
    if change != "host" and choices.chance(50):
        step["channel"] = choices.below(COLOR_BYTES)
    return [step] * choices.weighted({1: 2, 2: 1})


def _scene_step(choices: Choices) -> Step:
    names = MESH_NAMES[: choices.weighted({choices.number(1, 4): 5, choices.number(5, len(MESH_NAMES)): 1})]
    meshes: dict[str, dict[str, Any]] = {}
    for index, name in enumerate(names):
        meshes[name] = {"count": choices.number(1, 9)}
        for shared in ("colors", "material"):
            if index and choices.chance(25):
                other = names[choices.below(index)]
                meshes[name][shared] = meshes[other].get(shared, other)
    # The first meshes are those shown in a target, and they read none.
    shown = names[: choices.number(1, 2)]
    targets = [f"{name}.target" for name in shown]
    maps = choices.swarm({None: 4, **dict.fromkeys(IMAGE_MAPS, 2), **dict.fromkeys(targets, 5)}, None)
    if choices.chance(60):
        maps = {map: weight for map, weight in maps.items() if map is None or "atlas" not in map}
    joins = choices.chance(25)
    materials: dict[str, dict[str, Any]] = {}
    for name in (name for name in names if "material" not in meshes[name]):
        used = [material["map"] for material in materials.values() if "map" in material]
        map = choices.pick(used) if used and choices.chance(30) else choices.weighted(maps)
        materials[name] = {"map": map} if map and not (name in shown and map in targets) else {}
        if joins:
            materials[name]["joinsSharedGroup"] = True
    drawn = [name for name in names if name not in shown or choices.chance(50)]
    passes = [
        [name for name in drawn if choices.chance(75)] or [names[-1]] for _ in range(choices.number(1, 3))
    ]
    buffers = {f"{mesh.get('colors', name)}.colors": None for name, mesh in meshes.items()}
    dynamic = [name for name in (*buffers, *(f"{name}.matrices" for name in names)) if choices.chance(25)]
    return {"op": "scene", "meshes": meshes, "materials": materials, "passes": passes, "dynamic": dynamic}


def _edits(choices: Choices, scene: Scene) -> list[Step]:
    name = choices.pick(list(scene.buffers))
    unit = MATRIX_BYTES if name.endswith(".matrices") else choices.pick((1, 4))
    units = len(scene.buffers[name].data) // unit
    steps: list[Step] = []
    for _ in range(choices.weighted({1: 5, 2: 4, 3: 1, 4: 1})):
        step: Step = {"op": "edit", "buffer": name}
        if choices.chance(85):
            first = choices.below(units)
            step |= {
                "offset": first * unit,
                "length": unit * choices.number(1, min(units - first, choices.pick((2, units)))),
            }
        if steps and choices.chance(20):
            step["times"] = choices.pick(RUN_LENGTHS)
        steps.append(step)
    return steps
