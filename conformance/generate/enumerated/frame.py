"""Every kind of map and uniform, alone and shared."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product

from refmodel.core.steps import (
    DrawFrame,
    EditBuffer,
    MakeScene,
    MaterialOutline,
    MeshOutline,
    PaintHost,
    SetMaterial,
    SetShared,
    Step,
)
from refmodel.frames.scene import COLOR_BYTES, MATRIX_BYTES

FRAME = DrawFrame()
STRIDES = {"matrices": MATRIX_BYTES, "colors": COLOR_BYTES}


def scripts() -> Iterator[list[Step]]:
    """Every kind of map at once, and each uniform changed in each channel alone."""
    for maps in (("host", "host2", "a.target", "b.target"), ("atlas", "atlas2", "a.target")):
        named = dict(zip("abcd", maps, strict=False))
        steps = [scene_of(named, named), FRAME]
        for host in (map for map in maps if map.startswith("host")):
            steps += [PaintHost(host), PaintHost(host), FRAME]
        yield [*steps, EditBuffer("a.colors"), FRAME, FRAME]
    yield _drawn(
        scene_of("a"), *map(SetShared, range(4)), *(SetMaterial("a", channel) for channel in range(4))
    )
    yield from _each_input()
    yield from _one_of_many()
    yield from _shared_inputs()
    yield from _several_targets()


def scene_of(
    meshes: Iterable[str],
    maps: Mapping[str, str] | None = None,
    passes: Sequence[Sequence[str]] | None = None,
) -> MakeScene:
    materials = {name: MaterialOutline(map) for name, map in (maps or {}).items()}
    return MakeScene(dict.fromkeys(meshes, MeshOutline()), materials, passes)


def _drawn(scene: MakeScene, *steps: Step) -> list[Step]:
    """An idle frame comes first, since all traffic is judged only after one."""
    return [scene, FRAME, FRAME, *(each for step in steps for each in (step, FRAME))]


def _each_input() -> Iterator[list[Step]]:
    """Each input changes alone: those of a mesh with each kind of map, and of one drawn only in a target."""
    changes: list[Step] = [SetShared()]
    for name in "ab":
        changes += [EditBuffer(f"{name}.colors"), EditBuffer(f"{name}.matrices"), SetMaterial(name)]
    for map in ("host", "atlas", "a.target"):
        yield _drawn(scene_of("ab", {"b": map}, [["b"]]), *changes)
    # The second time, whatever is sent along with a change is a repeat.
    yield _drawn(scene_of("ab", {"b": "host"}), *(change for change in changes for _ in range(2)))


def _one_of_many() -> Iterator[list[Step]]:
    """Whatever the layout, sending all of a large mesh takes more than the room of a small change."""
    for passes, count in product(([["a", "b"]], [["a"], ["b"], ["a"]]), (40, 120)):
        scene = MakeScene(dict.fromkeys("ab", MeshOutline(count)), {"b": MaterialOutline("host")}, passes)
        edits = [
            EditBuffer(f"{name}.{kind}", 3 * size, size) for name in "ab" for kind, size in STRIDES.items()
        ]
        yield _drawn(scene, *edits, SetMaterial("a"), SetShared(), PaintHost("host"))


def _several_targets() -> Iterator[list[Step]]:
    """Three targets of different colours, each of which changes alone."""
    maps = {reader: f"{shown}.target" for reader, shown in zip("def", "abc", strict=True)}
    for passes in ([["d", "e", "f"]], [["f"], ["d", "e"]]):
        yield _drawn(scene_of("abcdef", maps, passes), *(EditBuffer(f"{name}.colors") for name in "abc"))


def _shared_inputs() -> Iterator[list[Step]]:
    """Each kind of map with two readers: of one material or two, in one pass or two, drawn apart or not."""
    for map, material, passes in product(("host", "atlas", "a.target"), "bc", ([["b", "c"]], [["b"], ["c"]])):
        meshes = {
            "a": MeshOutline(),
            "b": MeshOutline(),
            "c": MeshOutline(colors=material, material=material),
        }
        scene = MakeScene(meshes, dict.fromkeys(("b", material), MaterialOutline(map)), passes)
        change = PaintHost(map) if map == "host" else EditBuffer("a.colors")
        apart = [DrawFrame((index,)) for index in range(len(passes))]
        yield [scene, FRAME, change, EditBuffer("b.colors"), *apart, FRAME]
