"""One window, and the parts that draw in it."""

from pyglet.window import Window

from backends.adapters.pyglet.meshes import Meshes
from backends.adapters.pyglet.stage import Stage
from backends.adapters.pyglet.textures import Canvas, Targets, Textures
from conformance.kit import Frame


class PygletEngine:
    styles = ("texture", "atlas")

    def __init__(self) -> None:
        self._window = Window(1, 1)
        self._stage = Stage(self._window)
        self.texture, self.target = Textures(self._stage.forget_texture), Targets(self._stage.forget_texture)
        self.mesh = Meshes(self._stage.forget_mesh)
        # A headless window cannot change its size.
        self._screen = Canvas(1, 1)

    def show(self, frame: Frame) -> int:
        if (self._screen.texture.width, self._screen.texture.height) != (frame.width, frame.height):
            self._screen.delete()
            self._screen = Canvas(frame.width, frame.height)
        for layer in frame.layers:
            self._stage.paint(layer.target, layer.sprites, is_top_first=True)
        self._stage.paint(self._screen, frame.sprites, is_top_first=False)
        return int(self._screen.texture.id)

    def close(self) -> None:
        self._window.close()
