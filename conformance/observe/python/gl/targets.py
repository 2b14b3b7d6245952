"""What a draw or a dispatch writes, as the driver tells it. So it does not matter who bound it."""

import re
from collections.abc import Iterator
from ctypes import c_char_p, c_int, c_void_p, create_string_buffer
from typing import NamedTuple

from conformance.observe.python.events import Listener
from conformance.observe.python.gl import queries as gl_queries
from conformance.observe.python.gl.bindings import (
    ACTIVE_RESOURCES,
    LONGEST_NAME,
    STORAGE_BLOCK,
    block_slot,
    image_locations,
)
from conformance.observe.python.gl.library import current_context, function
from conformance.observe.python.gl.passes import GlPasses
from conformance.observe.python.gl.queries import attachment_parameter, indexed_integer, integer
from conformance.observe.python.resources import BlockBox, Device, byte_range

READ_ONLY_BLOCK = re.compile(r"\breadonly\s+(?:\w+\s+)*?buffer\s+(\w+)")
DRAW_FRAMEBUFFER, DRAW_FRAMEBUFFER_BINDING, MAX_COLOR_ATTACHMENTS = 0x8CA9, 0x8CA6, 0x8CDF
COLOR_ATTACHMENT0, DEPTH_ATTACHMENT, STENCIL_ATTACHMENT = 0x8CE0, 0x8D00, 0x8D20
OBJECT_TYPE, OBJECT_NAME, TEXTURE_LEVEL, TEXTURE = 0x8CD0, 0x8CD1, 0x8CD2, 0x1702
ATOMIC_COUNTER_BUFFER = 0x92C0
# For each interface, the queries for a slot's buffer, start and size.
RANGES = {STORAGE_BLOCK: range(0x90D3, 0x90D6), ATOMIC_COUNTER_BUFFER: range(0x92C1, 0x92C4)}
IMAGE_NAME, IMAGE_LEVEL, IMAGE_ACCESS, READ_ONLY = 0x8F3A, 0x8F3B, 0x8F3E, 0x88B8

_bind_framebuffer = function("glBindFramebuffer", c_int, c_int)
_resource_name = function("glGetProgramResourceName", *[c_int] * 4, c_void_p, c_char_p)


class Writable(NamedTuple):
    """Of a program."""

    blocks: list[tuple[int, int]]
    """The interface and the index of each."""
    images: list[int]


class GlTargets:
    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self.passes = GlPasses(listener)
        self.texel_buffers: dict[tuple[Device, int], int] = {}
        """The name of each buffer texture's buffer."""
        self._attached: dict[tuple[int, int], list[tuple[int, int]]] = {}
        self._read_only: dict[tuple[Device, int], list[str]] = {}
        self._writable: dict[tuple[Device, int], Writable] = {}

    def forget_attachments(self) -> None:
        self._attached.clear()

    def linked(self, device: Device, program: int, source: str) -> None:
        self._read_only[device, program] = READ_ONLY_BLOCK.findall(source)
        self._writable.pop((device, program), None)

    def overwrite(
        self,
        device: Device,
        kind: str,
        name: int,
        level: int | None = None,
        box: BlockBox = BlockBox(),  # noqa: B008
    ) -> None:
        if resource := device.live.get((kind, name)):
            self._listener.overwritten(resource, level, box)

    def overwrite_framebuffer(self, device: Device, name: int | None = None) -> int:
        """With no name, the one that is bound for drawing. Returns the name."""
        name = integer(DRAW_FRAMEBUFFER_BINDING) if name is None else name
        if name:
            # Contexts do not share their framebuffers.
            key = current_context(), name
            if key not in self._attached:
                self._attached[key] = attachments(name)
            for texture, level in self._attached[key]:
                self.overwrite(device, "texture", texture, level)
        return name

    def uses_storage(self, device: Device, program: int) -> bool:
        """Of a program that has run."""
        return any(self._writable[device, program]) or bool(self._read_only.get((device, program)))

    def overwrite_storage(self, device: Device, program: int) -> None:
        if (key := (device, program)) not in self._writable:
            blocks = _writable_blocks(program, self._read_only.get(key, []))
            self._writable[key] = Writable(list(blocks), image_locations(program))
        blocks_written, images = self._writable[key]
        for interface, index in blocks_written:
            slot = block_slot(program, interface, index)
            name, start, size = (indexed_integer(query, slot) for query in RANGES[interface])
            self.overwrite(device, "buffer", name, 0, byte_range(start, size or None))
        for unit in (gl_queries.uniform_integer(program, location) for location in images):
            if indexed_integer(IMAGE_ACCESS, unit) != READ_ONLY:
                name = indexed_integer(IMAGE_NAME, unit)
                self.overwrite(device, "texture", name, indexed_integer(IMAGE_LEVEL, unit))
                self.overwrite(device, "buffer", self.texel_buffers.get((device, name), 0))


def points() -> list[int]:
    """Where a framebuffer can have an attachment."""
    colors = range(COLOR_ATTACHMENT0, COLOR_ATTACHMENT0 + integer(MAX_COLOR_ATTACHMENTS))
    return [*colors, DEPTH_ATTACHMENT, STENCIL_ATTACHMENT]


def attachments(framebuffer: int) -> list[tuple[int, int]]:
    """The name and the level of each texture."""
    bound, attached = integer(DRAW_FRAMEBUFFER_BINDING), []
    if bound != framebuffer:
        _bind_framebuffer(DRAW_FRAMEBUFFER, framebuffer)
    for point in points():
        # No upload can reach a renderbuffer.
        if attachment_parameter(DRAW_FRAMEBUFFER, point, OBJECT_TYPE) == TEXTURE:
            name, level = (
                attachment_parameter(DRAW_FRAMEBUFFER, point, it) for it in (OBJECT_NAME, TEXTURE_LEVEL)
            )
            attached.append((name, level))
    if bound != framebuffer:
        _bind_framebuffer(DRAW_FRAMEBUFFER, bound)
    return attached


def _writable_blocks(program: int, read_only: list[str]) -> Iterator[tuple[int, int]]:
    name = create_string_buffer(LONGEST_NAME)
    for interface in RANGES if program and gl_queries.has_version((4, 3), (3, 1)) else ():
        for index in range(gl_queries.interface_parameter(program, interface, ACTIVE_RESOURCES)):
            if interface == STORAGE_BLOCK:
                _resource_name(program, interface, index, LONGEST_NAME, None, name)
            if interface != STORAGE_BLOCK or name.value.decode().partition("[")[0] not in read_only:
                yield interface, index
