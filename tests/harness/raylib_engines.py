"""raylib's adapter with one fault each. None of raylib's calls of GL is heard."""

import raylib as rl

from backends.adapters.raylib.engine import RaylibEngine


class Right:
    def opengl_engine(self):
        engine = RaylibEngine()
        self.spoil(engine)
        return engine

    def spoil(self, engine):
        pass


class NeverUnloads(Right):
    def spoil(self, engine):
        engine.texture.dispose = lambda native, texture: None


class NeverUpdates(Right):
    def spoil(self, engine):
        engine.texture.announce = lambda native, change, texture: None


class KeepsItsWindow(Right):
    def spoil(self, engine):
        engine.close = lambda: None


class HidesItsContext(Right):
    def spoil(self, engine):
        engine.close = lambda: rl.glfwMakeContextCurrent(rl.ffi.NULL)
