"""Creates, changes and disposes of an engine's resources, as an application would."""

import weakref
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, get_args

import numpy as np

from conformance.harness.python.profiles.engine.arrays import blank_levels, new_array, paint
from conformance.harness.python.profiles.engine.kit import KitResource, uses_the_kit
from conformance.kit import (
    Array,
    BufferChange,
    CopyRegion,
    EngineBuffer,
    EngineMesh,
    EngineTarget,
    EngineTexture,
    Frame,
    Layer,
    MeshChange,
    Sampling,
    Sprite,
    TextureChange,
)
from refmodel.core.rows import bytes_of
from refmodel.core.steps import Step
from refmodel.resources import requests
from refmodel.resources.requests import BufferRequest, Definition, MeshRequest, TargetRequest, TextureRequest
from refmodel.resources.steps import DisposeResource, MeshAttribute

Description = EngineTexture | EngineBuffer | EngineTarget | EngineMesh
MESH_ATTRIBUTES = get_args(MeshAttribute)


@dataclass
class _Resource:
    step: Definition
    keeper: Any
    """What is told of it: the engine itself, or the kit on its behalf."""
    arrays: Sequence[Array] = ()
    is_changed_in_place: bool = False
    handle: Any = None
    """Whatever the engine said stands for it."""
    parts: list[weakref.ref[object]] = field(default_factory=list)
    """All that has ever stood for it, and the memory of all the data that it was given."""
    sharers: list[weakref.ref[EngineTexture]] = field(default_factory=list)
    """The descriptions that name it as `shared_with`."""

    def has(self, method: str) -> bool:
        return hasattr(self.keeper.part if isinstance(self.keeper, KitResource) else self.keeper, method)

    def update(self, change: TextureChange | BufferChange) -> None:
        tracking = [self.track] if isinstance(self.keeper, KitResource) else []
        self.adopt(self.keeper.update(self.handle, change, *tracking))

    def adopt(self, handle: object) -> None:
        if handle is not None:
            self.handle = handle
            with suppress(TypeError):
                self.parts.append(weakref.ref(handle))

    def track(self, array: Array) -> Array:
        self.parts.append(weakref.ref(array.base))
        return array


