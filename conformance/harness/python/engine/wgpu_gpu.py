"""The wgpu device that an engine draws on."""

import logging
from collections.abc import Callable, Collection, Hashable, Sequence
from logging.handlers import BufferingHandler
from typing import Any

import wgpu

from conformance.adapter import Bound
from conformance.harness.python.engine.gpu import Held
from conformance.harness.python.engine.steps import Reads
from conformance.harness.python.engine.wgpu_reader import WgpuReader
from conformance.harness.python.steps import Observation, Unfollowed
from conformance.harness.python.traffic import TRAFFIC, WATCHER
from conformance.harness.python.wgpu_device import open_device
from conformance.observe.python.events import Draw
from conformance.observe.python.resources import Resource, State

# wgpu-py raises an error in the call that caused it, and logs one that has no such call.
LOGGED_ERRORS = BufferingHandler(capacity=10_000)
LOGGED_ERRORS.setLevel(logging.ERROR)


class EngineDevice:
    def __init__(self, own_device: Callable[[], Any] | None) -> None:
        self._open_device = own_device or open_device
        self.handle: Any = None

    def open(self) -> None:
        if self.handle is None:
            self.handle = self._open_device()
            self._reader = WgpuReader(self.handle)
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

    def bound_by(self, draw: Draw, reads: Reads) -> list[Bound]:
        if "role" in reads:
            buffers = (each for each in draw.buffers if each.role == reads["role"])
            return [Bound(buffer=each.handle, offset=each.offset) for each in buffers]
        return [Bound(each.texture, each.sampler, each.view) for each in TRAFFIC.sampled_by(draw)]

    def targets_of(self, draw: Draw) -> Collection[Hashable]:
        return draw.targets

    def identity_of(self, bound: Bound) -> Resource:
        handle = bound.texture if bound.buffer is None else bound.buffer
        if not (hold := WATCHER.holds.get(handle)):
            raise Unfollowed(f"{type(handle).__name__} is not a texture or a buffer of wgpu-py's")
        return hold.resource

    def unheard_storage(self, heard: Collection[Resource], *, is_thorough: bool) -> list[Held]:
        """All of it is made through wgpu-py."""
        return []

    def state_of(self, bound: Bound) -> State | None:
        resource = self.identity_of(bound)
        return State.LOST if resource.device.is_lost else resource.state

    def read_texture(self, bound: Bound, reads: Reads) -> Observation:
        return self._reader.read_texture(bound, reads)

    def read_buffers(self, buffers: Sequence[Bound], most_bytes: int) -> Observation:
        return self._reader.read_buffers(buffers, most_bytes)

    def _flush(self) -> None:
        with WATCHER.paused():
            self._reader.flush()
