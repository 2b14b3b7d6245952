"""Ten mistakes in the optimisations of `sprites.py`. Each class is a target with one of them."""

from sprites import Engine, Target


class AtlasIsClearedUnderWaitingSprites(Target):
    """A full atlas starts again without a flush, so sprites in the batch show their cells' new owners."""

    class Faulty(Engine):
        def clear_atlas(self):
            self.cells.clear()

    engine_class = Faulty


class RectanglesAreHalfFloats(Target):
    """A sprite's place and size are packed as half floats, which round whole numbers past 2,048."""

    class Faulty(Engine):
        rectangle_type = "f2"

    engine_class = Faulty


class CulledSpriteLosesItsUpdate(Target):
    """A frame ends by marking all its textures clean, even those that were culled and so never uploaded."""

    class Faulty(Engine):
        def show(self, frame):
            picture = super().show(frame)
            for sprite in frame.sprites:
                if sprite.texture:
                    sprite.texture.dirty = None
            return picture

    engine_class = Faulty


class CachedLayerOutlivesLoss(Target):
    """The record of what each layer holds survives a loss, so an unchanged layer is not drawn again."""

    class Faulty(Engine):
        def forget_layers(self):
            self.drawn = getattr(self, "drawn", {})

    engine_class = Faulty


class BlankTextureStaysSkipped(Target):
    """Only a whole upload decides if a texture is transparent, so one painted in parts is still skipped."""

    class Faulty(Engine):
        def track_blankness(self, texture, written):
            if written.shape == texture.texels.shape:
                super().track_blankness(texture, written)

    engine_class = Faulty


class CullingIgnoresScale(Target):
    """Culling gives a sprite its texture's size, so a larger one vanishes early at the left or top."""

    class Faulty(Engine):
        def bounds(self, sprite):
            if not sprite.texture:
                return super().bounds(sprite)
            height, width = sprite.texture.texels.shape[:2]
            return 0, 0, width, height

    engine_class = Faulty


class NewWrapStaysInAtlas(Target):
    """A texture leaves the atlas when its filters change, but not when only its wraps do."""

    class Faulty(Engine):
        def belongs_in_atlas(self, texture):
            if texture in self.cells:
                return texture.sampling[:3] == ("nearest", "nearest", "none")
            return super().belongs_in_atlas(texture)

    engine_class = Faulty


class SkippedMipsCountAsBuilt(Target):
    """Mips are not built while no filter reads them, and are taken to be fresh when one later does."""

    class Faulty(Engine):
        def refresh_mips(self, texture, image):
            super().refresh_mips(texture, image)
            texture.mips_are_stale = False

    engine_class = Faulty


class MeshBoundsIgnoreMovedInstances(Target):
    """A mesh's bounds follow its positions but not its offsets, so instances moved into view are culled."""

    class Faulty(Engine):
        def moves_bounds(self, attribute):
            return attribute == "positions"

    engine_class = Faulty


class OuterLayerMissesInnerRedraw(Target):
    """Drawing into a layer does not count as a change of it, so a cached layer that shows it goes stale."""

    class Faulty(Engine):
        def mark_redrawn(self, target):
            pass

    engine_class = Faulty
