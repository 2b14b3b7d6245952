"""Faults in how the Python sprite engine keeps its images: on the host, in an atlas, or in array textures."""

from evidence.faults.catalogue import Catalogue
from evidence.faults.optimised.mixing import mixed
from evidence.faults.sprites.atlas import Atlas
from evidence.faults.sprites.designs import ArrayAtlas, ArrayBatcher, ArrayPage, BottomUpImage
from evidence.faults.sprites.engine import SpriteEngine
from evidence.faults.sprites.image import Image
from evidence.faults.sprites.pages import SharedPage
from evidence.faults.sprites.shelves import Shelves

catalogue = Catalogue(__name__)


@catalogue.fault("PICT-6", "A page that grows leaves its images their old coordinates", "sprites")
class _(SharedPage):
    def _settle(self, image, place):
        super()._settle(image, self.places.get(image, place))


@catalogue.fault("PICT-6", "A page that grows past 128 does not upload its images again", "sprites")
class _(SharedPage):
    def _grow(self):
        dirty = {image: image.dirty for image in self.places}
        super()._grow()
        if self._shelves.width > 128:
            for image, box in dirty.items():
                image.dirty = box


@catalogue.fault("PICT-6", "A spare cell stays spare when it is taken", "sprites")
class _(Shelves):
    def take(self, width, height):
        spare = list(self._spare)
        cell = super().take(width, height)
        self._spare = spare
        return cell


@catalogue.fault("PICT-6", "A spare cell is taken if its area is enough", "sprites")
class _(Shelves):
    def _fits(self, cell, width, height):
        return width * height <= cell.size[0] * cell.size[1]


@catalogue.fault("PICT-6", "A shelf is as tall as its last image", "sprites")
class _(Shelves):
    def _extended(self, shelf, cell):
        return cell._replace(left=0)


@catalogue.fault("PICT-1", "An image in a larger spare cell has the coordinates of the whole cell", "sprites")
class _(SharedPage):
    def _place_of(self, image):
        width, height = ((side - 2 * self.gutter) / self._shelves.width for side in self._cells[image].size)
        return super()._place_of(image)._replace(width=width, height=height)


@catalogue.fault("PICT-8", "The atlas has no gutter, so neighbours bleed in", "sprites")
class _(SharedPage):
    gutter = 0


@catalogue.fault("PICT-8", "An update of a part leaves the gutter as it was", "sprites")
class _(SharedPage):
    def _margins(self, image, box):
        return super()._margins(image, box) if box == image.whole else [0] * 4


@catalogue.fault("PICT-2", "Every update is given a gutter, also inside its image", "sprites")
class _(SharedPage):
    def _margins(self, image, box):
        return [self.gutter] * 4


@catalogue.fault("PICT-8", "An image stays in the atlas when it is tiled with clamped edges", "sprites")
class _(SpriteEngine):
    def _admit(self, sprite):
        self._atlas.admit(sprite.texture)


@catalogue.fault("PICT-8", "Images share a page whatever their minification filters", "sprites")
class _(Atlas):
    def _suits(self, page, image):
        return page.sampling.mag == image.sampling.mag


@catalogue.fault("PICT-2", "The dirty box keeps its first corner when it grows", "sprites")
class _(Image):
    def mark(self, box):
        if self.dirty and box != self.whole:
            box = box.union(self.dirty)._replace(left=self.dirty.left, top=self.dirty.top)
        super().mark(box)


@catalogue.fault("PICT-2", "An image whose sprite is culled counts as uploaded", "sprites")
class _(SpriteEngine):
    def show(self, frame):
        shown = super().show(frame)
        for sprite in frame.sprites:
            sprite.texture.dirty = None
        return shown


@catalogue.fault(
    "PICT-4", "A redefined image that is no larger keeps its cell and its coordinates", "sprites"
)
class _(SpriteEngine):
    def redefine(self, image, description):
        is_no_larger = description.width <= image.width and description.height <= image.height
        if not is_no_larger or description.sampling != image.sampling:
            self._atlas.evict(image)
        image.define(description)


@catalogue.fault("PICT-5", "An image that changes during a loss gets only that change afterwards", "sprites")
class _(SpriteEngine):
    def lost(self):
        self._were_resident = set(self._atlas.page_of)
        super().lost()

    def _admit(self, sprite):
        image, dirty = sprite.texture, sprite.texture.dirty
        super()._admit(sprite)
        if image in getattr(self, "_were_resident", ()):
            self._were_resident.remove(image)
            image.dirty = dirty or image.dirty


class _MirroredAboutTheTiles(BottomUpImage):
    def coordinates(self, tiles):
        return 0, tiles, tiles, 0


catalogue.fault("PICT-8", "A bottom-up image is tiled from its last tile down to 0", "sprites")(
    mixed(Image, _MirroredAboutTheTiles)
)


class _CountedLayers(ArrayPage):
    def _settle(self, image, place):
        super()._settle(image, place._replace(layer=len(self.places)))


class _AtlasOfCountedLayers(ArrayAtlas):
    def _create_page(self, first):
        return _CountedLayers(self._ctx, first)


catalogue.fault("PICT-2", "An image's layer is the number of images in its array", "sprites")(
    mixed(Atlas, _AtlasOfCountedLayers), ArrayBatcher
)
