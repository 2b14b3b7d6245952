"""What a draw would read now, as the driver tells it. So it does not matter who bound it."""

import re
from collections.abc import Container, Iterator
from contextlib import contextmanager
from ctypes import POINTER, c_char_p, c_int, c_void_p, create_string_buffer
from typing import NamedTuple

from conformance.observe.python.events import BoundBuffer, Firsts
from conformance.observe.python.gl import queries as gl_queries
from conformance.observe.python.gl.library import function
from conformance.observe.python.gl.queries import attribute_parameter, indexed_integer, integer

TEXTURE_2D, TEXTURE_3D, CUBE_MAP, TEXTURE_2D_ARRAY = 0x0DE1, 0x806F, 0x8513, 0x8C1A
TEXTURE_1D, RECTANGLE, MULTISAMPLE = 0x0DE0, 0x84F5, 0x9100
TEXTURE_1D_ARRAY, CUBE_MAP_ARRAY, MULTISAMPLE_ARRAY = 0x8C18, 0x9009, 0x9102
FACES = range(0x8515, 0x851B)
TEXTURE_BINDINGS = dict.fromkeys((CUBE_MAP, *FACES), 0x8514) | {
    TEXTURE_1D: 0x8068,
    TEXTURE_2D: 0x8069,
    TEXTURE_3D: 0x806A,
    TEXTURE_2D_ARRAY: 0x8C1D,
    RECTANGLE: 0x84F6,
    MULTISAMPLE: 0x9104,
    TEXTURE_1D_ARRAY: 0x8C1C,
    CUBE_MAP_ARRAY: 0x900A,
    MULTISAMPLE_ARRAY: 0x9105,
}
# For each target, the sampler types of floats, of signed and unsigned integers, and of shadows.
SAMPLER_TYPES = {
    TEXTURE_1D: (0x8B5D, 0x8DC9, 0x8DD1, 0x8B61),
    TEXTURE_2D: (0x8B5E, 0x8DCA, 0x8DD2, 0x8B62),
    TEXTURE_3D: (0x8B5F, 0x8DCB, 0x8DD3),
    CUBE_MAP: (0x8B60, 0x8DCC, 0x8DD4, 0x8DC5),
    TEXTURE_2D_ARRAY: (0x8DC1, 0x8DCF, 0x8DD7, 0x8DC4),
    RECTANGLE: (0x8B63, 0x8DCD, 0x8DD5, 0x8B64),
    MULTISAMPLE: (0x9108, 0x9109, 0x910A),
}
SAMPLED_TARGETS = {each: target for target, types in SAMPLER_TYPES.items() for each in types}
IMAGE_TYPES = range(0x904C, 0x906D)
CURRENT_PROGRAM, ACTIVE_UNIFORMS, ACTIVE_ATTRIBUTES, ACTIVE_BLOCKS = 0x8B8D, 0x8B86, 0x8B89, 0x8A36
ACTIVE_TEXTURE, TEXTURE0, SAMPLER_BINDING, INDEX_BUFFER_BINDING = 0x84E0, 0x84C0, 0x8919, 0x8895
ARRAY_ENABLED, ARRAY_BUFFER_BINDING, ARRAY_POINTER = 0x8622, 0x889F, 0x8645
UNIFORM_BUFFER, UNIFORM_BUFFER_BINDING, UNIFORM_BUFFER_START, BLOCK_BINDING = 0x8A11, 0x8A28, 0x8A29, 0x8A3F
STORAGE_BLOCK, STORAGE_BUFFER_BINDING, STORAGE_BUFFER_START = 0x92E6, 0x90D3, 0x90D4
ACTIVE_RESOURCES, RESOURCE_BINDING = 0x92F5, 0x9302
ARRAY_SIZE, ARRAY_STRIDE, ARRAY_TYPE, ARRAY_DIVISOR = 0x8623, 0x8624, 0x8625, 0x88FE
# The bytes of one component. Any other type packs a whole attribute into four.
COMPONENT_BYTES = {0x1400: 1, 0x1401: 1, 0x1402: 2, 0x1403: 2, 0x1404: 4, 0x1405: 4, 0x1406: 4}
COMPONENT_BYTES |= {0x140A: 8, 0x140B: 2, 0x140C: 4}
ATTACHED_SHADERS, SOURCE_LENGTH = 0x8B85, 0x8B88
_resource_property = function(
    "glGetProgramResourceiv", *[c_int] * 4, POINTER(c_int), c_int, POINTER(c_int), POINTER(c_int)
)
LONGEST_NAME = 1024
NOT_A_USE = re.compile(r"//[^\n]*|/\*.*?\*/|\buniform\b[^;]*;", re.DOTALL)

