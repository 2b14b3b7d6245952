"""Faults that leave the mip levels of a picture stale, in the Python texture cache."""

from backends.cache import _stale_region
from conformance.adapter import Region
from evidence.faults.catalogue import Catalogue
from evidence.faults.faulty.cache_storage import is_update, upload_without

catalogue = Catalogue(__name__)


def is_updated_picture(texture, entry):
    texels = texture.texels(Region(0, 0, texture.width, texture.height))
    return is_update(texture, entry) and (texels != texels[0, 0]).any()


def is_regional(texture, entry):
    return _stale_region(texture, entry.version) != Region(0, 0, texture.width, texture.height)


catalogue.fault("CACHE-7", "Mips are regenerated only for one-colour textures", "moderngl")(
    upload_without("generate_mipmaps", is_updated_picture)
)
catalogue.fault("CACHE-7", "Mips are regenerated only after whole updates", "moderngl")(
    upload_without("generate_mipmaps", is_regional)
)
