"""GL's queries. They are far quicker than PyOpenGL's usual ones, and leave GL's errors pending."""

import re
from collections.abc import Callable
from ctypes import POINTER, c_bool, c_char_p, c_float, c_int, c_void_p

from conformance.observe.python.gl.library import function

TEXTURE_2D, VERSION = 0x0DE1, 0x1F02
WITHOUT_MIPMAPS = 0x84F5, 0x9100, 0x9102
SIDES = 0x1000, 0x1001, 0x8071


def _query(name: str, arguments: int, answer: type[c_int | c_void_p] = c_int) -> Callable[..., int]:
    ask = function(name, *[c_int] * arguments, POINTER(answer))

    def query(*given: int) -> int:
        value = answer()
        ask(*given, value)
        return value.value or 0

    return query


def _float_query(name: str) -> Callable[[int, int], float]:
    ask = function(name, c_int, c_int, POINTER(c_float))

    def query(owner: int, parameter: int) -> float:
        value = c_float()
        ask(owner, parameter, value)
        return value.value

    return query


integer = _query("glGetIntegerv", 1)
indexed_integer = _query("glGetIntegeri_v", 2)
buffer_parameter = _query("glGetBufferParameteriv", 2)
renderbuffer_parameter = _query("glGetRenderbufferParameteriv", 2)
texture_parameter = _query("glGetTexParameteriv", 2)
level_parameter = _query("glGetTexLevelParameteriv", 3)
program_parameter = _query("glGetProgramiv", 2)
shader_parameter = _query("glGetShaderiv", 2)
uniform_integer = _query("glGetUniformiv", 2)
block_parameter = _query("glGetActiveUniformBlockiv", 3)
interface_parameter = _query("glGetProgramInterfaceiv", 3)
attachment_parameter = _query("glGetFramebufferAttachmentParameteriv", 3)
attribute_parameter = _query("glGetVertexAttribiv", 2)
attribute_pointer = _query("glGetVertexAttribPointerv", 2, c_void_p)
texture_float, sampler_float = _float_query("glGetTexParameterfv"), _float_query("glGetSamplerParameterfv")
IS_IN_USE = {
    kind: function(f"glIs{kind.title()}", c_int, result=c_bool)
    for kind in ("buffer", "texture", "renderbuffer")
}
_string = function("glGetString", c_int, result=c_char_p)


def has_version(desktop: tuple[int, int], embedded: tuple[int, int] = (9, 9)) -> bool:
    """To ask a context about what it lacks would give the application an error."""
    text = _string(VERSION).decode()
    return tuple(map(int, re.findall(r"\d+", text)[:2])) >= (embedded if "OpenGL ES" in text else desktop)


def level_sizes(target: int = TEXTURE_2D, sides: int = 2) -> list[list[int]]:
    """Of the bound texture."""
    sizes: list[list[int]] = []
    while all(size := [level_parameter(target, len(sizes), side) for side in SIDES[:sides]]):
        sizes.append(size)
        # To ask for a level past the driver's last one is an error.
        if target in WITHOUT_MIPMAPS or len(sizes) == max(sizes[0]).bit_length():
            break
    return sizes


def exists(name: tuple[str, int]) -> bool:
    """Of a buffer, a texture or a renderbuffer, by its kind and its number."""
    return bool(IS_IN_USE[name[0]](name[1]))
