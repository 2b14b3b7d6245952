"""The contract's Texture supplies defaults and `version`. What is uploaded is the engine's decision."""

from abc import ABC, abstractmethod
from typing import Any

from backends.texture import Texture
from conformance.adapter import Region


class ForwardingTexture(Texture, ABC):
    """Passes every announcement on to `announce`, at once."""

    @property
    def source(self) -> Any:
        return super().source

    @source.setter
    def source(self, source: Any) -> None:
        vars(Texture)["source"].fset(self, source)
        self.announce(None)

    def mark_dirty(self, region: Region | None = None) -> None:
        super().mark_dirty(region)
        self.announce(region)

    @abstractmethod
    def announce(self, region: Region | None) -> None: ...
