"""Translates WebGPU queue calls into wgpu-py's, as the Bindings of SPEC.md have it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import wgpu

from conformance.harness.python.gpu.wgpu_device import open_device
from conformance.harness.python.profiles.counters.runner import Invocation, invocation
from conformance.harness.python.profiles.counters.spy import SPY
from conformance.harness.python.profiles.requests import CountersStep
from conformance.harness.python.steps import snake_case
from conformance.harness.python.values import materialise
from refmodel.calls.destinations import BUFFER_BYTES
from refmodel.core.arguments import UNITS

UNDEFINED = {"$": "undefined"}
PARAMETERS = {
    "write_buffer": ("buffer", "buffer_offset", "data", "data_offset", "size"),
    "write_texture": ("destination", "data", "data_layout", "size"),
}


class QueueSurface:
    entry_points = tuple(PARAMETERS)

    def __init__(self, target: Any) -> None:
        self._target, self._device = target, open_device()
        self.wrapped = self._device.queue
        SPY.patch(type(self.wrapped), self.entry_points, ["submit"])
        self._buffer = self._device.create_buffer(size=BUFFER_BYTES, usage="COPY_DST|COPY_SRC")
        self._textures: dict[str, wgpu.GPUTexture] = {}
        self._stand_in = self._make_texture((2, 2, 1), "r8unorm")
        self._unsubmitted = 0
        self._is_lost = False

    def activate(self) -> None:
        # A queue holds on to every write until it is submitted.
        self._unsubmitted += 1
        if self._unsubmitted % 200 == 0 and not self._is_lost:
            self.wrapped.submit([])

    def install(self) -> None:
        self._target.wrap_wgpu(self.wrapped)

    def lose(self) -> None:
        self._is_lost = True
        self._device.destroy()

    def close(self) -> None:
        self._device.destroy()

    def prepare(self, step: CountersStep) -> Invocation:
        name, args = snake_case(step["call"]), step["args"]
        values = tuple(map(self._value, _in_bytes(args) if name == "write_buffer" else args))
        if name == "write_texture" and _would_abort(values):
            # wgpu-py refuses an unknown key before its native library sees the call.
            values[0]["refuse"] = True
        if step.get("keywords") and len(values) <= len(PARAMETERS[name]):
            return invocation(
                self.wrapped, name, dict(zip(PARAMETERS[name], values, strict=False)), step["keywords"]
            )
        return Invocation(self.wrapped, name, values, {})

    def prepare_other(self, what: str) -> Callable[[], object]:
        device = self._device
        if what in ("storage", "mipmap"):
            return partial(self._make_texture, (2, 2, 1), "rgba8unorm")
        if what == "copy":
            encoder = device.create_command_encoder()
            encoder.copy_buffer_to_buffer(
                self._buffer, 0, device.create_buffer(size=16, usage="COPY_DST"), 0, 16
            )
            return partial(self.wrapped.submit, [encoder.finish()])
        return partial(device.create_buffer_with_data, data=bytes(16), usage="UNIFORM")

    def _value(self, value: Any) -> Any:
        if type(value) is list:
            return (tuple if len(value) == 3 else list)(map(self._value, value))
        if type(value) is not dict:
            return value
        if "$" not in value:
            return {
                snake_case(key): self._value(member) for key, member in value.items() if member != UNDEFINED
            }
        if value["$"] == "GPUTexture":
            return self._texture(value)
        return self._buffer if value["$"] == "GPUBuffer" else materialise(value)

    def _texture(self, value: dict[str, Any]) -> wgpu.GPUTexture:
        format = value["format"]
        if format not in self._textures:
            size = value["width"], value["height"], value["depth"]
            try:
                self._textures[format] = self._make_texture(size, format)
            except (wgpu.GPUError, ValueError, KeyError):
                self._textures[format] = self._stand_in
        # The device is lost, or lacks the format. The rules read only the arguments, so naming it will do.
        self._stand_in._tex_info["format"] = format
        return self._textures[format]

    def _make_texture(self, size: tuple[int, ...], format: str) -> wgpu.GPUTexture:
        return self._device.create_texture(size=size, format=format, usage="COPY_DST", mip_level_count=2)


def _in_bytes(args: list[Any]) -> list[Any]:
    source = args[2] if len(args) > 2 else None
    if not (isinstance(source, dict) and source.get("$") in UNITS):
        return args
    if args[4:] == [0]:
        return [*args[:2], source | {"length": 0}]
    unit = UNITS[source["$"]]
    # An undefined offset is 0, and so is an undefined size: to the end.
    return [
        *args[:3],
        *(value * unit if type(value) is int else 0 if value == UNDEFINED else value for value in args[3:]),
    ]


def _would_abort(args: tuple[Any, ...]) -> bool:
    """wgpu-native ends the process on a stride of 0, and `rows_per_image` defaults to the height."""
    if len(args) != 4 or type(args[0]) is not dict or type(args[2]) is not dict:
        return False
    _, _, layout, size = args
    height = (
        size.get("height", 1)
        if type(size) is dict
        else (*size, 1, 1)[1]
        if type(size) in (list, tuple)
        else 1
    )
    strides = layout.get("bytes_per_row", 1), layout.get("rows_per_image", height)
    return not all(type(stride) is int and stride > 0 for stride in strides)
