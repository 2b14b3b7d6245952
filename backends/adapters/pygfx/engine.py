"""The engine of the `picture`, `content` and `lifetime` profiles."""

from collections.abc import Callable

import numpy as np
import pygfx as gfx
import wgpu
from pygfx.renderers.wgpu import get_shared

from backends.adapters.pygfx.picture import Layers, Meshes, Screen
from backends.adapters.pygfx.probe import Probe
from backends.adapters.pygfx.scene import new_renderer
from backends.adapters.pygfx.stage import STYLES
from backends.adapters.pygfx.texture import set_sampler
from conformance.kit import Array, BufferChange, EngineBuffer, EngineTexture, Sampling, TextureChange

# pygfx's own names, which it would derive from the arrays.
FORMATS = {
    "r8unorm": "u1",
    "rg8unorm": "2xu1",
    "rgb8unorm": "3xu1",
    "rgba8unorm": "4xu1",
    "rgba8unorm-srgb": "4xu1",
    "rgba8snorm": "4xi1",
    "r16float": "f2",
    "rgba16float": "4xf2",
    "r32float": "f4",
    "rg32float": "2xf4",
    "rgb32float": "3xf4",
    "rgba32float": "4xf4",
    "rg16uint": "2xu2",
    "r16sint": "i2",
    "r32uint": "u4",
    "rgba32sint": "4xi4",
}
VIEWS = {"2d": "2d", "array": "2d-array", "cube": "cube", "3d": "3d"}
BINDINGS = {"uniform": "uniform", "storage": "read_only_storage"}


class Engine:
    styles = STYLES

    def __init__(self, device: object) -> None:
        renderer, camera = new_renderer(1, 1, pixel_scale=1), gfx.NDCCamera()

        def render(probe: Probe) -> None:
            renderer.render(probe, camera, clear=True, flush=False)

        self.texture, self.buffer = Textures(render), Buffers(render)
        self.target, self.mesh, self.show = Layers(), Meshes(), Screen().show

    def close(self) -> None:
        del self.texture, self.buffer, self.show
        # A failed upload stops the camera's for the whole process (pygfx_uploads_cancelled.py), and the
        # programs that follow are not to blame.
        get_shared().uniform_buffer._gfx_mark_for_sync()


class Part:
    def __init__(self, render: Callable[[Probe], None]) -> None:
        self._render = render

    def draw(self, probe: Probe, _: object) -> None:
        self._render(probe)

    def dispose(self, probe: Probe, _: object) -> None:
        """pygfx has no dispose: it frees what nothing refers to."""


class Textures(Part):
    def create(self, t: EngineTexture) -> Probe:
        probe = Probe(gfx.TextureMap(_new_texture(t)), VIEWS[t.dimension])
        self.set_sampling(probe, t.sampling, t)
        return probe

    def redefine(self, probe: Probe, t: EngineTexture) -> Probe:
        """A Texture keeps its size and format, but its map can be given another."""
        if probe.view != VIEWS[t.dimension]:
            return self.create(t)
        probe.resource.texture = _new_texture(t)
        self.set_sampling(probe, t.sampling, t)
        return probe

    def update(self, probe: Probe, change: TextureChange, t: EngineTexture) -> None:
        native = probe.resource.texture
        if native.data is None:
            native.send_data((change.x, change.y, change.z), _texels(change.texels, t))
        else:
            native.set_data(_whole(change, t))

    def announce(self, probe: Probe, change: TextureChange, t: EngineTexture) -> None:
        native = probe.resource.texture
        if native.data is None:
            native.send_data((0, 0, 0), _whole(change, t))
        else:
            native.update_range((change.x, change.y, change.z), (change.width, change.height, change.layers))

    def set_sampling(self, probe: Probe, sampling: Sampling, _: object) -> None:
        set_sampler(probe.resource, sampling.filter, sampling.min_filter, *sampling.wrap[:2])


class Buffers(Part):
    def create(self, b: EngineBuffer) -> Probe:
        return Probe(gfx.Buffer(b.data), BINDINGS[b.role])

    def update(self, probe: Probe, change: BufferChange, _: object) -> None:
        probe.resource.set_data(change.whole)

    def announce(self, probe: Probe, change: BufferChange, _: object) -> None:
        probe.resource.update_range(change.offset, change.length)


def _new_texture(t: EngineTexture) -> gfx.Texture:
    return gfx.Texture(
        _texels(t.levels[0].texels, t) if t.levels else None,
        dim=3 if t.dimension == "3d" else 2,
        size=t.size_of(0),
        format=FORMATS.get(t.format, t.format),
        # The default, "srgb", leaves the texels alone. A stock material decodes them in its shader.
        colorspace="tex-srgb" if t.format.endswith("srgb") else "srgb",
        generate_mipmaps=t.mipmaps == "generated",
        # `send_data` asks for this.
        usage=0 if t.levels else wgpu.TextureUsage.COPY_DST,
    )


def _whole(change: TextureChange, t: EngineTexture) -> Array:
    return _texels(np.asarray(change.whole).reshape(t.layers, t.height, t.width, -1), t)


def _texels(array: Array, t: EngineTexture) -> Array:
    """The same memory, as NumPy spells it: half floats have a dtype, and one channel has no axis."""
    array = array.view(np.float16) if t.format.endswith("16float") else array
    return array[..., 0] if array.shape[-1] == 1 else array
