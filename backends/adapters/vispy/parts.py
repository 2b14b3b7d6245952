"""gloo's textures, buffers and frame buffers. Each takes new data in a call."""

from vispy import gloo
from vispy.gloo.buffer import DataBuffer
from vispy.gloo.texture import BaseTexture

from backends.adapters.vispy.painter import Painter
from backends.adapters.vispy.visuals import Images
from conformance.kit import (
    Array,
    BufferChange,
    EngineBuffer,
    EngineTarget,
    EngineTexture,
    Sampling,
    TextureChange,
)

TEXTURES = {"2d": gloo.Texture2D, "3d": gloo.Texture3D, "cube": gloo.TextureCube}
BUFFERS = {"vertex": gloo.VertexBuffer, "index": gloo.IndexBuffer}
# gloo's name for each, and its channels.
INTERNAL_FORMATS = {
    f"{channels}{suffix}": (f"{channels}{name}", len(channels))
    for channels in ("r", "rg", "rgb", "rgba")
    for suffix, name in (("8unorm", "8"), ("32float", "32f"))
}
TARGET_FORMATS = {"rgba8unorm": None, "rgba16float": "rgba16f"}


class Textures:
    def __init__(self, painter: Painter, images: Images) -> None:
        self._painter, self._images = painter, images

    def create(self, texture: EngineTexture) -> BaseTexture:
        shape, internal_format = _shape(texture), INTERNAL_FORMATS[texture.format][0]
        data = texture.data[0].reshape(shape) if texture.data else shape
        native = TEXTURES[texture.dimension](data, internalformat=internal_format)
        self.set_sampling(native, texture.sampling, texture)
        self._set_image(native, texture.data[0] if texture.data else None, texture)
        return native

    def update(self, native: BaseTexture, change: TextureChange, texture: EngineTexture) -> None:
        if texture.dimension == "2d":
            native.set_data(change.texels[0], (change.y, change.x))
        else:
            native.set_data(change.texels, (change.z, change.y, change.x))
        self._set_image(native, change.whole, texture)

    def set_sampling(self, native: BaseTexture, sampling: Sampling, texture: EngineTexture) -> None:
        native.interpolation = sampling.min, sampling.mag
        native.wrapping = [wrap.replace("-", "_") for wrap in sampling.wrap[: len(native.shape) - 1]]

    def redefine(self, native: BaseTexture, texture: EngineTexture) -> BaseTexture:
        if type(native) is not TEXTURES[texture.dimension]:
            self.dispose(native, texture)
            return self.create(texture)
        native.resize(_shape(texture), internalformat=INTERNAL_FORMATS[texture.format][0])
        if texture.data:
            native.set_data(texture.data[0].reshape(native.shape))
        self.set_sampling(native, texture.sampling, texture)
        self._set_image(native, texture.data[0] if texture.data else None, texture)
        return native

    def draw(self, native: BaseTexture, texture: EngineTexture) -> None:
        self._painter.draw_texture(native)

    def dispose(self, native: BaseTexture, texture: EngineTexture) -> None:
        self._images.drop(native)
        native.delete()

    def _set_image(self, native: BaseTexture, data: Array | None, texture: EngineTexture) -> None:
        if data is None or (texture.dimension, texture.format) != ("2d", "rgba8unorm"):
            self._images.drop(native)
        else:
            self._images.set_data(native, data.reshape(native.shape))


class Buffers:
    def __init__(self, painter: Painter) -> None:
        self._painter = painter

    def create(self, buffer: EngineBuffer) -> DataBuffer:
        return BUFFERS[buffer.role](buffer.data)

    def update(self, native: DataBuffer, change: BufferChange, buffer: EngineBuffer) -> None:
        native.set_subdata(change.data, change.offset)

    def redefine(self, native: DataBuffer, buffer: EngineBuffer) -> DataBuffer:
        if type(native) is not BUFFERS[buffer.role]:
            native.delete()
            return self.create(buffer)
        native.set_data(buffer.data)
        return native

    def draw(self, native: DataBuffer, buffer: EngineBuffer) -> None:
        (self._painter.draw_vertices if buffer.role == "vertex" else self._painter.draw_indices)(native)

    def dispose(self, native: DataBuffer, buffer: EngineBuffer) -> None:
        native.delete()


class Targets:
    def __init__(self, painter: Painter) -> None:
        self._painter = painter

    def create(self, target: EngineTarget) -> gloo.FrameBuffer:
        shape = target.height, target.width
        color = gloo.Texture2D((*shape, 4), internalformat=TARGET_FORMATS[target.format])
        return gloo.FrameBuffer(color, gloo.RenderBuffer(shape) if target.depth else None)

    def redefine(self, native: gloo.FrameBuffer, target: EngineTarget) -> None:
        native.resize((target.height, target.width))

    def fill(self, native: gloo.FrameBuffer, texture: BaseTexture, target: EngineTarget) -> None:
        self._painter.copy(texture, native)

    def draw(self, native: gloo.FrameBuffer, target: EngineTarget) -> None:
        self._painter.draw_texture(native.color_buffer)

    def read(self, native: gloo.FrameBuffer, target: EngineTarget) -> object:
        with native:
            # gloo gives the top row first, and row 0 is the bottom.
            return native.read()[::-1]

    def dispose(self, native: gloo.FrameBuffer, target: EngineTarget) -> None:
        native.color_buffer.delete()
        if native.depth_buffer:
            native.depth_buffer.delete()
        native.delete()


def _shape(texture: EngineTexture) -> tuple[int, ...]:
    layers = () if texture.dimension == "2d" else (texture.layers,)
    return *layers, texture.height, texture.width, INTERNAL_FORMATS[texture.format][1]
