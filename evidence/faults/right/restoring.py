"""A Python cache that recovers from a loss at another moment than the built-in one."""

from backends.gl import ModernglRenderer
from evidence.faults.catalogue import Catalogue

catalogue = Catalogue(__name__)


@catalogue.right("Every texture is uploaded again as soon as the context is back", "moderngl", ["cache"])
class _(ModernglRenderer):
    def __init__(self, gpu):
        super().__init__(gpu)
        self.resident = {}

    def use(self, texture):
        self.resident[texture.id] = texture
        return super().use(texture)

    def prepare_texture(self, texture):
        self.resident[texture.id] = texture
        return super().prepare_texture(texture)

    def restore(self, gpu):
        super().restore(gpu)
        for texture in self.resident.values():
            super().use(texture)
