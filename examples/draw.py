"""The least adapter with `draw`, which earns `content` and `lifetime`. moderngl stands in for an engine."""

from collections.abc import Sequence
from typing import Any

import moderngl
from OpenGL import GL

from conformance.kit import Adapter, EngineTexture, TextureChange

VERTEX_SHADER = "#version 330\nvoid main() { gl_Position = vec4(0, 0, 0, 1); }"
FRAGMENT_SHADER = (
    "#version 330\nuniform sampler2D map; out vec4 color; void main() { color = texture(map, vec2(0)); }"
)
FILTERS = {"nearest": moderngl.NEAREST, "linear": moderngl.LINEAR}
WRAPS = {
    "clamp-to-edge": GL.GL_CLAMP_TO_EDGE,
    "repeat": GL.GL_REPEAT,
    "mirrored-repeat": GL.GL_MIRRORED_REPEAT,
}


class Textures:
    def __init__(self, ctx: Any) -> None:
        self.ctx, self.live = ctx, set[Any]()
        self.program = ctx.program(VERTEX_SHADER, FRAGMENT_SHADER)
        self.triangle = ctx.vertex_array(self.program, [])
        self.color = ctx.renderbuffer((1, 1))
        self.framebuffer = ctx.framebuffer(self.color)

    def create(self, texture: EngineTexture) -> Any:
        native = self.ctx.texture((texture.width, texture.height), 4, texture.data[0])
        native.filter = FILTERS[texture.sampling.min], FILTERS[texture.sampling.mag]
        native.use()
        for axis in (GL.GL_TEXTURE_WRAP_S, GL.GL_TEXTURE_WRAP_T):
            GL.glTexParameteri(GL.GL_TEXTURE_2D, axis, WRAPS[texture.sampling.wrap[0]])
        self.live.add(native)
        return native

    def update(self, native: Any, change: TextureChange, texture: EngineTexture) -> None:
        """If your engine takes only whole textures, give it `change.whole`."""
        native.write(change.data, (change.x, change.y, change.width, change.height))

    def draw(self, native: Any, texture: EngineTexture) -> None:
        """Draw one frame, in any way that binds this texture and no other. gpuconform reads it back."""
        self.framebuffer.use()
        native.use()
        self.triangle.render(vertices=3)

    def dispose(self, native: Any, texture: EngineTexture) -> None:
        self.live.remove(native)
        native.release()


class Engine:
    def __init__(self, ctx: Any) -> None:
        self.texture = Textures(ctx)

    def close(self) -> None:
        own = self.texture
        for each in (*own.live, own.triangle, own.program, own.framebuffer, own.color):
            each.release()


class Target:
    name = "my-engine"
    # Once this passes, add what else your engine has, such as "cube", "r32float" or "vertex-buffers".
    kinds: Sequence[str] = ()

    def moderngl_engine(self, ctx: Any) -> Adapter:
        return Engine(ctx)
