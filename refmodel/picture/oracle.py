"""The `picture` profile: the PICT clauses.

`Stage` carries out each step on a model of the engine's resources. At a `show` the model paints the frame
that is due, with a range for each channel of each pixel. All clauses but the last demand those pixels, and
differ in the sprites that they answer for: `_clause_of` gives each sprite to one of them.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from refmodel.core import observations as seen
from refmodel.core.conditions.frames import Place, ShowsFrame
from refmodel.core.conditions.values import Equals
from refmodel.core.expectations import Expectation, PlannedStep
from refmodel.core.pixels import OPAQUE, RowRange, with_alphas
from refmodel.core.rows import map_rows
from refmodel.core.steps import Step
from refmodel.picture.canvas import Canvas
from refmodel.picture.sampling import is_texel_for_pixel, sprite_rows
from refmodel.picture.stage import Stage
from refmodel.resources import content_blame
from refmodel.resources.content_blame import ContentBlame
from refmodel.resources.meshes import EngineMesh
from refmodel.resources.requests import ShowRequest, SpriteRequest
from refmodel.resources.steps import DrawResource, Show, Sprite
from refmodel.resources.textures import EngineTexture

# In steps of a channel, for each time that the picture is stored.
TOLERANCE = 2
PLAIN, AFTER_A_LOSS = "PICT-1", "PICT-5"
TRANSLUCENT, FILTERED, MESH, LAYER = "PICT-7", "PICT-8", "PICT-9", "PICT-10"
BY_HISTORY = {
    content_blame.NEW_TEXTURE: PLAIN,
    content_blame.UPDATED: "PICT-2",
    content_blame.OTHER_SOURCE: "PICT-3",
    content_blame.REDEFINED: "PICT-4",
    content_blame.AFTER_A_LOSS: AFTER_A_LOSS,
    content_blame.UNDISTURBED: "PICT-6",
}
# A wrong frame breaks only the first of these that it is wrong for.
PLAINEST_FIRST = [*BY_HISTORY.values(), TRANSLUCENT, FILTERED, MESH, LAYER]
NO_ERROR = Expectation("PICT-11", Equals(seen.ERROR, None), "error")


class PictureOracle:
    def __init__(self) -> None:
        self.resources = Stage()
        self.needs = self.resources.kinds
        self._history = ContentBlame(self.resources)

    def plan(self, index: int, step: Step) -> PlannedStep:
        self._history.follow(step)
        request, expectations = self.resources.apply(step), [NO_ERROR]
        self.resources.reach.climb("steps", index + 1)
        if isinstance(step, Show) and isinstance(request, ShowRequest) and not self.resources.is_lost:
            expectations += self._frame_shows_its_sprites(step, request)
        return PlannedStep(request, expectations, NO_ERROR.clause)

    def _frame_shows_its_sprites(self, step: Show, request: ShowRequest) -> Iterator[Expectation]:
        """PICT-1 to PICT-10."""
        # A sprite that lies outside the frame does not show that its texture is right.
        in_view = [each.name for each in request.sprites if _is_in_view(each, request)]
        in_view += [each.name for layer in step.layers for each in layer.sprites]
        draws = (DrawResource(name, read=step.read) for name in dict.fromkeys(in_view))
        histories = {each.name: self._history.clause_of(each) for each in draws}
        if not step.read:
            return
        layers: dict[str, list[RowRange]] = {}
        for layer, own in zip(step.layers, request.layers, strict=True):
            canvas = Canvas(own.width, own.height)
            self._paint(canvas, layer.sprites, own.sprites, layers)
            layers[layer.name] = map_rows(lambda row: row.widened(TOLERANCE), canvas.rows)
        canvas = Canvas(step.width, step.height)
        painted = self._paint(canvas, step.sprites, request.sprites, layers)
        judged = defaultdict(list, {PLAIN: [0]})
        for number, (sprite, _) in enumerate(painted, 1):
            judged[self._clause_of(sprite, histories[sprite.name])].append(number)
        rows, places = map_rows(_as_judged, canvas.rows), [canvas.frame, *(place for _, place in painted)]
        for clause in filter(judged.__contains__, PLAINEST_FIRST):
            yield Expectation(clause, ShowsFrame(seen.PIXELS, rows, places, judged[clause]), "the picture")

    def _paint(
        self,
        canvas: Canvas,
        sprites: Sequence[Sprite],
        copies: Sequence[SpriteRequest],
        layers: dict[str, list[RowRange]],
    ) -> list[tuple[Sprite, Place]]:
        painted, rows = [], dict[Sprite, list[RowRange]]()
        originals = (each for each in sprites for _ in range(each.times))
        for number, (sprite, copy) in enumerate(zip(originals, copies, strict=True), 1):
            if (look := replace(sprite, x=0, y=0, style=0)) not in rows:
                rows[look] = layers.get(sprite.name) or self._rows_of(sprite)
            if place := canvas.paint(copy, rows[look], f"sprite {number} ({copy.type} “{sprite.name}”)"):
                painted.append((sprite, place))
        return painted

    def _rows_of(self, sprite: Sprite) -> list[RowRange]:
        if isinstance(mesh := self.resources.by_name[sprite.name], EngineMesh):
            return [RowRange(row, row) for row in mesh.rows()]
        return sprite_rows(self.resources.named(sprite.name, EngineTexture), sprite)

    def _clause_of(self, sprite: Sprite, history: str) -> str:
        shown = self.resources.by_name[sprite.name]
        if history == content_blame.AFTER_A_LOSS:
            return AFTER_A_LOSS
        if not isinstance(shown, EngineTexture):
            return MESH if isinstance(shown, EngineMesh) else LAYER
        if shown.step.translucent:
            return TRANSLUCENT
        return BY_HISTORY[history] if is_texel_for_pixel(shown, sprite) else FILTERED


def _is_in_view(sprite: SpriteRequest, frame: ShowRequest) -> bool:
    return -sprite.width < sprite.x < frame.width and -sprite.height < sprite.y < frame.height


def _as_judged(row: RowRange) -> RowRange:
    """A frame's alpha is open."""
    lows, highs = row.widened(TOLERANCE)
    return RowRange(with_alphas(lows, 0), with_alphas(highs, OPAQUE))
