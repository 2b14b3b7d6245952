"""What an engine's texture must hold, texel by texel."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import chain, count
from math import prod
from typing import get_args

from refmodel.core.encodings import ENCODINGS, Encoded
from refmodel.core.mip_levels import Size, chain_sizes
from refmodel.core.rows import Data, data_of, map_rows
from refmodel.core.steps import require
from refmodel.resources.pictures import Cell, Picture, Row, painted, picture, tile_for, with_a_spot
from refmodel.resources.requests import CopyRequest, FullSampling, TextureRequest, UpdateRequest
from refmodel.resources.steps import RGBA8, Copy, DefineTexture, ImageSource, Sampling, Update, UpdateArea
from refmodel.textures.source import FILTERS, WORDS

Values = Sequence[float | None]
"""Four for each texel of a row, as a shader fetches them. None is open."""

CUBE_FACES = 6
# The side is the least that WebGPU guarantees, and the layers the least that WebGL2 does.
MAX_SIDE, MAX_LAYERS, MAX_TEXELS = 8192, 256, 1 << 22
IMAGE_SOURCES = get_args(ImageSource)
# The browser premultiplies these as it holds them, which loses the colour of a texel that is not opaque.
OPAQUE_SOURCES = ("canvas", "video-frame")
# So that an update with a small seed never repeats what a level was given.
SEEDS_PER_LEVEL = 1000


@dataclass
class SharedSource:
    levels: list[Picture]
    """What a texture that is made from it now would hold."""
    textures: list["EngineTexture"] = field(default_factory=list)


class EngineTexture:
    source: SharedSource
    in_place: bool

    def __init__(
        self, step: DefineTexture, sharing: "EngineTexture | None", *, is_opaque: bool = False
    ) -> None:
        self._copied: list[UpdateArea] = []
        """What only the GPU has."""
        self.is_opaque = is_opaque or step.source in OPAQUE_SOURCES
        require(step.format in ENCODINGS, f"unknown format {step.format!r}")
        self.step, self.encoding, self.is_image = step, ENCODINGS[step.format], step.source in IMAGE_SOURCES
        size = step.width, step.height, CUBE_FACES if step.dimension == "cube" else step.layers
        self._require_legal(size)
        self.sizes = [size] if step.mipmaps == "none" else chain_sizes(size, is_volume=step.dimension == "3d")
        self.set_sampling(step.sampling)
        given = self.sizes if step.mipmaps == "supplied" else [size]
        if sharing:
            require(sharing.step.data is not None and step.data is not None, "a shared source has data")
            require(_shape(sharing.step) == _shape(step), "textures of one source are described alike")
            self.source, self.in_place = sharing.source, sharing.in_place
            sharing.forget_copies()
        else:
            seeds = [] if step.data is None else count(step.data, SEEDS_PER_LEVEL)
            levels = [self._picture(step, seed, each) for seed, each in zip(seeds, given, strict=False)]
            self.source, self.in_place = SharedSource(levels), step.in_place
        self.source.textures.append(self)
        self.levels = [list(level) for level in self.source.levels]
        """Empty until it has data."""

    def request(self, *, redefines: bool) -> TextureRequest:
        step, (width, height, layers) = self.step, self.sizes[0]
        data = [] if step.source_of else list(map(self._data, self.levels))
        described = (
            step.dimension,
            step.format,
            width,
            height,
            layers,
            step.mipmaps,
            step.flip_y,
            step.premultiply,
        )
        source = step.source, data, step.source_of, self.encoding.array, self.encoding.block, self.in_place
        return TextureRequest(step.name, redefines, *described, self.sampling, *source)

    def kinds(self) -> Iterator[str]:
        step, of_source = self.step, "images" if self.is_image else "arrays"
        yield from {step.dimension, step.format} - {"2d", RGBA8}
        is_needed = {
            f"{step.mipmaps}-mips": step.mipmaps != "none",
            step.source: self.is_image,
            "views": step.source == "view",
            f"flip-{of_source}": step.flip_y,
            f"premultiply-{of_source}": step.premultiply,
            "shared-sources": bool(step.source_of),
            "late-data": step.data is None,
            "wrap-per-axis": len(set(self.sampling.wrap)) > 1,
        }
        yield from filter(is_needed.get, is_needed)

    def set_sampling(self, sampling: Sampling) -> None:
        min_filters = FILTERS if self.step.mipmaps == "none" else WORDS["min_filter"]
        require(sampling.filter in FILTERS and sampling.min_filter in min_filters, "the filters do not fit")
        require(set(sampling.wrap) <= set(WORDS["wrap"]), "unknown wrap")
        is_linear = "linear" in sampling.filter + sampling.min_filter
        require(self.encoding.is_filterable or not is_linear, f"{self.step.format} cannot be filtered")
        self.sampling = FullSampling(sampling.filter, sampling.min_filter, sampling.wrap)
        self.forget_copies()

    @property
    def is_plain(self) -> bool:
        """Only such a texture is copied or read back."""
        step = self.step
        is_converted = self.is_image or step.flip_y or step.premultiply
        return (
            (step.dimension, step.format, step.mipmaps) == ("2d", RGBA8, "none")
            and bool(self.levels)
            and not is_converted
        )

    def snapshot(self) -> "EngineTexture":
        """Later changes do not show in it."""
        frozen = copy(self)
        frozen.levels = [list(level) for level in self.levels]
        return frozen

    def copy_from(self, source: "EngineTexture", step: Copy) -> CopyRequest:
        require(self.is_plain and source.is_plain, "only a plain texture is copied")
        require(self.source.textures == [self], "nothing is copied into a texture that shares its source")
        area = step.region or UpdateArea(0, 0, *source.sizes[0][:2])
        columns, rows = source._places(area, source.sizes[0])
        box = replace(area, x=step.x, y=step.y)
        self._paint(
            self.levels,
            0,
            box,
            map_rows(lambda row: row[columns.start : columns.stop], [source.levels[0][row] for row in rows]),
        )
        self._paint(self.source.levels, 0, box, None)
        self._copied.append(box)
        return CopyRequest(step.name, step.copy_of, area.x, area.y, box.x, box.y, box.width, box.height)

    def forget_copies(self) -> None:
        """The engine may now upload the application's own data again."""
        while self._copied:
            self._paint(self.levels, 0, self._copied.pop(), None)

    @property
    def takes_regions(self) -> bool:
        return bool(self.levels) and not self.is_image and not self.step.flip_y

    def update(self, step: Update) -> UpdateRequest:
        require(0 <= step.level < (len(self.levels) or 1), "the application gives no such level")
        require(
            step.announced or (self.step.data is not None and not self.is_image), "it has no array to edit"
        )
        width, height, layers = self.sizes[step.level]
        box = step.region or UpdateArea(0, 0, width, height, 0, layers)
        require(self.takes_regions or not step.region, "this texture is only updated whole")
        columns, rows = self._places(box, self.sizes[step.level])
        cells = self._picture(step, step.data, (box.width, box.height, box.layers))
        self.levels = self.levels or [[(None,) * len(columns)] * len(rows)]
        self.forget_copies()
        # Whether the source itself changes depends on how the engine takes updates.
        for levels in (self.source.levels, *(each.levels for each in self.source.textures)):
            self._paint(levels, step.level, box, cells if levels is self.levels and step.announced else None)
        region = box.x, box.y, box.z, box.width, box.height, box.layers
        return UpdateRequest(step.name, step.level, *region, self._data(cells), step.announced)

    def is_open(self, level: int) -> bool:
        """Whether any texel is."""
        return any(map_rows(lambda row: None in row, self.levels[level]))

    def values(self, level: int) -> list[Values]:
        """For each row of texels."""
        (width, height, layers), block = self.sizes[level], self.encoding.block
        fetched = partial(_fetched, self.step.format, self.step.premultiply)

        def of_row(row: Row) -> Values:
            texels = row if block.width == 1 else (row[x // block.width] for x in range(width))
            return tuple(chain.from_iterable(map(fetched, texels)))

        rows, per_layer = map_rows(of_row, self.levels[level]), block.rows(height)
        order = range(height)[::-1] if self.step.flip_y else range(height)
        return [rows[z * per_layer + y // block.height] for z in range(layers) for y in order]

    def _paint(self, levels: list[Picture], level: int, box: UpdateArea, cells: Picture | None) -> None:
        """With None the box becomes open."""
        columns, rows = self._places(box, self.sizes[level])
        if not levels:
            return
        new = cells or [(None,) * len(columns)] * len(rows)
        changed = map_rows(painted, [levels[level][row] for row in rows], [columns.start] * len(rows), new)
        for place, row in zip(rows, changed, strict=True):
            levels[level][place] = row

    def _data(self, rows: Picture) -> Data:
        format = self.step.format
        return data_of(map_rows(lambda row: b"".join([_encoded(format, cell)[0] for cell in row]), rows))

    def _grid(self, size: Size) -> Size:
        return self.encoding.block.columns(size[0]), self.encoding.block.rows(size[1]), size[2]

    def _places(self, box: UpdateArea, size: Size) -> tuple[range, list[int]]:
        """The columns of the box's cells, and their rows in the level's picture."""
        block, (_, rows, _) = self.encoding.block, self._grid(size)
        axes = zip(
            (box.x, box.y, box.z), (box.width, box.height, box.layers), size, (*block[:2], 1), strict=True
        )
        spans = []
        for start, length, side, unit in axes:
            require(0 <= start < start + length <= side, "the region must be inside its level")
            require(
                start % unit == 0 and (length % unit == 0 or start + length == side),
                "it must be whole blocks",
            )
            spans.append(range(start // unit, -(-(start + length) // unit)))
        return spans[0], [z * rows + y for z in spans[2] for y in spans[1]]

    def _picture(self, step: DefineTexture | Update, seed: int, size: Size) -> Picture:
        rows = picture(
            seed,
            self._grid(size),
            step.fill,
            tile_for(self.sizes[0], self.step.data or 0),
            is_narrow=self.step.mipmaps == "generated",
            is_opaque=self.is_opaque,
        )
        return rows if step.spot is None else with_a_spot(rows, step.spot)

    def _require_legal(self, size: Size) -> None:
        step, block, (width, height, layers) = self.step, self.encoding.block, size
        is_small = max(width, height) <= MAX_SIDE and layers <= MAX_LAYERS and prod(size) <= MAX_TEXELS
        require(
            min(size) >= 1 and is_small,
            f"a texture has 1 to {MAX_TEXELS} texels, and at most {MAX_SIDE} a side",
        )
        require(step.dimension != "3d" or max(size) <= MAX_LAYERS, f"a volume is at most {MAX_LAYERS} a side")
        is_flat, is_compressed = step.dimension == "2d", block.width > 1
        require(
            step.layers == 1 or step.dimension in ("array", "3d"),
            "only an array or a volume names its layers",
        )
        require(step.dimension != "cube" or width == height, "a cube map is square")
        require(width % block.width == height % block.height == 0, "a compressed texture is whole blocks")
        require(not (is_compressed and step.dimension == "3d"), "a volume is not compressed")
        require(
            step.mipmaps != "generated" or self.encoding.has_generated_mips, "no API generates such levels"
        )
        is_plain = is_flat and step.mipmaps != "supplied"
        if self.is_image:
            require(
                is_plain and step.format.startswith(RGBA8) and step.data is not None, "an image is 2D RGBA8"
            )
        require(not step.flip_y or (is_plain and not is_compressed), "only a plain 2D texture is flipped")
        require(not step.premultiply or (is_plain and step.format == RGBA8), "only 2D RGBA8 is premultiplied")
        require(
            step.source != "bitmap" or not (step.flip_y or step.premultiply),
            "that is open for an ImageBitmap",
        )
        require(step.data is not None or step.mipmaps != "supplied", "supplied levels need data")


def _shape(step: DefineTexture) -> tuple[object, ...]:
    return (
        step.width,
        step.height,
        step.layers,
        step.dimension,
        step.format,
        step.source,
        step.mipmaps == "supplied",
        step.translucent,
    )


@lru_cache(1 << 16)
def _encoded(format: str, color: bytes) -> Encoded:
    return ENCODINGS[format].encode(color)


@lru_cache(1 << 16)
def _fetched(format: str, is_premultiplied: bool, cell: Cell) -> Values:
    if cell is None:
        return (None,) * 4
    if is_premultiplied:
        cell = bytes([*(round(channel * cell[3] / 255) for channel in cell[:3]), cell[3]])
    _, values = _encoded(format, cell)
    return (*values, 1) if len(values) == 3 else (*values, *[None] * (4 - len(values)))
