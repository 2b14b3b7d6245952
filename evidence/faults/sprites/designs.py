"""Other right ways to build the parts of the engine. Each takes the place of its base."""

from typing import Any

import moderngl
from OpenGL import GL

from backends.renderer import built_once
from conformance.kit import EngineTexture
from evidence.faults.sprites.atlas import Atlas
from evidence.faults.sprites.batcher import Batcher
from evidence.faults.sprites.image import Box, Image
from evidence.faults.sprites.pages import Page, Place
from evidence.faults.sprites.screen import Screen


class NoAtlas(Atlas):
    longest_shared = 0


class ArrayPage(Page):
    """An array texture, with a layer for each image of one size."""

    target = GL.GL_TEXTURE_2D_ARRAY
    most_layers, most_texels = 16, 1 << 16

    def add(self, image: Image) -> bool:
        if not self._spare or image.whole.size != self.texture.size[:2]:
            return False
        self._settle(image, Place(0, 0, 1, 1, self._spare.pop()))
        return True

    def remove(self, image: Image) -> None:
        self._spare.append(self.places.pop(image).layer)

    def upload(self, image: Image, box: Box) -> None:
        area = box.left, box.top, self.places[image].layer, *box.size, 1
        self.texture.write(image.part(box).tobytes(), area)

    def _start(self, first: Image) -> None:
        layers = min(self.most_texels // (first.width * first.height), self.most_layers) or 1
        self._adopt(self._ctx.texture_array((first.width, first.height, layers), 4))
        self._spare = list(reversed(range(layers)))
        self.add(first)


class ArrayAtlas(Atlas):
    def _create_page(self, first: Image) -> Page:
        return ArrayPage(self._ctx, first)

    def _shares(self, image: Image) -> bool:
        return True


class ArrayBatcher(Batcher):
    sampler, coordinates = "sampler2DArray", "uv"


class BottomUpImage(Image):
    def coordinates(self, tiles: int) -> tuple[float, float, float, float]:
        return 0, 1, tiles, 1 - tiles

    def _conversions(self, description: EngineTexture) -> tuple[bool, bool]:
        is_flipped, is_premultiplied = super()._conversions(description)
        return not is_flipped, is_premultiplied


class PremultipliedImage(Image):
    def _conversions(self, description: EngineTexture) -> tuple[bool, bool]:
        return super()._conversions(description)[0], True


class StraightImage(Image):
    """For linear light, in which bytes that were premultiplied would come out too dark."""

    def _conversions(self, description: EngineTexture) -> tuple[bool, bool]:
        return super()._conversions(description)[0], False


def create_srgb_texture(ctx: moderngl.Context, size: tuple[int, int]) -> moderngl.Texture:
    return ctx.texture(size, 4, internal_format=GL.GL_SRGB8_ALPHA8)


_FULL_SCREEN = """#version 330
void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }"""
_ENCODE = """#version 330
uniform sampler2D scene;
out vec4 pixel;
void main() {
    vec3 light = texelFetch(scene, ivec2(gl_FragCoord.xy), 0).rgb;
    pixel = vec4(mix(12.92 * light, 1.055 * pow(light, vec3(1 / 2.4)) - 0.055, step(0.0031308, light)), 1);
}"""


class LinearScreen(Screen):
    """Sprites are drawn in linear light, which a final pass encodes as sRGB."""

    light_type = "f2"

    def __init__(self, ctx: moderngl.Context) -> None:
        super().__init__(ctx, self.light_type)
        self._output = Screen(ctx)

    def finish(self) -> Any:
        self._output.begin(self.framebuffer.size)
        super().finish().use(0)
        self._ctx.enable_only(moderngl.NOTHING)
        built_once(self._ctx, _create_final_pass).render(vertices=3)
        return self._output.finish()

    def release(self) -> None:
        super().release()
        self._output.release()


def _create_final_pass(ctx: moderngl.Context) -> moderngl.VertexArray:
    return ctx.vertex_array(ctx.program(_FULL_SCREEN, _ENCODE), [])
