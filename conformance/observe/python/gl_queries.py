"""GL's integer queries. They are far quicker than PyOpenGL's usual ones, and leave GL's errors pending."""

from collections.abc import Callable
from ctypes import POINTER, c_int

from OpenGL import GL, platform

SIDES = GL.GL_TEXTURE_WIDTH, GL.GL_TEXTURE_HEIGHT, GL.GL_TEXTURE_DEPTH


def _query(name: str, arguments: int) -> Callable[..., int]:
    types = [*[c_int] * arguments, POINTER(c_int)]
    function = platform.nullFunction(
        name, platform.PLATFORM.GL, resultType=None, argTypes=types, extension="GL_VERSION_GL_3_3"
    )

    def query(*given: int) -> int:
        value = c_int()
        function(*given, value)
        return value.value

    return query


integer = _query("glGetIntegerv", 1)
indexed_integer = _query("glGetIntegeri_v", 2)
buffer_parameter = _query("glGetBufferParameteriv", 2)
texture_parameter = _query("glGetTexParameteriv", 2)
level_parameter = _query("glGetTexLevelParameteriv", 3)


def level_sizes(target: int = GL.GL_TEXTURE_2D, sides: int = 2) -> list[list[int]]:
    """Of the bound texture."""
    sizes: list[list[int]] = []
    while all(size := [level_parameter(target, len(sizes), side) for side in SIDES[:sides]]):
        sizes.append(size)
    return sizes
