"""Creates, changes and disposes of an engine's resources, as an application would."""

import weakref
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from conformance.adapter import (
    Array,
    BufferChange,
    EngineBuffer,
    EngineTarget,
    EngineTexture,
    Sampling,
    TextureChange,
)
from conformance.harness.python.engine.arrays import blank_levels, new_array, paint
from conformance.harness.python.engine.steps import (
    Definition,
    ResourceStep,
    SamplingFields,
    TextureStep,
    UpdateStep,
    WriteStep,
)

Description = EngineTexture | EngineBuffer | EngineTarget


@dataclass
class _Resource:
    step: Definition
    arrays: Sequence[Array] = ()
    is_changed_in_place: bool = False
    handle: Any = None
    """Whatever the engine said stands for it."""
    parts: list[weakref.ref[object]] = field(default_factory=list)
    """All that has ever stood for it, and the memory of all the data that it was given."""
    sharers: list[weakref.ref[EngineTexture]] = field(default_factory=list)
    """The descriptions that name it as `shared_with`."""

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

    def handle(self, name: str) -> Any:
        return self._live[name].handle

    def perform(self, step: ResourceStep) -> None:
        if step["op"] == "update":
            self._update(self._live[step["name"]], step)
        elif step["op"] == "write":
            self._write(self._live[step["name"]], step)
        elif step["op"] == "sampling":
            self._set_sampling(self._live[step["name"]], step["sampling"])
        elif step["op"] == "dispose":
            self._dispose(step["name"])
        else:
            self._define(step)

    def retained(self) -> list[str]:
        """The names of the disposed resources that have a part which is alive, and is no live one's."""
        in_use = {id(part()) for resource in self._live.values() for part in resource.parts}
        return sorted({name for name, part in self._disposed if id(part()) not in {*in_use, id(None)}})

    def _define(self, step: Definition, levels: Sequence[Array] = ()) -> None:
        engine, name = self.engine, step["name"]
        if step["redefines"] and not hasattr(engine, "redefine"):
            self._dispose(name)
        is_new = not (step["redefines"] and name in self._live)
        resource = _Resource(step) if is_new else self._live[name]
        description, arrays = self._describe(step, levels)
        resource.step, resource.arrays = step, [resource.track(array) for array in arrays]
        prefers_in_place = step["op"] != "target" and step["inPlace"] and bool(arrays)
        resource.is_changed_in_place = not hasattr(engine, "update") or (
            prefers_in_place and hasattr(engine, "announce")
        )
        self._live[name] = resource
        resource.adopt(
            engine.create(description) if is_new else engine.redefine(resource.handle, description)
        )

    def _describe(self, step: Definition, levels: Sequence[Array]) -> tuple[Description, Sequence[Array]]:
        if step["op"] == "target":
            return EngineTarget(step["width"], step["height"]), ()
        if step["op"] == "buffer":
            data = new_array(bytes.fromhex(step["data"]), step["array"], step["source"])
            return EngineBuffer(step["role"], data), [data]
        owner = None if step["sourceOf"] is None else self._live[step["sourceOf"]]
        if owner:
            levels = owner.arrays
        elif not levels:
            levels = [new_array(bytes.fromhex(each), step["array"], step["source"]) for each in step["data"]]
        texture = EngineTexture(
            dimension=step["dimension"],
            format=step["format"],
            width=step["width"],
            height=step["height"],
            layers=step["layers"],
            mipmaps=step["mipmaps"],
            data=list(levels),
            flip_y=step["flipY"],
            premultiply=step["premultiply"],
            sampling=_sampling(step["sampling"]),
            shared_with=owner.handle if owner else None,
        )
        if owner:
            owner.sharers.append(weakref.ref(texture))
        return texture, levels

    def _update(self, resource: _Resource, step: UpdateStep) -> None:
        texture, level = _texture_step(resource), step["level"]
        origin, size = (step["x"], step["y"], step["z"]), (step["width"], step["height"], step["layers"])
        change = TextureChange(level, *origin, *size)
        if not step["announced"]:
            if resource.arrays:
                paint(resource.arrays[level], texture, step)
        elif not resource.is_changed_in_place:
            data = resource.track(new_array(bytes.fromhex(step["data"]), texture["array"], texture["source"]))
            resource.adopt(self.engine.update(resource.handle, replace(change, data=data)))
        elif resource.arrays:
            paint(resource.arrays[level], texture, step)
            resource.adopt(self.engine.announce(resource.handle, change))
        else:
            levels = blank_levels(texture)
            paint(levels[level], texture, step)
            self._define({**texture, "redefines": True, "sourceOf": None}, levels)

    def _write(self, resource: _Resource, step: WriteStep) -> None:
        buffer, (array,), offset, length = resource.step, resource.arrays, step["offset"], step["length"]
        assert buffer["op"] == "buffer"
        data = new_array(bytes.fromhex(step["data"]), buffer["array"], buffer["source"])
        change = BufferChange(offset, length, offset * array.itemsize, data.nbytes, step["unit"])
        if resource.is_changed_in_place:
            array[offset : offset + length] = data
            resource.adopt(self.engine.announce(resource.handle, change))
        else:
            resource.adopt(self.engine.update(resource.handle, replace(change, data=resource.track(data))))

    def _set_sampling(self, resource: _Resource, sampling: SamplingFields) -> None:
        texture: TextureStep = {**_texture_step(resource), "sampling": sampling}
        resource.step = texture
        resource.adopt(self.engine.set_sampling(resource.handle, _sampling(sampling)))

    def _dispose(self, name: str) -> None:
        resource = self._live.pop(name)
        self._disposed += [(name, part) for part in resource.parts]
        # An engine may keep a description, and is not to blame for what the harness has put there.
        for sharer in resource.sharers:
            if description := sharer():
                object.__setattr__(description, "shared_with", None)
        self.engine.dispose(resource.handle)


def _texture_step(resource: _Resource) -> TextureStep:
    assert resource.step["op"] == "texture"
    return resource.step


def _sampling(fields: SamplingFields) -> Sampling:
    u, v, w = fields["wrap"]
    return Sampling(fields["filter"], fields["minFilter"], (u, v, w))
