"""Ten mistakes in the optimisations of `engine.py`. Each class is a target with one of them."""

from engine import LARGEST_POOLED_BYTES, TILE_SIDE, Engine, Target, divide_up


class TileSpanIgnoresOffset(Target):
    """Dirty tiles are counted from a region's size alone, so one that straddles a border loses its end."""

    class Faulty(Engine):
        def tile_span(self, start, length):
            first = start // TILE_SIDE
            return slice(first, first + divide_up(length, TILE_SIDE))

    engine_class = Faulty


class ShortLastBandIsDropped(Target):
    """A large layer is sent in whole bands only, so the rows after the last full band never arrive."""

    class Faulty(Engine):
        def band_count(self, height, band_rows):
            return height // band_rows

    engine_class = Faulty


class DigestOutlivesPartialUpdate(Target):
    """A whole update is skipped if it repeats the last whole one, although a region was changed between."""

    class Faulty(Engine):
        def forget_digest(self, texture):
            pass

    engine_class = Faulty


class OnlyTheNextCopyIsMarked(Target):
    """An update of a double-buffered texture marks only the copy that is drawn next."""

    class Faulty(Engine):
        def copies_to_mark(self, texture):
            return texture.copies[-1:]

    engine_class = Faulty


class EvictedTextureReturnsWithoutMips(Target):
    """Mips are built only if the data changed, so a texture that was evicted when idle comes back without."""

    class Faulty(Engine):
        def needs_new_mips(self, texture):
            return texture.has_mips and texture.changed

    engine_class = Faulty


class PoolConfusesFormatsOfOneSize(Target):
    """The pool matches storage by its bytes a texel, so one format is given the storage of another."""

    class Faulty(Engine):
        def pool_key(self, texture):
            texel_bytes = texture.texels[0, 0, 0].nbytes
            return texture.dimension, texture.texels.shape[:3], texel_bytes, texture.has_mips

    engine_class = Faulty


class HeapGrowthIgnoresHoles(Target):
    """A growing heap copies as many bytes as are in use, so it loses its last blocks if it has holes."""

    class Faulty(Engine):
        def bytes_to_carry_over(self, heap):
            return heap.used_bytes

    engine_class = Faulty


class BeltWrapsOverWaitingCopies(Target):
    """A full staging belt starts again at its beginning, over data whose copies have not been issued."""

    class Faulty(Engine):
        def make_room_on_belt(self):
            self.belt_head = 0

    engine_class = Faulty


class StorageTooLargeToPoolLeaks(Target):
    """Storage that is too large for the pool is dropped without being released."""

    class Faulty(Engine):
        def recycle_storage(self, texture, storage):
            if texture.texels.nbytes <= LARGEST_POOLED_BYTES:
                super().recycle_storage(texture, storage)

    engine_class = Faulty


class TextureWithoutStorageStaysRegistered(Target):
    """Disposing of a texture that has no storage returns early, so the engine keeps it and its host copy."""

    class Faulty(Engine):
        def dispose_texture(self, texture, description):
            if not texture.copies:
                return
            super().dispose_texture(texture, description)

    engine_class = Faulty
