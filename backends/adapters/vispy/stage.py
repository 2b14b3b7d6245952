"""Draws a frame's sprites as visuals, on the canvas and in frame buffers."""

from collections.abc import Sequence
from typing import Any

from vispy import app, gloo
from vispy.visuals import Visual
from vispy.visuals.transforms import STTransform

from backends.adapters.vispy.visuals import Images, Quad
from conformance.kit import Frame, Sprite

STYLES = ("mesh", "image", "shaded mesh")


class Stage:
    def __init__(self, canvas: app.Canvas, images: Images) -> None:
        self._canvas, self._images = canvas, images
        self._quads: dict[bool, Quad] = {}

    def show(self, frame: Frame) -> None:
        if self._canvas.size != (frame.width, frame.height):
            self._canvas.size = frame.width, frame.height
            self._canvas.set_current()
        for layer in frame.layers:
            size = layer.width, layer.height
            # The layer stands for the canvas's top left corner. GL counts rows from the bottom.
            region = 0, frame.height - layer.height, *size
            with layer.target:
                self._draw(layer.sprites, viewport=(0, 0, *size), fbo_size=size, fbo_rect=region)
        self._draw(frame.sprites, viewport=(0, 0, frame.width, frame.height))
        self._canvas.context.flush_commands()

    def _draw(self, sprites: Sequence[Sprite], **view: Any) -> None:
        gloo.set_viewport(*view["viewport"])
        gloo.clear("black")
        configured = set()
        for sprite in sprites:
            visual = self._placed_visual(sprite)
            if visual not in configured:
                visual.transforms.configure(canvas=self._canvas, **view)
                configured.add(visual)
            visual.set_gl_state("translucent" if sprite.translucent else "opaque", depth_test=False)
            visual.draw()

    def _placed_visual(self, sprite: Sprite) -> Visual:
        x, y, width, height = sprite.x, sprite.y, sprite.width, sprite.height
        if sprite.mesh:
            return _placed(sprite.mesh, x, y, 1, 1)
        if sprite.style == "image" and self._can_be_an_image(sprite):
            image = self._images.visual_of(sprite.texture)
            return _placed(image, x, y, width / image.size[0], height / image.size[1])
        is_lit = sprite.style == "shaded mesh"
        if is_lit not in self._quads:
            self._quads[is_lit] = Quad(is_lit=is_lit)
        quad = self._quads[is_lit]
        if sprite.layer:
            return _placed(quad.cover_with(sprite.layer.color_buffer, 1), x, y + height, width, -height)
        return _placed(quad.cover_with(sprite.texture, sprite.tiles), x, y, width, height)

    def _can_be_an_image(self, sprite: Sprite) -> bool:
        """An ImageVisual has one filter, and clamps."""
        if sprite.texture not in self._images or sprite.tiles > 1:
            return False
        has_one_filter = sprite.texture.interpolation in ("nearest", "linear")
        return has_one_filter and sprite.texture.wrapping == "clamp_to_edge"


def _placed(visual: Visual, x: float, y: float, across: float, down: float) -> Visual:
    if not isinstance(visual.transform, STTransform):
        visual.transform = STTransform()
    visual.transform.scale, visual.transform.translate = (across, down), (x, y)
    return visual
