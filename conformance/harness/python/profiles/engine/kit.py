"""The adapter kit. It keeps one resource's records, so that the adapter holds only calls of the engine."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from conformance.harness.python.profiles.engine.arrays import blank_levels, new_array, paint
from conformance.kit import (
    Array,
    BufferChange,
    CopyRegion,
    EngineBuffer,
    EngineTexture,
    MeshChange,
    Sampling,
    TextureChange,
)
from refmodel.resources.requests import BufferRequest, Definition, TextureRequest


def uses_the_kit(engine: object) -> bool:
    return hasattr(engine, "texture") and not hasattr(engine, "create")


class KitResource:
    def __init__(self, adapter: object, step: Definition) -> None:
        self.part: Any = getattr(adapter, step.op)
        self.step = step
        """The one that defines it now."""
        self._description: Any = None
        self._copies: list[Array] = []
        """The application's own copy of each level, from which a whole upload is made."""

    def create(self, description: object) -> object:
        return self.part.create(self._describe(description))

    def redefine(self, native: object, description: object) -> object:
        return self.part.redefine(native, self._describe(description))

    def draw(self, native: object, _: None = None) -> object:
        return self.part.draw(native, self._description)

    def fill(self, native: object, texture: object) -> None:
        self.part.fill(native, texture, self._description)

    def copy(self, native: object, source: object, region: CopyRegion) -> None:
        self.part.copy(native, source, region, self._description)

    def read(self, native: object) -> object:
        return self.part.read(native, self._description)

    def update_mesh(self, native: object, change: MeshChange) -> object:
        return self.part.update(native, change, self._description)

    def dispose(self, native: object) -> None:
        self.part.dispose(native, self._description)

    def set_sampling(self, native: object, sampling: Sampling) -> object:
        self._description = replace(self._description, sampling=sampling, shared_with=None)
        return self.part.set_sampling(native, sampling, self._description)

    def announce(self, native: object, change: TextureChange | BufferChange) -> object:
        data = self._description.data
        whole = data[change.level] if isinstance(change, TextureChange) else data
        completed = replace(change, whole=whole, is_whole=self._is_whole(change))
        return self.part.announce(native, completed, self._description)

    def update(
        self, native: object, change: TextureChange | BufferChange, track: Callable[[Array], Array]
    ) -> object:
        copy, is_whole = self._copy_with(change), self._is_whole(change)
        assert isinstance(self.step, TextureRequest | BufferRequest)
        whole = change.data if is_whole else track(new_array(copy.tobytes(), self.step.array, "array"))
        return self.part.update(native, replace(change, whole=whole, is_whole=is_whole), self._description)

    def _copy_with(self, change: TextureChange | BufferChange) -> Array:
        assert change.data is not None
        if isinstance(change, BufferChange):
            self._copies[0][change.offset :][: change.length] = change.data
            return self._copies[0]
        assert isinstance(self.step, TextureRequest)
        self._copies = self._copies or blank_levels(self.step)
        paint(self._copies[change.level], self.step, change, change.data.tobytes())
        return self._copies[change.level]

    def _is_whole(self, change: TextureChange | BufferChange) -> bool:
        if isinstance(change, BufferChange):
            return change.length == len(self._description.data)
        return bool((change.width, change.height, change.layers) == self._description.size_of(change.level))

    def _describe(self, description: object) -> object:
        self._description = description
        if isinstance(description, EngineTexture):
            self._copies = [level.copy() for level in description.data]
        elif isinstance(description, EngineBuffer):
            self._copies = [description.data.copy()]
        return description
