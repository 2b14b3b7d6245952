"""WebGL2's texture calls, validated and then run. A size or an origin has two or three numbers."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import moderngl
from OpenGL import GL

from backends.gl import driver, formats
from backends.gl.arguments import BufferOffset, View
from backends.gl.errors import (
    INVALID_ENUM,
    INVALID_OPERATION,
    INVALID_VALUE,
    MAX_BYTES,
    OUT_OF_MEMORY,
    RefusedError,
    look_up,
    present,
    require,
)
from backends.gl.objects import Level, Objects, WebGLTexture
from backends.gl.unpack import Transfer, Unpacker, zeros
from backends.pixel_sizes import bytes_per_pixel

Size = tuple[int, ...]

_2D, _CUBE, _3D, _ARRAY = formats.enums("TEXTURE_2D TEXTURE_CUBE_MAP TEXTURE_3D TEXTURE_2D_ARRAY")
_FACES = range(GL.GL_TEXTURE_CUBE_MAP_POSITIVE_X, GL.GL_TEXTURE_CUBE_MAP_NEGATIVE_Z + 1)
_BINDING_OF_IMAGE = {2: {_2D: _2D, **dict.fromkeys(_FACES, _CUBE)}, 3: {_3D: _3D, _ARRAY: _ARRAY}}
_IDENTITY_SWIZZLE = formats.enums("RED GREEN BLUE ALPHA")


@dataclass(frozen=True)
class Place:
    """The texels that a call names. A call that defines a level has no origin."""

    target: int
    level: int
    size: Size
    origin: Size = ()

    def numbers(self) -> Size:
        return (self.target, self.level, *self.origin, *self.size)


class Textures(Objects[WebGLTexture]):
    def __init__(self, ctx: moderngl.Context, unpacker: Unpacker) -> None:
        super().__init__(WebGLTexture, [_2D, _CUBE, _3D, _ARRAY], driver.gen_textures, driver.delete_textures)
        self._unpacker = unpacker
        self._scratch_unit = GL.GL_TEXTURE0 + ctx.default_texture_unit
        side = ctx.info["GL_MAX_TEXTURE_SIZE"]
        self._largest: dict[int, Size] = {
            _2D: (side, side),
            _CUBE: (ctx.info["GL_MAX_CUBE_MAP_TEXTURE_SIZE"],) * 2,
            _3D: (ctx.info["GL_MAX_3D_TEXTURE_SIZE"],) * 3,
            _ARRAY: (side, side, ctx.info["GL_MAX_ARRAY_TEXTURE_LAYERS"]),
        }

    def bind(self, target: int, texture: WebGLTexture | None) -> None:
        self.check_bindable(target, texture)
        if texture is not None:
            require(texture.target in (None, target), INVALID_OPERATION)
            texture.target = target
        self.bindings[target] = texture

    def define(
        self,
        place: Place,
        internal_format: int,
        border: int,
        pixel_format: int,
        pixel_type: int,
        source: View | BufferOffset | None,
    ) -> None:
        texture = self._definable(place, border)
        internal_format = formats.EFFECTIVE_FORMATS.get((internal_format, pixel_type), internal_format)
        require(internal_format in (*formats.PIXEL_FORMATS, GL.GL_RGB, GL.GL_RGBA), INVALID_VALUE)
        pixel_bytes = _checked_pixel_bytes(place.target, internal_format, pixel_format, pixel_type)
        if source is None:
            self._unpacker.require_no_pixel_buffer()
            transfer = zeros(math.prod(place.size) * pixel_bytes)
        else:
            transfer = self._unpacker.pixels(source, place.size, pixel_type, pixel_bytes)
        self._define_pixels(texture, place, internal_format, pixel_type, transfer)

    def write(
        self, place: Place, pixel_format: int, pixel_type: int, source: View | BufferOffset | None
    ) -> None:
        texture, level = self._writable(place)
        pixel_bytes = _checked_pixel_bytes(place.target, level.internal_format, pixel_format, pixel_type)
        if source is None:
            raise RefusedError(INVALID_VALUE)
        transfer = self._unpacker.pixels(source, place.size, pixel_type, pixel_bytes)
        if pixel_format in formats.STAND_INS:
            pixel_format = formats.STAND_INS[pixel_format].format
        self._select(texture)
        transfer.run(driver.tex_sub_image[len(place.size)], *place.numbers(), pixel_format, pixel_type)

    def define_blocks(
        self, place: Place, internal_format: int, border: int, source: View | BufferOffset
    ) -> None:
        texture = self._definable(place, border)
        transfer = self._unpacker.blocks(source, _checked_block_bytes(place, internal_format))
        self._define_blocks(texture, place, internal_format, transfer)

    def write_blocks(self, place: Place, block_format: int, source: View | BufferOffset) -> None:
        block = look_up(formats.BLOCKS, block_format)
        texture, level = self._writable(place)
        require(level.internal_format == block_format, INVALID_OPERATION)
        for axis, step in enumerate((block.width, block.height)):
            start, stop = place.origin[axis], place.origin[axis] + place.size[axis]
            require(start % step == 0 and (stop % step == 0 or stop == level.size[axis]), INVALID_OPERATION)
        needed = block.image_bytes(place.size)
        transfer = self._unpacker.blocks(source, needed)
        self._select(texture)
        transfer.run(driver.compressed_tex_sub_image[len(place.size)], *place.numbers(), block_format, needed)

    def allocate(self, target: int, levels: int, internal_format: int, size: Size) -> None:
        """texStorage. Each level is defined with zeros, which GL's own call would not give."""
        require(len(look_up(self._largest, target)) == len(size), INVALID_ENUM)
        sized = internal_format in formats.PIXEL_FORMATS and internal_format not in formats.STAND_INS
        require(sized or internal_format in formats.BLOCKS, INVALID_ENUM)
        require(min(levels, *size) >= 1, INVALID_VALUE)
        texture = self._definable(Place(_images_of(target)[0], 0, size), 0)
        require(levels <= _level_count(target, size), INVALID_OPERATION)
        places = list(_chain(target, size, levels))
        sizes = [_storage_bytes(place, internal_format) for place in places]
        require(sum(sizes) <= MAX_BYTES, OUT_OF_MEMORY)
        texture.levels.clear()
        for place, needed in zip(places, sizes, strict=True):
            if sized:
                pixel_type = formats.PIXEL_FORMATS[internal_format].types[0]
                self._define_pixels(texture, place, internal_format, pixel_type, zeros(needed))
            else:
                self._define_blocks(texture, place, internal_format, zeros(needed))
        driver.tex_parameter(target, GL.GL_TEXTURE_MAX_LEVEL, levels - 1)
        texture.immutable = True

    def generate_mipmap(self, target: int) -> None:
        texture = self.bound(target)
        base, *other_faces = (present(texture.levels.get((image, 0))) for image in _images_of(target))
        require(all(face == base for face in other_faces), INVALID_OPERATION)
        require(base.internal_format in formats.MIPMAPPABLE and 0 not in base.size, INVALID_OPERATION)
        self._select(texture)
        driver.generate_mipmap(target)
        if not texture.immutable:
            for place in _chain(target, base.size, _level_count(target, base.size)):
                texture.levels[place.target, place.level] = Level(place.size, base.internal_format)

    def _binding(self, place: Place) -> int:
        binding = look_up(_BINDING_OF_IMAGE[len(place.size)], place.target)
        require(0 <= place.level < self._largest[binding][0].bit_length(), INVALID_VALUE)
        require(min(*place.size, *place.origin) >= 0, INVALID_VALUE)
        return binding

    def _definable(self, place: Place, border: int) -> WebGLTexture:
        binding = self._binding(place)
        texture = self.bound(binding)
        largest = _level_size(binding, self._largest[binding], place.level)
        require(all(side <= limit for side, limit in zip(place.size, largest, strict=True)), INVALID_VALUE)
        require(border == 0 and (binding != _CUBE or place.size[0] == place.size[1]), INVALID_VALUE)
        require(not texture.immutable, INVALID_OPERATION)
        return texture

    def _writable(self, place: Place) -> tuple[WebGLTexture, Level]:
        texture = self.bound(self._binding(place))
        level = present(texture.levels.get((place.target, place.level)))
        for start, length, side in zip(place.origin, place.size, level.size, strict=True):
            require(start + length <= side, INVALID_VALUE)
        return texture, level

    def _select(self, texture: WebGLTexture) -> None:
        driver.active_texture(self._scratch_unit)
        driver.bind_texture(texture.target, texture.glo)

    def _define_pixels(
        self, texture: WebGLTexture, place: Place, internal_format: int, pixel_type: int, transfer: Transfer
    ) -> None:
        as_given = formats.StandIn(internal_format, formats.PIXEL_FORMATS[internal_format].format, ())
        stored = formats.STAND_INS.get(internal_format, as_given)
        self._begin_level(texture, place, internal_format)
        numbers = (place.target, place.level, stored.internal_format, *place.size, 0)
        transfer.run(driver.tex_image[len(place.size)], *numbers, stored.format, pixel_type)

    def _define_blocks(
        self, texture: WebGLTexture, place: Place, internal_format: int, transfer: Transfer
    ) -> None:
        needed = formats.BLOCKS[internal_format].image_bytes(place.size)
        self._begin_level(texture, place, internal_format)
        numbers = (place.target, place.level, internal_format, *place.size, 0, needed)
        transfer.run(driver.compressed_tex_image[len(place.size)], *numbers)

    def _begin_level(self, texture: WebGLTexture, place: Place, internal_format: int) -> None:
        self._select(texture)
        texture.levels[place.target, place.level] = Level(place.size, internal_format)
        if place.level == 0:
            stand_in = formats.STAND_INS.get(internal_format)
            swizzle = stand_in.swizzle if stand_in else _IDENTITY_SWIZZLE
            for name, channel in enumerate(swizzle, GL.GL_TEXTURE_SWIZZLE_R):
                driver.tex_parameter(texture.target, name, channel)


