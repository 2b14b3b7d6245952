"""The GL context that an engine opens for itself."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from conformance.harness.python.engine.gl_current import CurrentContext
from conformance.messages.errors import CannotJudge
from conformance.observe.python import gl_library, gl_queries

from OpenGL import GL  # isort: skip


class Driver(NamedTuple):
    name: str
    extensions: set[str]
    longest_side: int


class OwnContext(CurrentContext):
    handle = None

    def open(self) -> None:
        self._forget_errors()
        self._start_counting()

    def discard(self) -> None:
        """The context is the engine's."""

    def lose(self) -> None:
        raise NotImplementedError("the context is the engine's")

    def finish(self) -> None:
        """GL reads back at once."""


def driver_of(make_engine: Callable[[], Any]) -> Driver:
    """Only an engine can open a context to ask."""
    engine = make_engine()
    if not gl_library.current_context():
        raise CannotJudge("`opengl_engine` must leave the engine's GL context current")
    renderer, version = (GL.glGetString(name).decode() for name in (GL.GL_RENDERER, GL.GL_VERSION))
    count = gl_queries.integer(GL.GL_NUM_EXTENSIONS)
    extensions = {GL.glGetStringi(GL.GL_EXTENSIONS, index).decode() for index in range(count)}
    longest_side = gl_queries.integer(GL.GL_MAX_TEXTURE_SIZE)
    # The programs say what is wrong with `close`.
    with suppress(Exception):
        engine.close()
    return Driver(f"{renderer}, OpenGL {version}", extensions, longest_side)
