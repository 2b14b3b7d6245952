"""Faults in a Python Texture that opts in to cube, array and 3D textures."""

from dataclasses import replace

from backends.sources import level_count, storage_bytes
from backends.targets.common import CommonTarget
from evidence.faults.catalogue import Catalogue
from evidence.faults.right.layers import LayeredTexture, opting_in

catalogue = Catalogue(__name__)


def fault(breaks, name):
    return lambda texture_class: catalogue.fault(breaks, name, "python")(*opting_in(texture_class))


class NamesOnlyArrays(CommonTarget):
    texture_dimensions = ("array",)


catalogue.fault("TEX-10", "Cubes are taken, but only arrays are opted in to", "python")(
    *opting_in(LayeredTexture, ("array", "cube"))[:2], NamesOnlyArrays
)


@fault("TEX-18", "A cube reads back as an array")
class _(LayeredTexture):
    @property
    def dimension(self):
        return super().dimension.replace("cube", "array")


@fault("TEX-19", "The depth of a 3D texture is never halved")
class _(LayeredTexture):
    @property
    def byte_length(self):
        levels = level_count(self.width, self.height, self.mipmaps)
        return 0 if self.disposed else self.layers * storage_bytes(self.width, self.height, levels)


@fault("TEX-20", "A cube need not be square")
class _(LayeredTexture):
    @staticmethod
    def check_layers(source):
        is_oblong_cube = source.dimension == "cube" and source.layers == 6
        LayeredTexture.check_layers(replace(source, dimension="array") if is_oblong_cube else source)


@fault("TEX-21", "Only the layers of the last region are kept")
class _(LayeredTexture):
    def get_dirty_region(self, since):
        box, parts = super().get_dirty_region(since), self._history.parts_since(since)
        return replace(box, z=parts[-1].z, layers=parts[-1].layers) if parts else box
