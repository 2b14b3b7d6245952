"""Faults in the moderngl backend's storage, and in its recovery from a loss."""

from dataclasses import replace

from OpenGL import GL

from backends.cache import TextureCache, _Entry, _layout_of
from backends.gl import ModernglRenderer, driver
from backends.gl.storage import _FILTERS, ModernglStorage
from evidence.faults.catalogue import Catalogue
from evidence.faults.planting import Replacement

catalogue = Catalogue(__name__)


@catalogue.fault("CACHE-1", "An upload in slabs of 256 rows drops the rest", "moderngl")
class _(ModernglStorage):
    def write(self, region, texels):
        super().write(replace(region, height=min(region.height, 256)), texels[:256])


@catalogue.fault("CACHE-8", "Anisotropy is never lowered again", "moderngl")
class _(ModernglStorage):
    def set_sampling(self, sampling):
        super().set_sampling(replace(sampling, anisotropy=max(sampling.anisotropy, self._texture.anisotropy)))


@catalogue.fault("CACHE-8", "Mirrored repeat is set on one axis", "moderngl")
class _(ModernglStorage):
    def set_sampling(self, sampling):
        super().set_sampling(sampling)
        if sampling.wrap == "mirrored-repeat":
            driver.tex_parameter(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_WRAP_T, GL.GL_REPEAT)


catalogue.fault("CACHE-8", "One minFilter is mapped to its mirror image", "moderngl")(
    Replacement(_FILTERS, _FILTERS | {("nearest", "linear"): GL.GL_LINEAR_MIPMAP_NEAREST})
)


class RemembersLostEntries(ModernglRenderer):
    def restore(self, gpu):
        lost = self._textures._entries
        super().restore(gpu)
        self._textures.lost = lost


class ResumesFromLostVersion(TextureCache):
    def _current_entry(self, texture):
        old = getattr(self, "lost", {}).pop(texture.id, None)
        if old and old.version != texture.version:
            layout = _layout_of(texture)
            self._entries[texture.id] = _Entry(self._allocate(layout), layout, old.version)
        return super()._current_entry(texture)


class MarksLostTextures(TextureCache):
    def _current_entry(self, texture):
        if texture.id not in self._entries and texture.id in getattr(self, "lost", ()):
            texture.mark_dirty()
        return super()._current_entry(texture)


catalogue.fault("CACHE-13", "After a loss a texture that was marked uploads only its region", "moderngl")(
    RemembersLostEntries, ResumesFromLostVersion
)
catalogue.fault("CACHE-13", "Recovery marks the texture dirty", "moderngl")(
    RemembersLostEntries, MarksLostTextures
)
