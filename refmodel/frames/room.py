"""How much one backend may send in a frame in all, however it lays the scene out."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from refmodel.frames.limits import Limit
from refmodel.frames.scene import COLOR_BYTES, MATRIX_BYTES, ModelScene

# The widest stride that either API asks of a uniform block.
INSTANCE_ROOM = 256
UNIFORM_ROOM = 1024
# A staging buffer's rows are padded to 256 bytes, and then they are copied.
MAP_ROOM = 4096


@dataclass(frozen=True)
class Room:
    """Bytes."""

    whole: int
    """If each changed buffer is sent whole."""
    ranged: int
    """If only the spans of FRAME-1 are sent."""
    uniform_calls: int


@dataclass
class RoomKeeper:
    _material_colors: dict[str, bytes] = field(default_factory=dict)
    """By mesh, as it was last drawn."""

    def room(self, scene: ModelScene, drawn: Sequence[str], limits: Sequence[Limit]) -> Room:
        """`drawn` has a mesh once for each pass and target that draws it."""
        colors = {name: scene.materials[mesh.material].color for name, mesh in scene.meshes.items()}
        rest = UNIFORM_ROOM * sum(self._material_colors.get(name) != color for name, color in colors.items())
        self._material_colors |= {name: colors[name] for name in drawn}
        whole: dict[str, int] = {}
        ranged: dict[str, int] = {}
        for clause, name, most in (limit for limit in limits if limit.most):
            if name in scene.buffers:
                # A buffer's tighter limit comes after its wider one.
                ranged[name] = INSTANCE_ROOM * _instances(scene, name, most)
                whole.setdefault(name, ranged[name])
            elif name == "shared":
                rest += UNIFORM_ROOM * len(drawn)
            elif clause == "FRAME-6":
                rest += MAP_ROOM
        return Room(
            rest + sum(whole.values()),
            rest + sum(ranged.values()),
            UNIFORM_ROOM * len(drawn) + sum(whole.values()),
        )


def _instances(scene: ModelScene, buffer: str, size: int) -> int:
    """A backend that interleaves has a copy of shared colours for each mesh."""
    meshes = scene.meshes.values()
    if sharing := sum(mesh.colors == buffer for mesh in meshes):
        return sharing * size // COLOR_BYTES
    return size // MATRIX_BYTES
