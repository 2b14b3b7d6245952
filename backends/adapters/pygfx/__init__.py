"""The `pygfx` target."""

from collections.abc import Sequence
from typing import Any, ClassVar

import pygfx as gfx
from pygfx.renderers.wgpu import get_shared

from backends.adapters.pygfx.engine import FORMATS, Engine
from backends.adapters.pygfx.scene import PygfxScene, new_renderer
from backends.adapters.pygfx.texture import Texture

PACKED = ("rgb10a2unorm", "rg11b10ufloat", "rgb9e5ufloat")
COMPRESSED = (
    *("bc1-rgba-unorm", "bc3-rgba-unorm", "etc2-rgb8unorm", "etc2-rgba8unorm"),
    *("astc-4x4-unorm", "astc-8x5-unorm"),
)
ONE_DEVICE = "pygfx keeps one device for the life of the process"
PREMULTIPLIES = "flush() always premultiplies, so a target cannot hold a copy of a texture"


class Renderer:
    """All of pygfx's renderers share one device, and one copy of each resource on it."""

    def __init__(self, device: object) -> None:
        self._native = new_renderer(1, 1, pixel_scale=1)
        self._camera = gfx.NDCCamera()
        self._pictures: dict[int, gfx.WgpuRenderer] = {}

    def use(self, texture: Texture) -> None:
        self._native.render(texture.mesh, self._camera, flush=False)

    def render(self, scene: PygfxScene, passes: Sequence[int]) -> list[Any]:
        scene.draw(passes, self._pictures)
        # What `snapshot()` reads. pygfx has no public way to the GPU object.
        return [self._pictures[index]._blender.get_texture("color") for index in passes]


class PygfxTarget:
    name = f"pygfx {gfx.__version__}"
    kinds = (
        *(format for format in FORMATS if format != "rgba8unorm"),
        *("r8uint", "rgba8sint", *PACKED, "array", "cube", "3d", "generated-mips", "views", "late-data"),
        *("wrap-per-axis", "sampling-changes", "shared-sources", "redefinition"),
        *("uniform-buffers", "storage-buffers"),
        *("translucent-sprites", "scaled-sprites", "tiled-sprites", "meshes", "instances", "render-layers"),
    )
    lacks: ClassVar = {
        **dict.fromkeys(("loss-recovery", "loss", "drawing-while-lost", "collectable"), ONE_DEVICE),
        "prepare-texture": "pygfx uploads only when it renders",
        **dict.fromkeys(("compressed-textures", *COMPRESSED), "pygfx has no compressed formats"),
        **dict.fromkeys(("vertex-buffers", "index-buffers"), "pygfx reads geometry from storage buffers"),
        **{f"late-data+{format}": "send_data takes one array element for each channel" for format in PACKED},
        "byte-colors": "geometry has only elements of 32 bits",
        "supplied-mips": "pygfx uploads only to level 0",
        **dict.fromkeys(("render-targets", "float-targets", "depth-targets", "target-reads"), PREMULTIPLIES),
        "multisampled-targets": "every pygfx texture has one sample",
        **dict.fromkeys(("texture-copies", "target-copies"), "pygfx has no call that copies a texture"),
        **dict.fromkeys(("texture-reads", "buffer-reads"), "pygfx reads back only what a renderer has drawn"),
        "3d+wrap-per-axis": "a TextureMap has no wrap of its own for the third axis",
        "level-0-filters": "a TextureMap always has a filter between levels",
    }
    Texture = Texture
    Scene = PygfxScene
    wgpu_renderer = Renderer
    wgpu_engine = Engine

    def wgpu_device(self) -> object:
        return get_shared().device
