"""Draws frames of sprites into a render texture, since a window takes its time to change its size."""

from collections.abc import Sequence

import numpy as np
import raylib as rl

from backends.adapters.raylib.meshes import upload
from backends.adapters.raylib.textures import Struct, copy_upside_down
from conformance.kit import Frame, Sprite

CORNERS = np.array([[0, 0, 0], [0, 1, 0], [1, 1, 0], [1, 0, 0]], np.float32)
TRIANGLES = np.array([0, 1, 2, 0, 2, 3], np.uint16)


class Stage:
    def __init__(self) -> None:
        self._screen = rl.LoadRenderTexture(1, 1)
        self._quad = upload(2, CORNERS, texcoords=CORNERS[:, :2].copy(), indices=TRIANGLES)
        self._plain, self._textured = rl.LoadMaterialDefault(), rl.LoadMaterialDefault()

    def show(self, frame: Frame) -> int:
        if (self._screen.texture.width, self._screen.texture.height) != (frame.width, frame.height):
            rl.UnloadRenderTexture(self._screen)
            self._screen = rl.LoadRenderTexture(frame.width, frame.height)
        rl.BeginDrawing()
        for layer in frame.layers:
            self._paint(layer.target, layer.sprites)
        self._paint(self._screen, frame.sprites)
        rl.EndDrawing()
        return int(self._screen.texture.id)

    def unload(self) -> None:
        rl.UnloadRenderTexture(self._screen)
        rl.UnloadMesh(self._quad)
        # UnloadMaterial would also unload the last texture, which is not the material's own.
        rl.MemFree(self._textured.maps)
        rl.UnloadMaterial(self._plain)

    def _paint(self, target: Struct, sprites: Sequence[Sprite]) -> None:
        rl.BeginTextureMode(target)
        rl.ClearBackground(rl.BLACK)
        for sprite in sprites:
            self._draw(sprite)
        rl.EndTextureMode()

    def _draw(self, sprite: Sprite) -> None:
        x, y, texture = sprite.x, sprite.y, sprite.texture
        if sprite.layer is not None:
            copy_upside_down(sprite.layer.texture, x, y)
        elif sprite.mesh is not None:
            _draw_mesh(sprite.mesh, self._plain, rl.MatrixTranslate(x, y, 0))
        elif sprite.style == "material" and sprite.tiles == 1:
            self._textured.maps[rl.MATERIAL_MAP_ALBEDO].texture = texture
            scale = rl.MatrixScale(sprite.width, sprite.height, 1)
            _draw_mesh(self._quad, self._textured, rl.MatrixMultiply(scale, rl.MatrixTranslate(x, y, 0)))
        else:
            source = 0, 0, texture.width * sprite.tiles, texture.height * sprite.tiles
            rl.DrawTexturePro(texture, source, (x, y, sprite.width, sprite.height), (0, 0), 0, rl.WHITE)


def _draw_mesh(mesh: Struct, material: Struct, transform: Struct) -> None:
    # A mesh is drawn at once, and the sprites beneath it are still in the batch.
    rl.rlDrawRenderBatchActive()
    rl.DrawMesh(mesh, material, transform)
