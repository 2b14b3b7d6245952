"""Faults in a Python texture's versions and dirty regions, and in the history that buffers have too."""

from collections import deque
from dataclasses import replace
from unittest.mock import patch

from backends.history import HISTORY_LENGTH, History
from backends.texture import Region, Texture, _bounding_box
from evidence.faults.catalogue import Catalogue
from evidence.faults.planting import instead_of

catalogue = Catalogue(__name__)
assign = Texture.source.fset


@catalogue.fault("TEX-11", "A region that repeats the last one does not raise the version", "python")
class _(History):
    def record_part(self, part):
        if not self._parts or self._parts[-1] != part:
            super().record_part(part)


@catalogue.fault("TEX-11", "The version is kept in 10 bits", "python")
class _(Texture):
    @property
    def version(self):
        return super().version % 1024


@catalogue.fault("TEX-12", "Only the last region is kept", "python", report="mrdoob/three.js#7279")
@instead_of(_bounding_box)
def _(regions):
    return _bounding_box(regions[-1:])


@catalogue.fault("TEX-12", "The third region is dropped", "python")
@instead_of(_bounding_box)
def _(regions):
    return _bounding_box(regions[:2] + regions[3:])


@catalogue.fault("TEX-12", "The twelfth region is dropped", "python")
@instead_of(_bounding_box)
def _(regions):
    return _bounding_box(regions[:11] + regions[12:])


@catalogue.fault("TEX-12", "An assignment of the same size is reported as a region", "python")
class _(Texture):
    @Texture.source.setter
    def source(self, source):
        history, whole = self._history, Region(0, 0, self.width, self.height)
        if (source.width, source.height) == (self.width, self.height):
            with patch.object(history, "record_whole", lambda: history.record_part(whole)):
                assign(self, source)
        else:
            assign(self, source)


@catalogue.fault("TEX-12", "A dispose keeps the history", "python")
class _(Texture):
    def dispose(self):
        parts = self._history._parts.copy()
        super().dispose()
        self._history._parts = parts


@catalogue.fault("TEX-12", "A region's corner is kept in 16 bits", "python")
class _(Texture):
    def _checked_copy(self, region):
        checked = super()._checked_copy(region)
        return replace(checked, x=checked.x % 65536, y=checked.y % 65536)


@catalogue.fault("TEX-13", "A refused source wipes the history", "python")
class _(Texture):
    @Texture.source.setter
    def source(self, source):
        self._history._parts.clear()
        assign(self, source)


class ForgetsItsOverflow(History):
    def parts_since(self, version):
        if self.version - version > len(self._parts) == HISTORY_LENGTH:
            return list(self._parts)
        return super().parts_since(version)


catalogue.fault("TEX-13", "A reader older than the history gets a part", "python")(ForgetsItsOverflow)
catalogue.fault("FRAME-1", "A buffer's reader that is older than the history gets a part", "moderngl")(
    ForgetsItsOverflow
)


@catalogue.fault("TEX-13", "A history of 128 is off by one when it overflows", "python")
class _(History):
    def __init__(self):
        super().__init__()
        self._parts = deque(maxlen=128)

    def parts_since(self, version):
        if self.version - version - 1 == len(self._parts) == 128:
            return list(self._parts)
        return super().parts_since(version)


@catalogue.fault("TEX-13", "Asking consumes the history", "python")
class _(Texture):
    def get_dirty_region(self, since):
        region = super().get_dirty_region(since)
        self._history._parts.clear()
        return region


@catalogue.fault("TEX-13", "A full history is emptied, even for the latest reader", "python")
class _(History):
    def record_part(self, part):
        if len(self._parts) == HISTORY_LENGTH:
            self._parts.clear()
        super().record_part(part)
