"""Every GL enum that an upload call can name."""

from refmodel.core.formats import COMPRESSED_FORMATS, INTERNAL_FORMATS
from refmodel.core.pixel_formats import FORMATS, TYPES

BUFFER_TARGETS = {
    "ARRAY_BUFFER": 0x8892,
    "ELEMENT_ARRAY_BUFFER": 0x8893,
    "PIXEL_PACK_BUFFER": 0x88EB,
    "PIXEL_UNPACK_BUFFER": 0x88EC,
    "UNIFORM_BUFFER": 0x8A11,
    "TRANSFORM_FEEDBACK_BUFFER": 0x8C8E,
    "COPY_READ_BUFFER": 0x8F36,
    "COPY_WRITE_BUFFER": 0x8F37,
}

USAGES = {
    "STATIC_DRAW": 0x88E4,
    "STATIC_READ": 0x88E5,
    "STATIC_COPY": 0x88E6,
    "DYNAMIC_DRAW": 0x88E8,
    "DYNAMIC_READ": 0x88E9,
    "DYNAMIC_COPY": 0x88EA,
    "STREAM_DRAW": 0x88E0,
    "STREAM_READ": 0x88E1,
    "STREAM_COPY": 0x88E2,
}

CUBE_FACES = {
    "TEXTURE_CUBE_MAP_POSITIVE_X": 0x8515,
    "TEXTURE_CUBE_MAP_NEGATIVE_X": 0x8516,
    "TEXTURE_CUBE_MAP_POSITIVE_Y": 0x8517,
    "TEXTURE_CUBE_MAP_NEGATIVE_Y": 0x8518,
    "TEXTURE_CUBE_MAP_POSITIVE_Z": 0x8519,
    "TEXTURE_CUBE_MAP_NEGATIVE_Z": 0x851A,
}

ENUMS = {
    **BUFFER_TARGETS,
    **USAGES,
    **CUBE_FACES,
    "TEXTURE_2D": 0x0DE1,
    "TEXTURE_3D": 0x806F,
    "TEXTURE_2D_ARRAY": 0x8C1A,
    "TEXTURE_CUBE_MAP": 0x8513,
    "UNSIGNED_INT_24_8_WEBGL": 0x84FA,
    "SRGB": 0x8C40,
    "R16_EXT": 0x822A,
    "RG16_EXT": 0x822C,
    "RGB16_EXT": 0x8054,
    "RGBA16_EXT": 0x805B,
    "R16_SNORM_EXT": 0x8F98,
    "RG16_SNORM_EXT": 0x8F99,
    "RGB16_SNORM_EXT": 0x8F9A,
    "RGBA16_SNORM_EXT": 0x8F9B,
    **{name: format.number for name, format in FORMATS.items()},
    **{name: type.number for name, type in TYPES.items()},
    **{name: internal.number for name, internal in INTERNAL_FORMATS.items()},
    **{name: compressed.number for name, compressed in COMPRESSED_FORMATS.items()},
}
