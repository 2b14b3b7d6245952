"""Changes are uploaded one by one, and not as their bounds, until there are too many."""

from functools import reduce

import numpy as np
from numpy.typing import NDArray

from backends.resources.buffers import BufferResource, BufferStorage
from backends.resources.layouts import TexelBox
from backends.resources.texels import Texels
from backends.resources.textures import TextureResource, TextureStorage


class ListedRanges(BufferResource):
    most_ranges = 32

    def mark_stale(self) -> None:
        self._ranges = [slice(0, self.layout.size)]

    def flush(self, storage: BufferStorage) -> None:
        for span in self._ranges:
            self._stale = span
            super().flush(storage)
        self._ranges = []

    def _store(self, span: slice, data: NDArray[np.uint8]) -> None:
        self._bytes[span] = data
        self._ranges.append(span)
        if len(self._ranges) > self.most_ranges:
            self._ranges = self._merged(self._ranges)
        if len(self._ranges) > self.most_ranges:
            self._ranges = self._collapsed(self._ranges)

    def _merged(self, ranges: list[slice]) -> list[slice]:
        """Joins those that touch or overlap."""
        merged: list[slice] = []
        for span in sorted(ranges, key=lambda span: span.start):
            if merged and span.start <= merged[-1].stop:
                merged[-1] = self._joined(merged[-1], span)
            else:
                merged.append(span)
        return merged

    def _joined(self, first: slice, second: slice) -> slice:
        return slice(first.start, max(first.stop, second.stop))

    def _collapsed(self, ranges: list[slice]) -> list[slice]:
        """`ranges` are in order, and apart."""
        return [slice(ranges[0].start, ranges[-1].stop)]


class ListedRegions(TextureResource):
    most_regions = 64

    def mark_stale(self) -> None:
        super().mark_stale()
        self._regions = {level: [box] for level, box in self._stale.items()}
        self._stale = {}

    def flush(self, storage: TextureStorage) -> None:
        for level, boxes in self._regions.items():
            for box in boxes:
                storage.write(level, box, self._levels[level][self.layout.slices(box)])
        if self._regions and self._generates_levels:
            self._generate_levels(storage)
        self._regions = {}
        super().flush(storage)

    def _store(self, level: int, box: TexelBox, texels: Texels) -> None:
        super()._store(level, box, texels)
        stored, boxes = self._stale.pop(level), self._regions.setdefault(level, [])
        if not any(each.union(stored) == each for each in boxes):
            boxes.append(stored)
        if len(boxes) > self.most_regions:
            self._regions[level] = self._collapsed(boxes)

    def _collapsed(self, boxes: list[TexelBox]) -> list[TexelBox]:
        return [reduce(TexelBox.union, boxes)]
