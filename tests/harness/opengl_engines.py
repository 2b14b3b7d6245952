"""A small engine in raw GL. FAULT, in the environment, picks how it errs, and BINDING how it calls GL."""

import ctypes
import os
from ctypes import CFUNCTYPE, byref, c_char_p, c_int, c_ssize_t, c_uint, c_void_p

os.environ["PYOPENGL_PLATFORM"] = "egl"

from OpenGL import EGL, GL
from OpenGL.GL import shaders

FAULT, BINDING = os.environ.get("FAULT"), os.environ.get("BINDING")
SHADERS = {
    GL.GL_VERTEX_SHADER: """#version 330
    layout(location = 0) in float place; uniform Block { vec4 shift; };
    void main() { gl_Position = place * shift; }""",
    GL.GL_FRAGMENT_SHADER: """#version 330
    uniform sampler2D map; out vec4 color; void main() { color = texture(map, vec2(0)); }""",
}
UNIT, START = 3, 256
# As a binding does when it is imported: before the harness has started to watch.
LIBRARY = ctypes.CDLL("libGL.so.1")
EARLY = {name: getattr(LIBRARY, name) for name in ("glTexImage2D", "glDeleteTextures", "glDrawElements")}


def call(name, *arguments):
    if BINDING == "address":
        look_up = ctypes.CDLL("libEGL.so.1").eglGetProcAddress
        look_up.restype, look_up.argtypes = c_void_p, [c_char_p]
        CFUNCTYPE(None)(look_up(name.encode()))(*arguments)
    else:
        (EARLY.get(name) or getattr(LIBRARY, name))(*arguments)


def open_context(shared=EGL.EGL_NO_CONTEXT):
    display, config = EGL.eglGetPlatformDisplay(0x31DD, None, None), EGL.EGLConfig()
    EGL.eglInitialize(display, None, None)
    EGL.eglBindAPI(EGL.EGL_OPENGL_API)
    wanted = [EGL.EGL_SURFACE_TYPE, EGL.EGL_PBUFFER_BIT, EGL.EGL_RENDERABLE_TYPE, EGL.EGL_OPENGL_BIT]
    EGL.eglChooseConfig(display, [*wanted, EGL.EGL_NONE], byref(config), 1, byref(c_int()))
    context = EGL.eglCreateContext(display, config, shared, None)
    surface = EGL.eglCreatePbufferSurface(
        display, config, [EGL.EGL_WIDTH, 1, EGL.EGL_HEIGHT, 1, EGL.EGL_NONE]
    )
    EGL.eglMakeCurrent(display, surface, surface, context)
    return display, context


class Resource:
    def __init__(self, description):
        self.description, self.is_texture = description, description.type == "texture"
        self.name = int((GL.glGenTextures if self.is_texture else GL.glGenBuffers)(1))
        self.upload()

    def upload(self):
        it = self.description
        if self.is_texture:
            GL.glBindTexture(GL.GL_TEXTURE_2D, self.name)
            GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MIN_FILTER, GL.GL_NEAREST)
            numbers = GL.GL_RGBA8, it.width, it.height, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE
            call("glTexImage2D", GL.GL_TEXTURE_2D, 0, *numbers, c_void_p(it.data[0].ctypes.data))
        else:
            data = bytes(START) + it.data.tobytes()
            GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self.name)
            call("glBufferData", GL.GL_ARRAY_BUFFER, c_ssize_t(len(data)), data, GL.GL_STATIC_DRAW)

    def delete(self):
        call("glDeleteTextures" if self.is_texture else "glDeleteBuffers", 1, byref(c_uint(self.name)))


class Engine:
    def __init__(self):
        self.display, self.context = open_context()
        if FAULT == "shares with a context that it keeps":
            self.display, self.context = open_context(self.context)
        program = shaders.compileProgram(*map(shaders.compileShader, SHADERS.values(), SHADERS))
        GL.glUseProgram(program)
        GL.glUniform1i(GL.glGetUniformLocation(program, "map"), UNIT)
        GL.glEnableVertexAttribArray(0)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, zeros := GL.glGenBuffers(1))
        GL.glBufferData(GL.GL_ARRAY_BUFFER, bytes(2 * START), GL.GL_STATIC_DRAW)
        self.zeros = dict.fromkeys(("vertex", "index", "uniform"), zeros)
        if FAULT == "leaves no context current":
            self.close()

    def create(self, description):
        return Resource(description)

    def announce(self, resource, change):
        if FAULT != "uploads too late":
            resource.upload()

    def draw(self, resource, through):
        buffers = dict(self.zeros)
        if FAULT == "deletes before binding":
            resource.delete()
        if resource.is_texture:
            GL.glActiveTexture(GL.GL_TEXTURE0 + UNIT)
            GL.glBindTexture(GL.GL_TEXTURE_2D, resource.name)
            GL.glActiveTexture(GL.GL_TEXTURE0)
        else:
            buffers[resource.description.role] = resource.name
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, buffers["vertex"])
        call("glVertexAttribPointer", 0, 1, GL.GL_UNSIGNED_BYTE, 0, 0, c_void_p(START))
        GL.glBindBuffer(GL.GL_ELEMENT_ARRAY_BUFFER, buffers["index"])
        GL.glBindBufferRange(GL.GL_UNIFORM_BUFFER, 0, buffers["uniform"], START, 16)
        if FAULT == "deletes after binding":
            resource.delete()
        elif FAULT == "leaves an error":
            call("glEnable", 0xDEAD)
        call("glDrawElements", GL.GL_TRIANGLES, 1, GL.GL_UNSIGNED_BYTE, c_void_p(START))
        if FAULT == "uploads too late":
            resource.upload()
        elif FAULT == "deletes after drawing":
            resource.delete()

    def dispose(self, resource):
        if FAULT != "deletes nothing":
            resource.delete()

    def close(self):
        EGL.eglMakeCurrent(self.display, EGL.EGL_NO_SURFACE, EGL.EGL_NO_SURFACE, EGL.EGL_NO_CONTEXT)
        if FAULT != "keeps its context":
            EGL.eglDestroyContext(self.display, self.context)


class OwnTarget:
    kinds = ("vertex-buffers", "index-buffers", "uniform-buffers", "loss")
    opengl_engine = Engine


class ModernglEngine:
    """It draws through moderngl, and returns nothing."""

    def __init__(self, ctx):
        self.ctx = ctx
        self.screen = ctx.simple_framebuffer((1, 1))
        self.array = ctx.vertex_array(ctx.program(*SHADERS.values()), [])

    def create(self, description):
        return self.ctx.texture((description.width, description.height), 4, description.data[0])

    def update(self, texture, change):
        if FAULT != "uploads nothing":
            texture.write(change.data, (change.x, change.y, change.width, change.height))

    def draw(self, texture, through):
        GL.glActiveTexture(GL.GL_TEXTURE0)
        GL.glBindTexture(GL.GL_TEXTURE_2D, texture.glo)
        if FAULT == "deletes after binding":
            texture.release()
        self.screen.use()
        self.array.render(vertices=3)

    def dispose(self, texture):
        texture.release()

    def close(self):
        self.screen.color_attachments[0].release()
        self.screen.depth_attachment.release()


class ModernglTarget:
    moderngl_engine = ModernglEngine
