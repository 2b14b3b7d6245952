"""The buffers and textures that the calls of the counters profile write into."""

from refmodel.core.enums import CUBE_FACES, ENUMS
from refmodel.core.formats import WEBGL2_PAIRS, Block
from refmodel.core.overloads import BoundCall
from refmodel.core.pixel_formats import TYPES

BUFFER_BYTES = 1 << 18
STORAGE_TEXELS = 32
STORAGE_BLOCKS = 8
STORAGE_LAYERS = 8
TEXEL = Block(1, 1, 4)

PLAIN_PAIRS = frozenset(
    (format, type)
    for format, type in WEBGL2_PAIRS
    if (format.startswith("R") and not TYPES[type].packed) or (format, type) == ("DEPTH_COMPONENT", "FLOAT")
)
"""Those that an API of components and a data type, such as moderngl's, can name."""


def is_cube(call: BoundCall) -> bool:
    """An API that makes a cube map in one call gets six square layers as one."""
    numbers = call.numbers
    is_layered = call.name == "texImage3D" and numbers["target"] == ENUMS["TEXTURE_2D_ARRAY"]
    return is_layered and (numbers["height"], numbers["depth"]) == (numbers["width"], len(CUBE_FACES))