_attached_shaders = function("glGetAttachedShaders", c_int, c_int, c_void_p, POINTER(c_int))
_shader_source = function("glGetShaderSource", c_int, c_int, c_void_p, c_char_p)
_active_texture = function("glActiveTexture", c_int)
_DESCRIBERS = {
    count: (
        function(f"glGetActive{noun}", *[c_int] * 3, c_void_p, *[POINTER(c_int)] * 2, c_char_p),
        function(f"glGet{noun}Location", c_int, c_char_p, result=c_int),
    )
    for count, noun in ((ACTIVE_UNIFORMS, "Uniform"), (ACTIVE_ATTRIBUTES, "Attrib"))
}


class Variable(NamedTuple):
    type: int
    location: int
    name: bytes


class TextureSlot(NamedTuple):
    target: int
    unit: int
    texture: int
    sampler: int


def active_unit() -> int:
    return integer(ACTIVE_TEXTURE) - TEXTURE0


@contextmanager
def on_unit(unit: int) -> Iterator[None]:
    active = integer(ACTIVE_TEXTURE)
    _active_texture(TEXTURE0 + unit)
    try:
        yield
    finally:
        _active_texture(active)


def texture_slot(target: int, unit: int) -> TextureSlot:
    with on_unit(unit):
        return TextureSlot(target, unit, integer(TEXTURE_BINDINGS[target]), integer(SAMPLER_BINDING))


def sampled_slots() -> list[TextureSlot]:
    program = integer(CURRENT_PROGRAM)
    samplers = list(variables(program, ACTIVE_UNIFORMS, SAMPLED_TARGETS))
    # The driver calls all of an array active, up to the last element that is used.
    source = shader_source(program) if any(b"[" in each.name for each in samplers) else ""
    return [
        texture_slot(SAMPLED_TARGETS[each.type], gl_queries.uniform_integer(program, each.location))
        for each in samplers
        if may_be_read(each.name.decode(), source)
    ]


def shader_source(program: int) -> str:
    """Of the shaders that are still attached."""
    shaders = (c_int * gl_queries.program_parameter(program, ATTACHED_SHADERS))()
    _attached_shaders(program, len(shaders), None, shaders)
    sources = [create_string_buffer(gl_queries.shader_parameter(each, SOURCE_LENGTH) + 1) for each in shaders]
    for shader, source in zip(shaders, sources, strict=True):
        _shader_source(shader, len(source), None, source)
    return b"\n".join(each.value for each in sources).decode(errors="replace")


def may_be_read(uniform: str, source: str) -> bool:
    """False for an element of an array that the source indexes only with other numbers."""
    if not (element := re.search(r"(\w+)\[(\d+)\]$", uniform)):
        return True
    uses = re.findall(rf"\b{element[1]}\b(?:\s*\[\s*(0|[1-9]\d*)\s*\])?", NOT_A_USE.sub(" ", source))
    return not uses or any(index in ("", element[2]) for index in uses)


def image_locations(program: int) -> list[int]:
    return [each.location for each in variables(program, ACTIVE_UNIFORMS, IMAGE_TYPES)]


