"""Carries out a program's texture steps on the model's textures."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

from refmodel.core.observations import PROPERTIES
from refmodel.core.region import BYTES_PER_TEXEL, Box, Region, as_box, is_inside, row_slices
from refmodel.core.steps import (
    MAX_TIMES,
    Area,
    Create,
    Dispose,
    InvalidProgram,
    Mark,
    Paint,
    SetFields,
    Source,
    SourceStep,
    Special,
    Texels,
    TextureStep,
    Value,
    pattern,
    require,
)
from refmodel.textures.source import (
    LAYERED_DIMENSIONS,
    Description,
    InvalidSource,
    TextureSource,
    describe,
    validate,
)
from refmodel.textures.texture import Texture, World

SETTABLE = {each.name: name for name, each in PROPERTIES.items() if name not in ("width", "height")}
SPECIAL_VALUES = {"undefined": None, "NaN": math.nan, "Infinity": math.inf}
MAX_DATA_BYTES = 5 << 20


@dataclass
class Tracked:
    texture: Texture
    announced: Description
    """The source as it was at the last announcement."""

    @property
    def has_unannounced_fields(self) -> bool:
        return describe(self.texture.source) != self.announced


@dataclass
class Applied:
    request: TextureStep
    tracked: Tracked | None
    """None after a refused construction."""
    refusal: InvalidSource | None = None
    region: Region | None = None
    is_bad_region: bool = False


@dataclass
class NamedTextures:
    world: World = field(default_factory=lambda: World(history_depth=None, dimensions=LAYERED_DIMENSIONS))
    by_name: dict[str, Tracked] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Tracked:
        require(name in self.by_name, f"there is no texture {name!r}")
        return self.by_name[name]

    def apply(self, step: TextureStep) -> Applied:
        if isinstance(step, SourceStep):
            return self._take_source(step)
        tracked = self[step.texture]
        if isinstance(step, Mark | Paint):
            return _edit(step, tracked)
        if isinstance(step, SetFields):
            _set_fields(step, _source_of_live(tracked))
        elif isinstance(step, Dispose):
            tracked.texture.dispose()
        return Applied(step, tracked)

    def _take_source(self, step: SourceStep) -> Applied:
        if step.source_of is not None:
            source = _source_of_live(self[step.source_of])
        elif step.source:
            source = texture_source(step.source)
            if source.data is not None:
                step = replace(step, source=replace(step.source, data=bytes(source.data), data_length=None))
        else:
            raise InvalidProgram("it needs a source or sourceOf")
        name, tracked = step.texture, self.by_name.get(step.texture)
        require(
            (tracked is None) == isinstance(step, Create), f"texture {name!r} must be created once, first"
        )
        try:
            if source.layers is None:
                # Such a source is only ever offered to a target that has not opted in to its dimension.
                validate(source)
            if tracked is None:
                tracked = self.by_name[name] = Tracked(Texture(source, self.world), describe(source))
            else:
                tracked.texture.source = source
                tracked.announced = describe(source)
        except InvalidSource as refusal:
            return Applied(step, tracked, refusal)
        return Applied(step, tracked)


def texture_source(given: Source) -> TextureSource:
    source = TextureSource(**{name: _unchecked(getattr(given, name)) for name in PROPERTIES})
    layers = 1
    if given.layers is not None:
        layers = source.layers = _unchecked(given.layers)
        require(source.dimension in LAYERED_DIMENSIONS, "layers are open unless the dimension has them")
        require(layers is not None, "omitting the layers is open")
    if given.data_length is not None:
        source.data = bytearray(_texels(0, given.data_length))
    elif given.data is not None and not isinstance(given.data, Special):
        sides = source.width, source.height, layers
        require(all(type(side) is int for side in sides), "data needs a size in whole numbers")
        source.data = bytearray(_texels(given.data, BYTES_PER_TEXEL * math.prod(sides)))
    return source


def _edit(step: Mark | Paint, tracked: Tracked) -> Applied:
    applied, source = Applied(step, tracked), tracked.texture.source
    size = describe(source)
    box = Box(0, 0, size.width, size.height, 0, size.layers)
    if step.region:
        applied.region = _region(step.region, has_layers=source.layers is not None)
        box = as_box(applied.region)
        require(0 not in (box.width, box.height, box.layers), "an empty region is open")
        applied.is_bad_region = not is_inside(box, size.width, size.height, size.layers)
    require(step.data is not None or isinstance(step, Mark), "it needs data")
    if step.data is not None:
        data = _source_of_live(tracked).data
        require(data is not None and not applied.is_bad_region, "there are no texels to paint there")
        row_size = BYTES_PER_TEXEL * box.width
        texels = _texels(step.data, row_size * box.height * box.layers)
        # Layer after layer, the data is one tall image.
        parts = (replace(box, y=z * size.height + box.y) for z in range(box.z, box.z + box.layers))
        for index, row in enumerate(row for part in parts for row in row_slices(part, size.width)):
            data[row] = texels[index * row_size : (index + 1) * row_size]
        applied.request = replace(step, data=texels)
    if isinstance(step, Mark) and not applied.is_bad_region:
        require(1 <= step.times <= MAX_TIMES, f"times must be 1 to {MAX_TIMES}")
        for _ in range(step.times):
            tracked.texture.mark_dirty(applied.region)
        tracked.announced = describe(source)
    return applied


def _region(area: Area, *, has_layers: bool) -> Region:
    is_fitting = (area.z is not None) == (area.layers is not None) == has_layers
    require(is_fitting, "a region has z and layers if its texture has layers, and only then")
    numbers = [_unchecked(value) for value in vars(area).values() if value is not None]
    return Box(*numbers) if has_layers else Region(*numbers)


def _set_fields(step: SetFields, source: TextureSource) -> None:
    require(step.fields.keys() <= SETTABLE.keys(), f"only {', '.join(SETTABLE)} can be set in place")
    changes = {SETTABLE[name]: _unchecked(value) for name, value in step.fields.items()}
    require(source.layers is None or "dimension" not in changes, "another dimension in place is open")
    try:
        validate(replace(source, **changes), () if source.layers is None else LAYERED_DIMENSIONS)
    except InvalidSource as refusal:
        raise InvalidProgram(f"a source that is made invalid in place is open: {refusal}") from refusal
    vars(source).update(changes)


def _source_of_live(tracked: Tracked) -> TextureSource:
    require(not tracked.texture.disposed, "the source of a disposed texture is open")
    return tracked.texture.source


def _unchecked(value: Value | None) -> Any:
    """It is handed over whatever its type, because it is for the texture to refuse it."""
    return SPECIAL_VALUES[value.tag] if isinstance(value, Special) else value


def _texels(data: Texels, size: int) -> bytes:
    require(0 <= size <= MAX_DATA_BYTES, f"a texture with data is limited to {MAX_DATA_BYTES} bytes")
    if isinstance(data, int):
        return pattern(data, size)
    require(not isinstance(data, bytes), "data is a colour or a number")
    require(min(data) >= 0 and max(data) <= 255, "a colour's channels are 0 to 255")
    return bytes(data) * (size // BYTES_PER_TEXEL)
