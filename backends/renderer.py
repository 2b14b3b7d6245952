"""What an application holds: one texture cache and one frame cache on a context or device."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from backends.cache import CachedStorage, Layout, TextureCache
from backends.frame import FrameCache, Painter
from backends.scene import Scene
from backends.texture import Texture
from conformance.adapter import Residency, Use

Built = TypeVar("Built")


def built_once(gpu: Any, build: Callable[..., Built], *args: object) -> Built:
    """Memoizes `build(gpu, *args)` on the context or device itself, so that it lives just as long."""
    built: dict[object, Built] = vars(gpu).setdefault("_gpuconform_built", {})
    if (build, args) not in built:
        built[build, args] = build(gpu, *args)
    return built[build, args]


class Renderer(ABC):
    _storage: Callable[[Any, Layout], CachedStorage]
    _painter: Callable[[Any], Painter]

    def __init__(self, gpu: Any) -> None:
        self._start_on(gpu)

    def use(self, texture: Texture) -> Use:
        """Brings `texture` up to date, and returns what a draw binds or why it must be skipped."""
        return self._textures.use(texture)

    def prepare_texture(self, texture: Texture) -> Residency:
        """Makes `texture` resident ahead of its first draw, and waits for the GPU."""
        residency = self._textures.prepare(texture)
        self._wait_for_gpu()
        return residency

    def render(self, scene: Scene, passes: Sequence[int]) -> list[Any]:
        """Draws one frame, and returns the GPU texture that holds each pass's picture."""
        self._textures.evict_disposed()
        return self._frames.render(scene, passes)

    def restore(self, gpu: Any) -> None:
        """Moves to the replacement of a lost context or device, whose objects are left untouched."""
        self._start_on(gpu)

    def dispose(self) -> None:
        self._textures.release()
        self._frames.release()

    def _start_on(self, gpu: Any) -> None:
        self._gpu = gpu
        self._textures = TextureCache(partial(self._storage, gpu))
        self._frames = FrameCache(self._painter(gpu))

    @abstractmethod
    def _wait_for_gpu(self) -> None: ...
