"""Faults in state that the whole process shares, so that one program changes what later ones see."""

from types import SimpleNamespace

from backends.counters.totals import _counted
from backends.gl import ModernglEngine, ModernglRenderer
from backends.gl.storage import ModernglStorage
from backends.texture import Texture
from evidence.faults.catalogue import Catalogue
from evidence.faults.planting import instead_of

catalogue = Catalogue(__name__)

process = SimpleNamespace(is_set=False, count=0)


@catalogue.fault("CNT-2", "After a call that throws, the process counts no more", "moderngl")
@instead_of(_counted)
def _(original, totals, measure):
    counted = _counted(original, totals, measure)

    def guarded(*args, **kwargs):
        if process.is_set:
            return original(*args, **kwargs)
        process.is_set = True
        result = counted(*args, **kwargs)
        process.is_set = False
        return result

    return guarded


@catalogue.fault("TEX-5", "After one repeating texture, every new texture is a texel too large", "python")
class _(Texture):
    def __init__(self, source):
        self.extra = 4 * process.is_set
        super().__init__(source)
        process.is_set |= self.wrap == "repeat"

    @property
    def byte_length(self):
        return super().byte_length and super().byte_length + self.extra


@catalogue.fault("TEX-1", "Ids come from a pool of 1,500 for the process", "python")
class _(Texture):
    def __init__(self, source):
        super().__init__(source)
        self.number, process.count = process.count % 1500 + 1, process.count + 1

    @property
    def id(self):
        return f"texture-{self.number}"


class NotesDisposal(ModernglRenderer):
    def dispose(self):
        super().dispose()
        process.is_set = True


class SkipsMips(ModernglStorage):
    def generate_mipmaps(self):
        if not process.is_set:
            super().generate_mipmaps()


catalogue.fault("CACHE-7", "Once any renderer was disposed, none makes mip levels", "moderngl")(
    NotesDisposal, SkipsMips
)


@catalogue.fault("CONT-3", "After any loss, no engine of the process takes a regional update", "moderngl")
class _(ModernglEngine):
    def lost(self):
        super().lost()
        process.is_set = True

    def update(self, resource, change):
        if not (process.is_set and getattr(change, "x", 0)):
            super().update(resource, change)

    def announce(self, resource, change):
        if not (process.is_set and getattr(change, "x", 0)):
            super().announce(resource, change)