def _checked_pixel_bytes(target: int, internal_format: int, pixel_format: int, pixel_type: int) -> int:
    require(pixel_format in formats.FORMATS and pixel_type in formats.ELEMENT_TYPES, INVALID_ENUM)
    accepted = present(formats.PIXEL_FORMATS.get(internal_format))
    require(pixel_format == accepted.format and pixel_type in accepted.types, INVALID_OPERATION)
    require(target != _3D or pixel_format not in formats.DEPTH_FORMATS, INVALID_OPERATION)
    return bytes_per_pixel(pixel_format, pixel_type)


def _checked_block_bytes(place: Place, internal_format: int) -> int:
    block = look_up(formats.BLOCKS, internal_format)
    require(place.target != _3D or block.allows_3d, INVALID_OPERATION)
    if block.whole_at_level_zero:
        require(all((side << place.level) % 4 == 0 for side in place.size[:2]), INVALID_OPERATION)
    return block.image_bytes(place.size)


def _storage_bytes(place: Place, internal_format: int) -> int:
    if internal_format in formats.BLOCKS:
        return _checked_block_bytes(place, internal_format)
    entry = formats.PIXEL_FORMATS[internal_format]
    return math.prod(place.size) * _checked_pixel_bytes(
        place.target, internal_format, entry.format, entry.types[0]
    )


def _images_of(target: int) -> list[int]:
    return list(_FACES) if target == _CUBE else [target]


def _level_size(target: int, size: Size, level: int) -> Size:
    halved = tuple(max(1, side >> level) for side in size)
    return (*halved[:2], size[2]) if target == _ARRAY else halved


def _level_count(target: int, size: Size) -> int:
    return max(size[:2] if target == _ARRAY else size).bit_length()


def _chain(target: int, size: Size, levels: int) -> Iterator[Place]:
    for level in range(levels):
        for image in _images_of(target):
            yield Place(image, level, _level_size(target, size, level))
