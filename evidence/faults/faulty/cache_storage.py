"""Faults in the storage, mip levels, sampler and colour space that the Python texture cache chooses."""

from dataclasses import replace
from unittest.mock import patch

from OpenGL import GL

from backends.cache import Layout, Sampling, TextureCache, _layout_of, _sampling_of, _stale_region, _upload
from backends.gl.storage import ModernglStorage
from backends.texture import Texture
from evidence.faults.catalogue import Catalogue
from evidence.faults.planting import instead_of

catalogue = Catalogue(__name__)


def upload_without(step, is_left_out):
    """Leaves one method of the storage out of each upload for which `is_left_out(texture, entry)` holds."""

    @instead_of(_upload)
    def upload(texture, entry):
        if is_left_out(texture, entry):
            with patch.object(entry.storage, step, lambda *_: None):
                _upload(texture, entry)
        else:
            _upload(texture, entry)

    return upload


def is_update(texture, entry):
    return entry.version is not None


@catalogue.fault("CACHE-6", "No new storage on resize", "moderngl", report="playcanvas/engine#8113")
class _(Layout):
    def fits(self, wanted):
        return (self.levels > 1, self.srgb) == (wanted.levels > 1, wanted.srgb)


@catalogue.fault("CACHE-6", "Storage is kept when the bytes are the same", "moderngl")
class _(Layout):
    def fits(self, wanted):
        return self in (wanted, replace(wanted, width=wanted.height, height=wanted.width))


@catalogue.fault("CACHE-6", "Storage is kept when the texture shrinks", "moderngl")
class _(Layout):
    def fits(self, wanted):
        return self == replace(wanted, width=max(wanted.width, self.width))


@catalogue.fault("CACHE-6", "A mip switch is ignored", "moderngl", report="playcanvas/engine#9003")
class _(Layout):
    def fits(self, wanted):
        return self == replace(wanted, levels=self.levels)


@catalogue.fault("CACHE-6", "A new role in a regional update keeps the old colour space", "moderngl")
class _(TextureCache):
    def _current_entry(self, texture):
        entry = self._entries.get(texture.id)
        if entry and texture.source.color_space is None and texture.get_dirty_region(entry.version):
            layout = replace(_layout_of(texture), srgb=entry.layout.srgb)
            with patch("backends.cache._layout_of", lambda _: layout):
                return super()._current_entry(texture)
        return super()._current_entry(texture)


def is_one_texel(texture, entry):
    region = _stale_region(texture, entry.version)
    return region.width * region.height == 1


def reads_no_mips(texture, entry):
    return is_update(texture, entry) and "mipmap" not in texture.min_filter


def changes_only_anisotropy(texture, entry):
    before, entry.sampling = getattr(entry, "sampling", None), replace(_sampling_of(texture), anisotropy=0)
    return before == entry.sampling


catalogue.fault("CACHE-7", "Mips are built only once", "moderngl", report="pixijs/pixijs#3692")(
    upload_without("generate_mipmaps", is_update)
)
catalogue.fault("CACHE-7", "Mips are not rebuilt for a single texel", "moderngl")(
    upload_without("generate_mipmaps", is_one_texel)
)
catalogue.fault("CACHE-7", "Mips are not rebuilt unless the minFilter reads them", "moderngl")(
    upload_without("generate_mipmaps", reads_no_mips)
)
catalogue.fault("CACHE-8", "The sampler is set only at creation", "moderngl", report="pixijs/pixijs#4096")(
    upload_without("set_sampling", is_update)
)
catalogue.fault("CACHE-8", "Anisotropy is raised only at creation", "moderngl")(
    upload_without("set_sampling", changes_only_anisotropy)
)


@catalogue.fault("CACHE-9", "Anisotropy forces linear filters", "wgpu")
@instead_of(_sampling_of)
def _(texture):
    if texture.anisotropy > 1 and "mipmap" in texture.min_filter:
        return Sampling("linear", "linear", "linear", texture.wrap, texture.anisotropy)
    return _sampling_of(texture)


@catalogue.fault("CACHE-9", "Anisotropy past the maximum is dropped, not clamped", "moderngl")
@instead_of(_sampling_of)
def _(texture):
    sampling = _sampling_of(texture)
    return replace(sampling, anisotropy=1) if texture.anisotropy > 16 else sampling


@catalogue.fault("CACHE-10", "sRGB is decoded twice", "moderngl", report="BabylonJS/Babylon.js#12362")
class _(Texture):
    def texels(self, region):
        texels = super().texels(region).copy()
        if self.color_space == "srgb":
            texels[..., :3] = 255 * (texels[..., :3] / 255) ** 2.2
        return texels


@catalogue.fault("CACHE-10", 'Role "color" is decoded even if it is named linear', "moderngl")
@instead_of(_layout_of)
def _(texture):
    layout = _layout_of(texture)
    return replace(layout, srgb=layout.srgb or texture.role == "color")


@catalogue.fault("CACHE-9", "A request for anisotropy raises an error", "moderngl")
class _(ModernglStorage):
    def set_sampling(self, sampling):
        super().set_sampling(sampling)
        if sampling.anisotropy > 1:
            GL.glTexParameterf(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MAX_ANISOTROPY, 0)
