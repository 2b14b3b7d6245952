"""The framebuffer that has a frame."""

from typing import Any

import moderngl


class Screen:
    def __init__(self, ctx: moderngl.Context, dtype: str = "f1") -> None:
        self._ctx, self._dtype = ctx, dtype
        self.framebuffer: Any = None

    def begin(self, size: tuple[int, int]) -> None:
        if not self.framebuffer or self.framebuffer.size != size:
            self._resize(size)
        self.framebuffer.use()
        self._clear()

    def finish(self) -> Any:
        """Returns the texture that has the frame."""
        return self.framebuffer.color_attachments[0]

    def release(self) -> None:
        _release(self.framebuffer)

    def _resize(self, size: tuple[int, int]) -> None:
        old, texture = self.framebuffer, self._ctx.texture(size, 4, dtype=self._dtype)
        self.framebuffer = self._ctx.framebuffer([texture])
        # moderngl would bind the old one again, when it is gone.
        self.framebuffer.use()
        _release(old)

    def _clear(self) -> None:
        self.framebuffer.clear(alpha=1)


def _release(framebuffer: Any) -> None:
    if framebuffer:
        framebuffer.color_attachments[0].release()
        framebuffer.release()