def units(program: int, uniform: str, length: int) -> list[int]:
    """Those that a sampler or an image names, or an array of them."""
    locate = _DESCRIBERS[ACTIVE_UNIFORMS][1]
    names = [f"{uniform}[{at}]" for at in range(length)] if length > 1 else [uniform]
    locations = (locate(program, name.encode()) for name in names)
    return [gl_queries.uniform_integer(program, each) for each in locations if each >= 0]


def uniform_slots() -> list[int]:
    program = integer(CURRENT_PROGRAM)
    blocks = range(program and gl_queries.program_parameter(program, ACTIVE_BLOCKS))
    return [gl_queries.block_parameter(program, block, BLOCK_BINDING) for block in blocks]


def block_slot(program: int, interface: int, block: int) -> int:
    _resource_property(program, interface, block, 1, c_int(RESOURCE_BINDING), 1, None, slot := c_int())
    return slot.value


def _storage_slots() -> Iterator[int]:
    program = integer(CURRENT_PROGRAM)
    if not (program and gl_queries.has_version((4, 3), (3, 1))):
        return
    for block in range(gl_queries.interface_parameter(program, STORAGE_BLOCK, ACTIVE_RESOURCES)):
        yield block_slot(program, STORAGE_BLOCK, block)


def bound_buffers(firsts: Firsts) -> list[BoundBuffer]:
    """By their GL names, each from where the draw begins to read it."""
    buffers = [
        BoundBuffer(
            "vertex",
            attribute_parameter(location, ARRAY_BUFFER_BINDING),
            gl_queries.attribute_pointer(location, ARRAY_POINTER) + _skipped_bytes(location, firsts),
        )
        for _, location, _ in variables(integer(CURRENT_PROGRAM), ACTIVE_ATTRIBUTES)
        if attribute_parameter(location, ARRAY_ENABLED)
    ]
    if firsts.index_byte is not None:
        buffers.append(BoundBuffer("index", integer(INDEX_BUFFER_BINDING), firsts.index_byte))
    for slot in uniform_slots():
        name, start = (indexed_integer(each, slot) for each in (UNIFORM_BUFFER_BINDING, UNIFORM_BUFFER_START))
        buffers.append(BoundBuffer("uniform", name, start))
    for slot in _storage_slots():
        name, start = (indexed_integer(each, slot) for each in (STORAGE_BUFFER_BINDING, STORAGE_BUFFER_START))
        buffers.append(BoundBuffer("storage", name, start))
    return [each for each in dict.fromkeys(buffers) if each.handle]


def _skipped_bytes(location: int, firsts: Firsts) -> int:
    if not (firsts.vertex or firsts.instance):
        return 0
    size, stride, type, divisor = (
        attribute_parameter(location, name) for name in (ARRAY_SIZE, ARRAY_STRIDE, ARRAY_TYPE, ARRAY_DIVISOR)
    )
    if not stride:
        # The size may be GL_BGRA, which has four components.
        stride = min(size, 4) * COMPONENT_BYTES[type] if type in COMPONENT_BYTES else 4
    return stride * (firsts.instance if divisor else firsts.vertex)


def variables(program: int, count: int, only: Container[int] | None = None) -> Iterator[Variable]:
    """Each active one, and each element of an array."""
    describe, locate = _DESCRIBERS[count]
    length, glsl_type, name = c_int(), c_int(), create_string_buffer(LONGEST_NAME)
    for index in range(program and gl_queries.program_parameter(program, count)):
        describe(program, index, LONGEST_NAME, None, length, glsl_type, name)
        if only is None or glsl_type.value in only:
            stem = name.value.removesuffix(b"[0]")
            for element in (name.value, *(b"%s[%d]" % (stem, at) for at in range(1, length.value))):
                if (location := locate(program, element)) >= 0:
                    yield Variable(glsl_type.value, location, element)
