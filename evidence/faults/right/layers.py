"""A Python Texture that has grown to cube, array and 3D textures. The faults of layers start from it."""

from dataclasses import replace

from backends.sources import BYTES_PER_TEXEL, TextureError, field, validate_source, whole_number
from backends.targets.common import CommonTarget
from backends.texture import Texture
from conformance.adapter import LayeredRegion
from evidence.faults.catalogue import Catalogue
from evidence.faults.planting import Replacement

catalogue = Catalogue(__name__)
DIMENSIONS = ("cube", "array", "3d")


class LayeredTexture(Texture):
    @staticmethod
    def check_layers(source):
        layers = whole_number("layers", source.layers, 1)
        if source.dimension == "cube" and (layers != 6 or source.width != source.height):
            raise TextureError("a cube has six square faces")
        if (
            source.data is not None
            and len(source.data) != BYTES_PER_TEXEL * source.width * source.height * layers
        ):
            raise TextureError("data must fill every layer")

    @property
    def dimension(self):
        return field(self.source, "dimension", "2d")

    @property
    def layers(self):
        return field(self.source, "layers", 1)

    @property
    def byte_length(self):
        if self.dimension != "3d" or not self.mipmaps:
            return super().byte_length * self.layers
        width, height, depth = self.width, self.height, self.layers
        texels = width * height * depth
        while width * height * depth > 1:
            width, height, depth = (side // 2 or 1 for side in (width, height, depth))
            texels += width * height * depth
        return BYTES_PER_TEXEL * texels

    def get_dirty_region(self, since):
        rectangle, parts = super().get_dirty_region(since), self._history.parts_since(since)
        if not parts:
            return rectangle
        front = min(part.z for part in parts)
        return LayeredRegion(**vars(rectangle), z=front, layers=max(p.z + p.layers for p in parts) - front)

    def _checked_copy(self, region):
        z, layers = whole_number("z", region.z, 0), whole_number("layers", region.layers, 0)
        if z + layers > self.layers:
            raise TextureError(f"{region!r} is not inside the {self.layers} layers")
        return LayeredRegion(**vars(super()._checked_copy(region)), z=z, layers=layers)


def opting_in(texture_class, dimensions=DIMENSIONS):
    """The parts of a variant whose Texture takes these dimensions."""

    def validate(source):
        if source.dimension not in dimensions:
            return validate_source(source)
        validate_source(replace(source, dimension="2d", data=None))
        return texture_class.check_layers(source)

    target = type("Layered", (CommonTarget,), {"texture_dimensions": dimensions})
    return Replacement(validate_source, validate), Replacement(Texture, texture_class), target


catalogue.right("Cube, array and 3D textures are taken", "python", ["texture"])(*opting_in(LayeredTexture))
catalogue.right("Arrays are taken, and cubes and 3D textures are not", "python", ["texture"])(
    *opting_in(LayeredTexture, ("array",))
)
