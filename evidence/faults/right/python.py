"""Python backends that differ from the built-in ones, and are right."""

import itertools
from collections import deque
from collections.abc import Mapping
from operator import index
from unittest.mock import patch

from backends.cache import Layout
from backends.counters.wgpu import _write_texture
from backends.frame import FrameCache
from backends.history import History
from backends.scene import Buffer, ColorUniform
from backends.sources import DimensionNotImplementedError, _validate_words, field
from backends.targets.moderngl import ModernglTarget
from backends.texture import Region, Texture, _serial_numbers
from backends.webgpu.mipmaps import _create_bilinear_sampler
from backends.webgpu.storage import WgpuStorage
from evidence.faults.catalogue import Catalogue
from evidence.faults.planting import Replacement, instead_of

catalogue = Catalogue(__name__)
assign = Texture.source.fset


class StartsLate(History):
    def __init__(self):
        super().__init__()
        self.version = 2**40


class SkipsVersions(Texture):
    @Texture.source.setter
    def source(self, source):
        assign(self, source)
        self._history.version += 6


catalogue.right(
    "Ids and versions start elsewhere, and an assignment skips versions", "moderngl", ["texture", "cache"]
)(Replacement(_serial_numbers, itertools.count(9995, 3)), StartsLate, SkipsVersions)


@catalogue.right(
    "The history holds two updates", "moderngl", ["texture", "cache", "frame"], warns=["TEX-13.a"]
)
class _(History):
    def __init__(self):
        super().__init__()
        self._parts = deque(maxlen=2)


@catalogue.right("The history holds 1,000 updates, and the current version gives null", "python", ["texture"])
class _(History):
    def __init__(self):
        super().__init__()
        self._parts = deque(maxlen=1000)

    def parts_since(self, version):
        return None if version == self.version else super().parts_since(version)


@catalogue.right("Regions are whole rows", "moderngl", ["texture", "cache"], warns=["TEX-12.a"])
class _(Texture):
    def _checked_copy(self, region):
        checked = super()._checked_copy(region)
        return Region(0, checked.y, self.width, checked.height)


@catalogue.right("A disposed texture takes marks and sources in silence", "python", ["texture"])
class _(Texture):
    @Texture.source.setter
    def source(self, source):
        if not self.disposed:
            assign(self, source)

    def mark_dirty(self, region=None):
        if self.disposed:
            self._history.record_whole()
        else:
            super().mark_dirty(region)


class NeverBillsAMark(Texture):
    def mark_dirty(self, region=None):
        with patch.object(self, "_bill", lambda: None):
            super().mark_dirty(region)


@instead_of(_validate_words)
def implements_only_2d(source):
    if field(source, "dimension", "2d") != "2d":
        raise DimensionNotImplementedError(f"NOT_IMPLEMENTED: dimension {source.dimension!r}")
    _validate_words(source)


catalogue.right(
    "A switch of mipmaps is never billed, and any other dimension is not implemented",
    "python",
    ["texture"],
    warns=["TEX-17.a"],
)(NeverBillsAMark, implements_only_2d)


class AnnouncesEverything(Buffer):
    def dirty_span(self, since):
        return super().dirty_span(since if since == self.version else None)


class NeverFits(Layout):
    def fits(self, wanted):
        return False


class LacksRegionalUpdates(ModernglTarget):
    def __init__(self):
        self.lacks = {"regional-updates": "uploads everything"}


catalogue.right("Only whole uploads are made, to new storage", "moderngl", ["cache", "frame"])(
    NeverFits, AnnouncesEverything, LacksRegionalUpdates
)


class WritesRowByRow(WgpuStorage):
    def write(self, region, texels):
        for row in range(region.height):
            super().write(Region(region.x, region.y + row, region.width, 1), texels[row : row + 1])


@instead_of(_create_bilinear_sampler)
def nearest_sampler(device):
    return device.create_sampler()


catalogue.right("Regions go up row by row, and mips are picked, not averaged", "wgpu", ["cache"])(
    WritesRowByRow, nearest_sampler
)


class UploadsUndrawn(FrameCache):
    def render(self, scene, passes):
        for buffer in scene._buffers.values():
            self._buffer(buffer)
        for host in scene._hosts.values():
            self._host(host)
        return super().render(scene, passes)


class NeverCompares(ColorUniform):
    def set(self, color):
        self.data[:] = ColorUniform(color).data
        self.mark_dirty()


catalogue.right(
    "Every changed buffer and uniform is uploaded, drawn or not, without a look at its value",
    "moderngl",
    ["frame"],
)(UploadsUndrawn, NeverCompares)


@catalogue.right("writeTexture without a stride counts its one row of RGBA8", "wgpu", ["counters"])
@instead_of(_write_texture)
def _(destination, data, data_layout, size):
    counted = _write_texture(destination, data, data_layout, size)
    if data_layout.get("bytes_per_row") is not None:
        return counted
    width = size["width"] if isinstance(size, Mapping) else size[0]
    return min(4 * index(width), counted) if destination["texture"].format.startswith("rgba8") else counted
