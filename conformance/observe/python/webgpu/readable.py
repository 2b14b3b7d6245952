"""Lets the harness copy from wgpu-py's storage. The target must neither see that nor gain by it."""

from functools import partial
from typing import Any

from wgpu import BufferUsage, GPUValidationError, TextureUsage
from wgpu.backends import wgpu_native as native

from conformance.observe.python.patches import Function
from conformance.observe.python.resources import Records
from conformance.observe.python.watcher import Watcher

# The usages of what a draw or the harness reads, and those that COPY_SRC cannot be added to.
READ_BUFFERS = BufferUsage.VERTEX | BufferUsage.INDEX | BufferUsage.UNIFORM | BufferUsage.STORAGE
READ_TEXTURES = TextureUsage.TEXTURE_BINDING | TextureUsage.RENDER_ATTACHMENT
MAPPED_BUFFERS = BufferUsage.MAP_READ | BufferUsage.MAP_WRITE
TRANSIENT_TEXTURES = getattr(TextureUsage, "TRANSIENT_ATTACHMENT", 0)


class ReadableStorage:
    def __init__(self, watcher: Watcher) -> None:
        self._watcher = watcher
        self._asked: Records[int] = watcher.records()
        """The usage of each resource to which COPY_SRC was added."""
        buffers = partial(self._readable, BufferUsage, READ_BUFFERS, MAPPED_BUFFERS)
        textures = partial(self._readable, TextureUsage, READ_TEXTURES, TRANSIENT_TEXTURES)
        watcher.wrap(native.GPUDevice, "create_buffer", buffers)
        watcher.wrap(native.GPUDevice, "create_texture", textures)
        for owner in (native.GPUBuffer, native.GPUTexture):
            watcher.wrap(owner, "usage", lambda usage_of: lambda it: self._asked.get(it) or usage_of(it))
        for source in ("buffer", "texture"):
            for destination in ("buffer", "texture"):
                watcher.wrap(native.GPUCommandEncoder, f"copy_{source}_to_{destination}", self._validated)

    def _readable(self, flags: Any, read: int, barred: int, create: Function) -> Function:
        def create_readable(device: object, *, usage: int | str, **descriptor: object) -> object:
            asked = usage if isinstance(usage, int) else _as_number(flags, usage)
            if not asked & read or asked & (barred | flags.COPY_SRC):
                return create(device, usage=usage, **descriptor)
            made = create(device, usage=asked | flags.COPY_SRC, **descriptor)
            self._asked.put(made, asked)
            return made

        return create_readable

    def _validated(self, copy: Function) -> Function:
        def validated(encoder: object, source: Any, *args: object, **kwargs: object) -> object:
            resource = source.get("texture") or source.get("buffer") if hasattr(source, "get") else source
            if self._asked.get(resource) and not self._watcher.is_paused:
                raise GPUValidationError(f"the source of {copy.__name__} lacks the usage COPY_SRC")
            return copy(encoder, source, *args, **kwargs)

        return validated


def _as_number(flags: Any, usage: str) -> int:
    """0 if a name is unknown, which is for wgpu-py to refuse."""
    numbers = [getattr(flags, name.strip().upper(), 0) for name in usage.split("|")]
    return sum(numbers) if all(numbers) else 0
