"""An engine's resources, with the meshes, the frames and the kinds that only `picture` has."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from refmodel.core.steps import InvalidProgram, Step, require
from refmodel.picture.sampling import is_texel_for_pixel, size_on_screen
from refmodel.resources.engine import Resources
from refmodel.resources.meshes import EngineMesh
from refmodel.resources.requests import LayerRequest, ShowRequest, SpriteRequest
from refmodel.resources.steps import (
    RGBA8,
    ChangeMesh,
    Copy,
    DefineBuffer,
    DefineMesh,
    DefineTarget,
    DefineTexture,
    DrawResource,
    ReadBack,
    SetSampling,
    Show,
    Sprite,
)
from refmodel.resources.targets import further_kinds
from refmodel.resources.textures import OPAQUE_SOURCES, EngineTexture

# The least that WebGL2 guarantees of a render target.
MAX_FRAME_SIDE = 2048
MAX_SPRITES, MAX_STYLES, MAX_FILTERED_PIXELS = 5000, 4, 4096
FACTORS = (1, 2, 3, 4)
POSITION_BYTES = 12


class Stage(Resources):
    TARGET_KIND = "render-layers"
    ARE_TEXTURES_OPAQUE = True

    def _request(self, step: Step) -> Step:
        if isinstance(step, DefineBuffer | DrawResource | Copy | ReadBack):
            raise InvalidProgram("this profile has no such step")
        require(not (isinstance(step, DefineTarget) and any(further_kinds(step))), "a layer is plain RGBA8")
        if isinstance(step, Show):
            return self._show(step)
        if not isinstance(step, DefineMesh | ChangeMesh):
            request = super()._request(step)
            if isinstance(step, DefineTexture | SetSampling):
                self.kinds.update(_kinds_of(self.named(step.name, EngineTexture)))
            return request
        if self.is_lost:
            self.kinds.add("while-lost")
        return self._define_mesh(step) if isinstance(step, DefineMesh) else self._change_mesh(step)

    def _define_mesh(self, step: DefineMesh) -> Step:
        mesh = EngineMesh(step)
        self.kinds.add("meshes")
        if step.instances:
            self.kinds.add("instances")
        if step.colors == "uint8":
            self.kinds.add("byte-colors")
        self.reach.climb("index", mesh.highest_index)
        self.reach.climb("buffer-bytes", POSITION_BYTES * max(mesh.highest_index + 1, step.instances))
        return mesh.request(redefines=bool(self._replace(step.name, mesh)))

    def _change_mesh(self, step: ChangeMesh) -> Step:
        return self.named(step.name, EngineMesh).change(step)

    def _show(self, step: Show) -> ShowRequest:
        if self.is_lost:
            self.kinds.add("drawing-while-lost")
        self.reach.climb("side", max(step.width, step.height))
        layers: list[LayerRequest] = []
        for layer in step.layers:
            target = self.named(layer.name, DefineTarget)
            require(all(each.name != layer.name for each in layers), "a layer is drawn once in a frame")
            sprites = self._sprites(layer.sprites, target.width, target.height, layers)
            layers.append(LayerRequest(layer.name, target.width, target.height, sprites))
        sprites = self._sprites(step.sprites, step.width, step.height, layers)
        every = [*sprites, *(each for layer in layers for each in layer.sprites)]
        meshes = [each.name for each in every if each.type == "mesh"]
        require(len(meshes) == len(set(meshes)), "a mesh is shown once in a frame")
        self.reach.climb("sprites", len(every))
        for name in dict.fromkeys(each.name for each in every):
            self._climb(DrawResource(name))
        return ShowRequest(step.width, step.height, sprites, layers, step.read and not self.is_lost)

    def _sprites(
        self, sprites: Sequence[Sprite], width: int, height: int, layers: Sequence[LayerRequest]
    ) -> list[SpriteRequest]:
        is_legal = min(width, height) >= 1 and max(width, height) <= MAX_FRAME_SIDE
        require(is_legal, f"a frame has 1 to {MAX_FRAME_SIDE} pixels a side")
        require(all(each.times >= 1 for each in sprites), "a sprite is there at least once")
        require(sum(each.times for each in sprites) <= MAX_SPRITES, f"it has at most {MAX_SPRITES} sprites")
        return [copy for each in sprites for copy in _copies(self._sprite(each, layers), each.times, width)]

    def _sprite(self, sprite: Sprite, layers: Sequence[LayerRequest]) -> SpriteRequest:
        require(sprite.name in self.by_name, f"there is no resource {sprite.name!r}")
        require(0 <= sprite.style < MAX_STYLES, f"a style is below {MAX_STYLES}")
        require(max(abs(sprite.x), abs(sprite.y)) < 1 << 14, "a sprite lies near its frame")
        shown = self.by_name[sprite.name]
        plain = SpriteRequest(
            sprite.name, "texture", sprite.x, sprite.y, 0, 0, sprite.tiles, False, sprite.style
        )
        if isinstance(shown, EngineTexture):
            self.kinds.update(_kinds_to_show(shown, sprite))
            width, height = size_on_screen(shown, sprite)
            return replace(plain, width=width, height=height, translucent=shown.step.translucent)
        require(sprite.magnify == sprite.minify == sprite.tiles == 1, "only a texture is scaled or tiled")
        if isinstance(shown, EngineMesh):
            return replace(plain, type="mesh", width=shown.width, height=shown.height)
        target = self.named(sprite.name, DefineTarget)
        require(any(each.name == sprite.name for each in layers), "a layer is drawn before it is shown")
        return replace(plain, type="target", width=target.width, height=target.height)


def _copies(sprite: SpriteRequest, times: int, frame_width: int) -> Iterator[SpriteRequest]:
    across = max((frame_width - sprite.x) // sprite.width, 1)
    yield sprite
    for row, column in (divmod(number, across) for number in range(1, times)):
        yield replace(sprite, x=sprite.x + column * sprite.width, y=sprite.y + row * sprite.height)


def _kinds_of(texture: EngineTexture) -> Iterator[str]:
    step, sampling = texture.step, texture.sampling
    require((step.dimension, step.format) == ("2d", RGBA8), "a sprite's texture is 2D rgba8unorm")
    is_nearest = sampling.filter == sampling.min_filter == "nearest"
    if step.translucent:
        require(step.source not in OPAQUE_SOURCES, "the browser premultiplies that source as it holds it")
        require(is_nearest, "filtering translucent texels is open")
        yield "translucent-sprites"
    if not is_nearest:
        yield "scaled-sprites"
    if set(sampling.wrap) != {"clamp-to-edge"}:
        yield "tiled-sprites"


def _kinds_to_show(texture: EngineTexture, sprite: Sprite) -> Iterator[str]:
    if is_texel_for_pixel(texture, sprite):
        return
    require(not texture.step.translucent, "a translucent sprite is drawn texel for pixel")
    require({sprite.magnify, sprite.minify, sprite.tiles} <= set(FACTORS), "a factor is from 1 to 4")
    require(1 in (sprite.magnify, sprite.minify) and sprite.minify != 3, "it is minified by 2 or 4 alone")
    require(not any(side % sprite.minify for side in texture.sizes[0][:2]), "it must come to whole pixels")
    width, height = size_on_screen(texture, sprite)
    is_small = max(width * height, texture.step.width * texture.step.height) <= MAX_FILTERED_PIXELS
    require(is_small, f"a filtered sprite has at most {MAX_FILTERED_PIXELS} pixels and texels")
    if len(texture.sizes) > 1 and sprite.minify > 1:
        require("mipmap" in texture.sampling.min_filter, "whether it is kept to level 0 is for `content`")
    if sprite.magnify > 1 or sprite.minify > 1:
        yield "scaled-sprites"
    if sprite.tiles > 1:
        yield "tiled-sprites"
