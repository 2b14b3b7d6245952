"""A frame's sprites as a scene of pygfx's stock objects and materials, which live from frame to frame."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from math import pi

import numpy as np
import pygfx as gfx

from conformance.kit import Sprite

MESH_MATERIALS = {
    "basic": gfx.MeshBasicMaterial,
    "phong": gfx.MeshPhongMaterial,
    "standard": partial(gfx.MeshStandardMaterial, roughness=1, metalness=0),
}
STYLES = (*MESH_MATERIALS, "image")
CORNERS = np.array([(0, 0, 0), (0, 1, 0), (1, 1, 0), (1, 0, 0)], np.float32)


class Stage:
    def __init__(self, target: object, *, is_opaque: bool) -> None:
        """`target` is a canvas or a Texture. Unless it `is_opaque`, its alpha does not matter."""
        self._is_opaque = is_opaque
        self._renderer = gfx.WgpuRenderer(target, pixel_scale=1, ppaa="none")
        self._camera = gfx.OrthographicCamera(maintain_aspect=False)
        self._camera.local.scale_y = -1
        self._backdrop, self._sprites = gfx.Background.from_color("#000"), gfx.Group()
        # A diffuse surface reflects 1/π of it.
        self._scene = gfx.Scene().add(gfx.AmbientLight("#fff", pi), self._backdrop, self._sprites)
        self._pools: dict[str, list[gfx.WorldObject]] = defaultdict(list)
        self._quads: dict[int, gfx.Geometry] = {}
        self._vertex_materials: dict[str, gfx.Material] = {}

    def render(self, width: int, height: int, sprites: Sequence[Sprite]) -> None:
        used = Counter[str]()
        objects = [self._object_of(sprite, depth, used) for depth, sprite in enumerate(sprites)]
        if objects != list(self._sprites.children):
            self._sprites.clear()
            self._sprites.add(*objects)
        # pygfx clears to transparent black, which only blending can tell from opaque black.
        self._backdrop.visible = self._is_opaque or any(sprite.translucent for sprite in sprites)
        _change(self._camera, width=width, height=height, depth_range=(0, len(sprites) + 1))
        self._camera.local.position = width / 2, height / 2, len(sprites)
        self._renderer.render(self._scene, self._camera)

    def _object_of(self, sprite: Sprite, depth: int, used: Counter[str]) -> gfx.WorldObject:
        style = _style_of(sprite)
        if sprite.mesh:
            if style not in self._vertex_materials:
                self._vertex_materials[style] = MESH_MATERIALS[style](color_mode="vertex", alpha_mode="solid")
            _change(sprite.mesh, material=self._vertex_materials[style])
            sprite.mesh.local.position = sprite.x, sprite.y, depth
            return sprite.mesh
        pool = self._pools[style]
        if used[style] == len(pool):
            pool.append(_new_object(style))
        pooled = pool[used[style]]
        used[style] += 1
        _change(pooled.material, alpha_mode="blend" if sprite.translucent else "solid")
        if style == "image":
            _set_image(pooled, sprite, depth)
        else:
            self._set_quad(pooled, sprite, depth)
        return pooled

    def _set_quad(self, quad: gfx.Mesh, sprite: Sprite, depth: int) -> None:
        if sprite.tiles not in self._quads:
            self._quads[sprite.tiles] = gfx.Geometry(
                indices=[[0, 1, 2], [0, 2, 3]],
                positions=CORNERS,
                normals=facing_the_camera(len(CORNERS)),
                texcoords=CORNERS[:, :2] * sprite.tiles,
            )
        _change(quad, geometry=self._quads[sprite.tiles])
        _change(quad.material, map=_map_of(sprite))
        quad.local.position = sprite.x, sprite.y, depth
        quad.local.scale = sprite.width, sprite.height, 1


def facing_the_camera(count: int) -> np.ndarray:
    return np.tile(np.array([0, 0, 1], np.float32), (count, 1))


def _change(owner: object, **values: object) -> None:
    """Setting what is already so is slow, and could refresh what has gone stale."""
    for name, value in values.items():
        if getattr(owner, name, None) != value:
            setattr(owner, name, value)


def _map_of(sprite: Sprite) -> gfx.TextureMap:
    return sprite.layer.map if sprite.layer else sprite.texture.resource


def _style_of(sprite: Sprite) -> str:
    if sprite.style == "image" and not _can_be_an_image(sprite):
        return "basic"
    return str(sprite.style)


def _can_be_an_image(sprite: Sprite) -> bool:
    """An Image has one filter for everything, and clamps."""
    if sprite.mesh or sprite.tiles > 1:
        return False
    map = _map_of(sprite)
    has_one_filter = map.mag_filter == map.min_filter == map.mipmap_filter
    return bool(has_one_filter and map.wrap_s == map.wrap_t == "clamp")


def _new_object(style: str) -> gfx.WorldObject:
    if style == "image":
        return gfx.Image(gfx.Geometry(), gfx.ImageBasicMaterial(clim=(0, 255)))
    return gfx.Mesh(None, MESH_MATERIALS[style]())


def _set_image(image: gfx.Image, sprite: Sprite, depth: int) -> None:
    map = _map_of(sprite)
    _change(image.geometry, grid=map.texture)
    _change(image.material, interpolation=map.mag_filter)
    across, down = sprite.width / map.texture.size[0], sprite.height / map.texture.size[1]
    # Its origin is the centre of the first texel.
    image.local.position = sprite.x + across / 2, sprite.y + down / 2, depth
    image.local.scale = across, down, 1
