"""All that decides what a raw draw or clear leaves in its targets, as the driver tells it."""

from collections.abc import Iterator
from ctypes import c_int, c_void_p, create_string_buffer

from conformance.observe.python.gl import bindings, queries
from conformance.observe.python.gl.library import function
from conformance.observe.python.gl.queries import attachment_parameter, indexed_integer, integer
from conformance.observe.python.gl.targets import DRAW_FRAMEBUFFER, OBJECT_NAME, OBJECT_TYPE, TEXTURE, points
from conformance.observe.python.patches import Function

BLEND, DEPTH_TEST, STENCIL_TEST, SCISSOR_TEST = 0x0BE2, 0x0B71, 0x0B90, 0x0C11
RASTER_STATE = (
    *(BLEND, DEPTH_TEST, SCISSOR_TEST),
    *(0x0BA2, 0x0B70, 0x0C10),  # VIEWPORT, DEPTH_RANGE, SCISSOR_BOX
    *(0x0C22, 0x0B73, 0x0C23, 0x0B72),  # the clear values and write masks of colour and depth
    *(0x0B44, 0x0B45, 0x0B46, 0x0B74, 0x0B21),  # culling, DEPTH_FUNC, LINE_WIDTH
    *(0x8037, 0x8038, 0x2A00),  # the polygon offset
    *(
        0x80C8,
        0x80C9,
        0x80CA,
        0x80CB,
        0x8009,
        0x883D,
        0x8005,
    ),  # the factors, equations and colour of blending
    *(0x809E, 0x8C89),  # SAMPLE_ALPHA_TO_COVERAGE, RASTERIZER_DISCARD
    *range(0x8825, 0x8829),  # DRAW_BUFFER0 to 3
)
DESKTOP_STATE = 0x0B40, 0x0B11, 0x8DB9, 0x864F  # POLYGON_MODE, POINT_SIZE, FRAMEBUFFER_SRGB, DEPTH_CLAMP
SAMPLING = 0x2800, 0x2801, 0x2802, 0x2803, 0x8072, 0x813A, 0x813B, 0x884C, 0x884D
LEVELS_AND_SWIZZLE = 0x813C, 0x813D, 0x8E42, 0x8E43, 0x8E44, 0x8E45
IMAGE_OF_A_TEXTURE = 0x8CD2, 0x8CD3, 0x8CD4  # its level, face and layer
ATTRIBUTE_STATE = 0x8622, 0x8623, 0x8624, 0x8625, 0x886A, 0x88FE, 0x8626  # the array's layout, or the value
UNIFORM_BUFFER_SIZE = 0x8A2A
LONGEST_ANSWER = 128

_floats = function("glGetFloatv", c_int, c_void_p)
_uniform_floats = function("glGetUniformfv", c_int, c_int, c_void_p)
_uniform_integers = function("glGetUniformiv", c_int, c_int, c_void_p)
_attribute_floats = function("glGetVertexAttribfv", c_int, c_int, c_void_p)


def attached() -> Iterator[tuple[tuple[str, int], list[int]]]:
    """The kind and the name of each target of the bound framebuffer, and which of its images it is."""
    for point in points():
        if kind := attachment_parameter(DRAW_FRAMEBUFFER, point, OBJECT_TYPE):
            name = attachment_parameter(DRAW_FRAMEBUFFER, point, OBJECT_NAME)
            if kind == TEXTURE:
                image = [attachment_parameter(DRAW_FRAMEBUFFER, point, it) for it in IMAGE_OF_A_TEXTURE]
                yield ("texture", name), [point, *image]
            else:
                yield ("renderbuffer", name), [point]


def raster_state() -> tuple[bytes, ...]:
    names = RASTER_STATE + DESKTOP_STATE if queries.has_version((3, 2)) else RASTER_STATE
    return tuple(_answer(_floats, name) for name in names)


def program_state() -> Iterator[object]:
    program = integer(bindings.CURRENT_PROGRAM)
    yield program
    for _, location, _ in bindings.variables(program, bindings.ACTIVE_UNIFORMS):
        # Neither form holds every value of the other.
        yield _answer(_uniform_floats, program, location), _answer(_uniform_integers, program, location)
    for _, location, _ in bindings.variables(program, bindings.ACTIVE_ATTRIBUTES):
        yield tuple(_answer(_attribute_floats, location, name) for name in ATTRIBUTE_STATE)
    for slot in bindings.uniform_slots():
        yield indexed_integer(UNIFORM_BUFFER_SIZE, slot)
    for sampled in bindings.sampled_slots():
        yield sampled, *_sampling(sampled)


def _sampling(slot: bindings.TextureSlot) -> Iterator[float]:
    if slot.target == bindings.MULTISAMPLE:
        return
    with bindings.on_unit(slot.unit):
        yield from (queries.texture_float(slot.target, name) for name in SAMPLING + LEVELS_AND_SWIZZLE)
    if slot.sampler:
        yield from (queries.sampler_float(slot.sampler, name) for name in SAMPLING)


def _answer(ask: Function, *about: int) -> bytes:
    ask(*about, answer := create_string_buffer(LONGEST_ANSWER))
    return answer.raw
