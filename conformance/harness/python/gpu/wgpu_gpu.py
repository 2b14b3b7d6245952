"""A watched wgpu device."""

import logging
from collections.abc import Callable, Collection, Hashable, Sequence
from logging.handlers import BufferingHandler

import wgpu

from conformance.adapter import Bound
from conformance.harness.python.gpu.interface import Driver, Held, require_frame_size
from conformance.harness.python.gpu.wgpu_device import open_device
from conformance.harness.python.gpu.wgpu_reader import WgpuReader, descriptor_of, sampler_state
from conformance.harness.python.steps import Observation, Unfollowed
from conformance.harness.python.traffic import TRAFFIC, WATCHER
from conformance.observe.python.events import DrawCall
from conformance.observe.python.resources import Resource, State
from conformance.observe.python.webgpu.commands import WgpuCommands
from conformance.observe.python.webgpu.readable import ReadableStorage
from refmodel.resources.requests import Reads, ReadsBuffer, ReadsTexture

MAX_ANISOTROPY = 16
OTHER_OBJECTS = "ShaderModule", "RenderPipeline", "ComputePipeline", "BindGroup", "Sampler", "QuerySet"
# wgpu-py raises an error in the call that caused it, and logs one that has no such call.
LOGGED_ERRORS = BufferingHandler(capacity=10_000)
LOGGED_ERRORS.setLevel(logging.ERROR)


WgpuCommands(WATCHER, names_buffers=True)
ReadableStorage(WATCHER)


class WgpuGpu:
    def __init__(self, own_device: Callable[[], wgpu.GPUDevice] | None) -> None:
        self._open_device = own_device or open_device
        self.handle: wgpu.GPUDevice = None

    @property
    def driver(self) -> Driver:
        adapter, longest_side = self.handle.adapter, self.handle.limits["max-texture-dimension-2d"]
        is_on_opengl = adapter.info["backend_type"] == "OpenGL"
        return Driver(adapter.summary, self.handle.features, longest_side, is_on_opengl)

    def activate(self) -> None:
        if self.handle is None:
            self.handle = self._open_device()
            self._reader = WgpuReader(self.handle)

    def open(self) -> None:
        self.activate()
        wgpu.logger.addHandler(LOGGED_ERRORS)

    def discard(self) -> None:
        if self.handle and self._open_device is open_device:
            self.lose()

    def lose(self) -> None:
        self._flush()
        self.handle.destroy()
        self.handle = None

    def finish(self) -> None:
        wgpu.logger.removeHandler(LOGGED_ERRORS)
        LOGGED_ERRORS.flush()
        self._flush()

    def raise_pending_error(self) -> None:
        if LOGGED_ERRORS.buffer:
            message = LOGGED_ERRORS.buffer[0].getMessage()
            LOGGED_ERRORS.flush()
            raise wgpu.GPUError(message)

    def bound_by(self, draw: DrawCall, reads: Reads) -> list[Bound]:
        if isinstance(reads, ReadsBuffer):
            buffers = (each for each in draw.buffers if each.role == reads.role)
            return [Bound(buffer=each.handle, offset=each.offset) for each in buffers]
        return TRAFFIC.sampled_by(draw)

    def targets_of(self, draw: DrawCall) -> Collection[Hashable]:
        return draw.targets

    def identity_of(self, bound: Bound) -> Resource:
        handle = bound.texture if bound.buffer is None else bound.buffer
        if not (hold := WATCHER.holds.get(handle)):
            raise Unfollowed(f"{type(handle).__name__} is not a texture or a buffer of wgpu-py's")
        return hold.resource

    def unheard_storage(self, heard: Collection[Resource], *, is_thorough: bool) -> list[Held]:
        """All of it is made through wgpu-py."""
        return []

    def other_objects(self) -> dict[str, int]:
        counts = wgpu.diagnostics.object_counts.get_dict()
        return {f"GPU{name}": counts.get(name, {}).get("count", 0) for name in OTHER_OBJECTS}

    def state_of(self, bound: Bound) -> State | None:
        resource = self.identity_of(bound)
        return State.LOST if resource.device.is_lost else resource.state

    def read_texture(self, bound: Bound, reads: ReadsTexture) -> Observation:
        return self._reader.read_texture(bound, reads)

    def read_buffers(self, buffers: Sequence[Bound], most_bytes: int) -> Observation:
        return self._reader.read_buffers(buffers, most_bytes)

    def read_frame(self, shown: object, width: int, height: int) -> bytes:
        if not (isinstance(shown, wgpu.GPUTexture) and shown.format.startswith(("rgba8unorm", "bgra8unorm"))):
            raise Unfollowed("show() must return a texture of RGBA8 or BGRA8, or its bytes")
        require_frame_size(shown.size, width, height)
        stored = self._reader.read_stored([(shown, 0)])
        self._reader.flush()
        return bytes.fromhex(stored[0])

    def inspect(self, use: Bound, probes: list[list[float]], seen: Observation) -> None:
        texture, viewed = use.texture, descriptor_of(use.view) if use.view else {}
        levels, layers = range(texture.mip_level_count), [count for count in texture.size[2:] if count > 1]
        seen["sizes"] = [[side >> level or 1 for side in texture.size[:2]] + layers for level in levels]
        seen["srgb"] = (viewed.get("format") or texture.format).endswith("srgb")
        if not seen.get("bindsNoSampler"):
            state = sampler_state(use.sampler, viewed.get("mip_level_count") or len(levels))
            anisotropy = descriptor_of(use.sampler).get("max_anisotropy", 1)
            seen.update(state, wrap=state["wrap"][:2], anisotropy=anisotropy, maxAnisotropy=MAX_ANISOTROPY)
        with WATCHER.paused():
            seen["texels"] = self._reader.read_stored([(texture, level) for level in levels])
            if probes and use.sampler:
                self._reader.sample(use, probes, seen)

    def read_pictures(self, textures: list[wgpu.GPUTexture], seen: Observation) -> None:
        with WATCHER.paused():
            seen["pictures"] = self._reader.read_stored([(each, 0) for each in textures])

    def _flush(self) -> None:
        with WATCHER.paused():
            self._reader.flush()
