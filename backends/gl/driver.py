"""GL entry points that moderngl lacks, bound through PyOpenGL with plain C arguments.

PyOpenGL's usual functions consume GL errors in order to raise them, and the switch for that is process-wide.
These private bindings check nothing: their callers must.
"""

from ctypes import POINTER, c_int, c_size_t, c_ssize_t, c_uint
from typing import Any

from OpenGL import platform

_ADDRESS = c_size_t  # PyOpenGL would put its array conversion in the place of a c_void_p.


def _bind(name: str, *parameters: type, result: type | None = None) -> Any:
    return platform.nullFunction(
        name, platform.PLATFORM.GL, resultType=result, argTypes=parameters, extension="GL_VERSION_GL_3_3"
    )


def _bind_image_call(name: str, numbers: int) -> Any:
    return _bind(name, *[c_int] * numbers, _ADDRESS)


get_error = _bind("glGetError", result=c_uint)
pixel_store = _bind("glPixelStorei", c_uint, c_int)

gen_buffers = _bind("glGenBuffers", c_int, POINTER(c_uint))
delete_buffers = _bind("glDeleteBuffers", c_int, POINTER(c_uint))
bind_buffer = _bind("glBindBuffer", c_uint, c_uint)
buffer_data = _bind("glBufferData", c_uint, c_ssize_t, _ADDRESS, c_uint)
buffer_sub_data = _bind("glBufferSubData", c_uint, c_ssize_t, c_ssize_t, _ADDRESS)
copy_buffer_sub_data = _bind("glCopyBufferSubData", c_uint, c_uint, c_ssize_t, c_ssize_t, c_ssize_t)

gen_textures = _bind("glGenTextures", c_int, POINTER(c_uint))
delete_textures = _bind("glDeleteTextures", c_int, POINTER(c_uint))
active_texture = _bind("glActiveTexture", c_uint)
bind_texture = _bind("glBindTexture", c_uint, c_uint)
tex_parameter = _bind("glTexParameteri", c_uint, c_uint, c_int)
generate_mipmap = _bind("glGenerateMipmap", c_uint)

# Keyed by the number of dimensions.
tex_image = {2: _bind_image_call("glTexImage2D", 8), 3: _bind_image_call("glTexImage3D", 9)}
tex_sub_image = {2: _bind_image_call("glTexSubImage2D", 8), 3: _bind_image_call("glTexSubImage3D", 10)}
compressed_tex_image = {
    2: _bind_image_call("glCompressedTexImage2D", 7),
    3: _bind_image_call("glCompressedTexImage3D", 8),
}
compressed_tex_sub_image = {
    2: _bind_image_call("glCompressedTexSubImage2D", 8),
    3: _bind_image_call("glCompressedTexSubImage3D", 10),
}
