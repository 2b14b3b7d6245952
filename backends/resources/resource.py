"""What textures, buffers and render targets have in common, and the render target, which has no more."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from backends.resources.layouts import TargetLayout
from conformance.adapter import Array, Bound, EngineTarget


class Storage(Protocol):
    """One GPU allocation."""

    def binding(self) -> Bound: ...
    def release(self) -> None: ...


class Resource(ABC):
    """It keeps a copy of what was announced, from which any storage can be filled again."""

    layout: Hashable

    def __init__(self, description: Any) -> None:
        self.is_disposed = False
        self.define(description)

    @abstractmethod
    def define(self, description: Any) -> None:
        """Takes a new description. One that is refused changes nothing."""

    @abstractmethod
    def mark_stale(self) -> None:
        """The next `flush` must upload everything."""

    @abstractmethod
    def flush(self, storage: Any) -> None:
        """Uploads what `storage` lacks."""


class TargetResource(Resource):
    layout: TargetLayout

    def define(self, description: EngineTarget) -> None:
        if min(description.width, description.height) < 1:
            raise ValueError(f"a render target of {description.width}×{description.height} has no texels")
        self.layout = TargetLayout(
            description.width, description.height, description.format, description.depth, description.samples
        )

    def mark_stale(self) -> None:
        """Only a draw fills a render target."""

    def flush(self, storage: Storage) -> None:
        """Only a draw fills a render target."""


def bytes_of(data: Array) -> NDArray[np.uint8]:
    return np.ascontiguousarray(data).reshape(-1).view(np.uint8)