class Resources:
    def __init__(self, engine: Any) -> None:
        self.engine = engine
        self._live: dict[str, _Resource] = {}
        self._disposed: list[tuple[str, weakref.ref[object]]] = []

    def __contains__(self, name: str) -> bool:
        return name in self._live

    def draw(self, name: str, through: str | None) -> object:
        resource, target = self._live[name], None if through is None else self._live[through]
        if target and isinstance(target.keeper, KitResource):
            target.keeper.fill(target.handle, resource.handle)
            return target.keeper.draw(target.handle)
        return resource.keeper.draw(resource.handle, target.handle if target else None)

    def show(self, step: requests.ShowRequest) -> object:
        layers = [
            Layer(
                self._live[each.name].handle, each.width, each.height, list(map(self._sprite, each.sprites))
            )
            for each in step.layers
        ]
        return self.engine.show(Frame(step.width, step.height, list(map(self._sprite, step.sprites)), layers))

    def read(self, name: str) -> tuple[object, bool]:
        """What the engine gives, and whether that is of a buffer."""
        resource = self._live[name]
        return resource.keeper.read(resource.handle), isinstance(resource.step, BufferRequest)

    def dispose_of_all(self) -> None:
        for name in list(self._live):
            self._dispose(name)

    def live_parts(self) -> list[tuple[str, weakref.ref[object]]]:
        return [(name, part) for name, resource in self._live.items() for part in resource.parts]

    def size_of(self, name: str) -> tuple[int, int]:
        texture = _texture_step(self._live[name])
        return texture.width, texture.height

    def perform(self, step: Step) -> None:
        match step:
            case requests.UpdateRequest():
                self._update(self._live[step.name], step)
            case requests.WriteRequest():
                self._write(self._live[step.name], step)
            case requests.SamplingRequest():
                self._set_sampling(self._live[step.name], step.sampling)
            case requests.CopyRequest():
                region = CopyRegion(step.source_x, step.source_y, step.x, step.y, step.width, step.height)
                destination = self._live[step.name]
                destination.keeper.copy(destination.handle, self._live[step.copy_of].handle, region)
            case DisposeResource():
                self._dispose(step.name)
            case requests.AttributeRequest():
                self._update_mesh(self._live[step.name], step)
            case TextureRequest() | BufferRequest() | TargetRequest() | MeshRequest():
                self._define(step)

    def retained(self) -> list[str]:
        """The names of the disposed resources that have a part which is alive, and is no live one's."""
        in_use = {id(part()) for resource in self._live.values() for part in resource.parts}
        self._disposed = [(name, part) for name, part in self._disposed if part() is not None]
        return sorted({name for name, part in self._disposed if id(part()) not in in_use})

    def _define(self, step: Definition, levels: Sequence[Array] = ()) -> None:
        engine, name = self.engine, step.name
        if step.redefines and not self._live[name].has("redefine"):
            self._dispose(name)
        is_new = not (step.redefines and name in self._live)
        keeper = KitResource(engine, step) if uses_the_kit(engine) else engine
        resource = _Resource(step, keeper) if is_new else self._live[name]
        if isinstance(keeper := resource.keeper, KitResource):
            keeper.step = step
        description, arrays = self._describe(step, levels)
        resource.step, resource.arrays = step, [resource.track(array) for array in arrays]
        prefers_in_place = isinstance(step, TextureRequest | BufferRequest) and step.in_place and bool(arrays)
        resource.is_changed_in_place = not resource.has("update") or (
            prefers_in_place and resource.has("announce")
        )
        self._live[name] = resource
        resource.adopt(
            keeper.create(description) if is_new else keeper.redefine(resource.handle, description)
        )

    def _describe(self, step: Definition, levels: Sequence[Array]) -> tuple[Description, Sequence[Array]]:
        if isinstance(step, TargetRequest):
            return EngineTarget(step.width, step.height, step.format, step.depth, step.samples), ()
        if isinstance(step, MeshRequest):
            given = zip(
                (step.positions, step.colors, step.indices, step.offsets),
                ("Float32Array", step.color_array, step.index_array, "Float32Array"),
                strict=True,
            )
            arrays = [new_array(data, array_class, "array") for data, array_class in given if data]
            return EngineMesh(arrays[0], arrays[1], arrays[2], arrays[3] if step.offsets else None), arrays
        if isinstance(step, BufferRequest):
            data = new_array(bytes_of(step.data), step.array, step.source)
            return EngineBuffer(step.role, data), [data]
        owner = None if step.source_of is None else self._live[step.source_of]
        if owner:
            levels = owner.arrays
        elif not levels:
            levels = [new_array(bytes_of(each), step.array, step.source) for each in step.data]
        texture = EngineTexture(
            dimension=step.dimension,
            format=step.format,
            width=step.width,
            height=step.height,
            layers=step.layers,
            mipmaps=step.mipmaps,
            data=list(levels),
            flip_y=step.flip_y,
            premultiply=step.premultiply,
            sampling=Sampling(**vars(step.sampling)),
            shared_with=owner.handle if owner else None,
        )
        if owner:
            owner.sharers.append(weakref.ref(texture))
        return texture, levels

    def _update(self, resource: _Resource, step: requests.UpdateRequest) -> None:
        texture, level = _texture_step(resource), step.level
        origin, size = (step.x, step.y, step.z), (step.width, step.height, step.layers)
        change = TextureChange(level, *origin, *size)
        if not step.announced:
            if resource.arrays:
                paint(resource.arrays[level], texture, change, bytes_of(step.data))
        elif not resource.is_changed_in_place:
            data = resource.track(new_array(bytes_of(step.data), texture.array, texture.source))
            resource.update(replace(change, data=data))
        elif resource.arrays:
            paint(resource.arrays[level], texture, change, bytes_of(step.data))
            resource.adopt(resource.keeper.announce(resource.handle, change))
        else:
            levels = blank_levels(texture)
            paint(levels[level], texture, change, bytes_of(step.data))
            self._define(replace(texture, redefines=True, source_of=None), levels)

    def _write(self, resource: _Resource, step: requests.WriteRequest) -> None:
        buffer, (array,), offset, length = resource.step, resource.arrays, step.offset, step.length
        assert isinstance(buffer, BufferRequest)
        data = new_array(bytes_of(step.data), buffer.array, buffer.source)
        change = BufferChange(offset, length, offset * array.itemsize, data.nbytes, step.unit)
        if resource.is_changed_in_place:
            array[offset : offset + length] = data
            resource.adopt(resource.keeper.announce(resource.handle, change))
        else:
            resource.update(replace(change, data=resource.track(data)))

    def _update_mesh(self, resource: _Resource, step: requests.AttributeRequest) -> None:
        array = resource.arrays[MESH_ATTRIBUTES.index(step.attribute)]
        change, keeper = MeshChange(step.attribute, step.offset, step.length, array), resource.keeper
        change.data[:] = np.frombuffer(step.data, array.dtype)
        update = keeper.update_mesh if isinstance(keeper, KitResource) else keeper.update
        resource.adopt(update(resource.handle, change))

    def _sprite(self, step: requests.SpriteRequest) -> Sprite:
        styles = getattr(self.engine, "styles", None) or [None]
        native = {"layer" if step.type == "target" else step.type: self._live[step.name].handle}
        style = styles[step.style % len(styles)]
        return Sprite(step.x, step.y, step.width, step.height, step.tiles, step.translucent, style, **native)

    def _set_sampling(self, resource: _Resource, sampling: requests.FullSampling) -> None:
        resource.step = replace(_texture_step(resource), sampling=sampling)
        resource.adopt(resource.keeper.set_sampling(resource.handle, Sampling(**vars(sampling))))

    def _dispose(self, name: str) -> None:
        resource = self._live.pop(name)
        self._disposed += [(name, part) for part in resource.parts]
        # An engine may keep a description, and is not to blame for what the harness has put there.
        for sharer in resource.sharers:
            if description := sharer():
                object.__setattr__(description, "shared_with", None)
        resource.keeper.dispose(resource.handle)


def _texture_step(resource: _Resource) -> TextureRequest:
    assert isinstance(resource.step, TextureRequest)
    return resource.step
