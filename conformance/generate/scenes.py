"""Scenes in which meshes share colours, materials, maps and passes."""

from conformance.generate.choices import Choices
from refmodel.core.steps import MakeScene, MaterialOutline, MeshOutline
from refmodel.frames.scene_builder import IMAGE_MAPS

MESH_NAMES = "abcdefghijkl"


def some_scene(choices: Choices, *, with_atlases: bool) -> MakeScene:
    names = MESH_NAMES[: choices.number(*choices.weighted({(1, 4): 5, (5, len(MESH_NAMES)): 1}))]
    meshes: dict[str, MeshOutline] = {}
    for index, name in enumerate(names):
        colors, material = (
            choices.pick(names[:index]) if index and choices.chance(25) else None for _ in range(2)
        )
        colors, material = (
            colors and (meshes[colors].colors or colors),
            material and (meshes[material].material or material),
        )
        meshes[name] = MeshOutline(choices.number(1, 9), colors, material)
    # The first meshes are those shown in a target, and they read none.
    shown = names[: choices.number(1, 2)]
    targets = [f"{name}.target" for name in shown]
    weights = {map: 2 for map in IMAGE_MAPS if with_atlases or "atlas" not in map} | dict.fromkeys(targets, 5)
    maps: dict[str | None, int] = {None: 4}
    maps.update((map, weight) for map, weight in weights.items() if choices.chance(65))
    joins = choices.chance(25)
    materials: dict[str, MaterialOutline] = {}
    for name in (name for name in names if meshes[name].material is None):
        used = [material.map for material in materials.values() if material.map]
        map = choices.pick(used) if used and choices.chance(30) else choices.weighted(maps)
        materials[name] = MaterialOutline(None if name in shown and map in targets else map, joins)
    drawn = [name for name in names if name not in shown or choices.chance(50)]
    passes = [
        [name for name in drawn if choices.chance(75)] or [names[-1]] for _ in range(choices.number(1, 3))
    ]
    buffers = [*{f"{mesh.colors or name}.colors": None for name, mesh in meshes.items()}]
    buffers += [f"{name}.matrices" for name in names]
    return MakeScene(meshes, materials, passes, tuple(name for name in buffers if choices.chance(25)))
