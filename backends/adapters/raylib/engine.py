"""One window, and the parts that draw in it."""

import raylib as rl

from backends.adapters.raylib.meshes import Meshes
from backends.adapters.raylib.stage import Stage
from backends.adapters.raylib.textures import Targets, Textures
from conformance.kit import Frame


class RaylibEngine:
    styles = ("batch", "material")

    def __init__(self) -> None:
        rl.SetTraceLogLevel(rl.LOG_WARNING)
        rl.SetConfigFlags(rl.FLAG_WINDOW_HIDDEN)
        rl.InitWindow(8, 8, b"gpuconform")
        self.texture, self.target, self.mesh = Textures(), Targets(), Meshes()
        self._stage: Stage | None = None

    def show(self, frame: Frame) -> int:
        self._stage = self._stage or Stage()
        return self._stage.show(frame)

    def close(self) -> None:
        if self._stage:
            self._stage.unload()
        rl.CloseWindow()
