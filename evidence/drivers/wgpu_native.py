"""Runs calls on a wgpu-py queue, and counts the bytes of the prefill that they replaced."""

from collections.abc import Iterator, Sequence
from typing import Any, cast

import wgpu

from conformance.harness.python.gpu.wgpu_device import adapter
from conformance.harness.python.profiles.counters.wgpu_calls import QueueSurface
from conformance.harness.python.profiles.requests import CountersStep
from evidence.drivers.memory import SOURCE_BYTE, fill_sources
from evidence.drivers.outcome import Record
from refmodel.calls.destinations import BUFFER_BYTES

PREFILL = b"\xee"
# Roomy enough for any destination, so that no read-back depends on the model's block sizes.
LAYOUT = {"bytes_per_row": 512, "rows_per_image": 32}
LEVEL_BYTES = 512 * 32 * 8
FAMILY_FEATURES = {"S3TC": "bc", "RGTC": "bc", "BPTC": "bc", "ETC2": "etc2", "ASTC": "astc"}


def observe(requests: list[Record]) -> Record:
    surface = ReadableDestinations()
    info, features = adapter().info, adapter().features
    return {
        "version": f"wgpu-py {wgpu.__version__}, {info['backend_type']}, {info['description']}",
        "families": [
            name for name, each in FAMILY_FEATURES.items() if f"texture-compression-{each}" in features
        ],
        "observations": [surface.observe(request) for request in requests],
    }


class ReadableDestinations(QueueSurface):
    def __init__(self) -> None:
        super().__init__(target=None)
        wanted = [name for name in adapter().features if "compression" in name or "16bit-norm" in name]
        self._device = adapter().request_device_sync(required_features=wanted)
        self.wrapped = self._device.queue
        self._buffer = self._device.create_buffer(size=BUFFER_BYTES, usage="COPY_DST|COPY_SRC")

    def observe(self, request: Record) -> Record:
        call = self.prepare(cast(CountersStep, request))
        if request.get("mayAbort"):
            del call.args[0]["refuse"]
        fill_sources(call.args, SOURCE_BYTE)
        texture = call.args[0]["texture"] if call.name == "write_texture" else None
        assert texture is not self._stand_in, f"the destination could not be made for {request}"
        if request.get("readBack"):
            self._prefill(texture)
            before = self._read(texture).count(PREFILL)
        try:
            getattr(call.receiver, call.name)(*call.args)
        except (wgpu.GPUError, ValueError, KeyError) as error:
            return {"refused": f"{type(error).__name__}: {error}"}
        if not request.get("readBack"):
            return {"refused": None}
        return {"refused": None, "changed": before - self._read(texture).count(PREFILL)}

    def _make_texture(self, size: Sequence[int], format: str) -> Any:
        usage = "COPY_DST|COPY_SRC"
        return self._device.create_texture(size=size, format=format, usage=usage, mip_level_count=2)

    def _prefill(self, texture: Any) -> None:
        if texture is None:
            self.wrapped.write_buffer(self._buffer, 0, PREFILL * BUFFER_BYTES)
            return
        for place, size in _levels(texture):
            self.wrapped.write_texture(place, PREFILL * LEVEL_BYTES, LAYOUT, size)

    def _read(self, texture: Any) -> bytes:
        if texture is None:
            return bytes(self.wrapped.read_buffer(self._buffer))
        copy = self._device.create_buffer(size=2 * LEVEL_BYTES, usage="COPY_DST|MAP_READ")
        encoder = self._device.create_command_encoder()
        for place, size in _levels(texture):
            offset = place["mip_level"] * LEVEL_BYTES
            encoder.copy_texture_to_buffer(place, {"buffer": copy, "offset": offset, **LAYOUT}, size)
        self.wrapped.submit([encoder.finish()])
        copy.map_sync("READ")
        data = bytes(copy.read_mapped(copy=False))
        copy.destroy()
        return data


def _levels(texture: Any) -> Iterator[tuple[Record, tuple[int, int, int]]]:
    width, height, depth = texture.size
    for level in (0, 1):
        yield {"texture": texture, "mip_level": level}, (width >> level, height >> level, depth)
