"""TEX-18 to TEX-21: cube, array and 3D textures."""

from types import SimpleNamespace

import pytest

from refmodel import (
    DimensionNotImplemented,
    InvalidRegion,
    InvalidSource,
    Region,
    Texture,
    TextureSource,
    World,
)
from refmodel.core import observations as seen
from refmodel.core.conditions.values import NullOrCoversLayers
from refmodel.core.region import EMPTY, Box, bounding_box
from refmodel.core.steps import Area, Create, InvalidProgram, Mark, Paint, SetFields, Source, Special
from refmodel.textures.named_textures import NamedTextures

ALL = ("cube", "array", "3d")


def layered(dimension, width, height, layers, dimensions=ALL, **fields):
    source = TextureSource(width, height, dimension=dimension, layers=layers, **fields)
    return Texture(source, World(dimensions=dimensions))


@pytest.mark.parametrize("dimension", ALL)
def test_each_dimension_is_opted_in_to_by_itself(dimension):
    texture = layered(dimension, 2, 2, 6, [dimension])
    texture.source = texture.source
    assert (texture.dimension, texture.layers) == (dimension, 6)
    with pytest.raises(DimensionNotImplemented):
        layered(dimension, 2, 2, 6, set(ALL) - {dimension})
    with pytest.raises(DimensionNotImplemented):
        Texture(texture.source)


def test_a_2d_texture_has_one_layer_whatever_its_source_has():
    assert layered("2d", 2, 2, 0).layers == layered(None, 2, 2, 5).layers == 1


def test_a_source_without_the_field_is_refused_for_it():
    fields = vars(TextureSource(1, 1, dimension="array"))
    del fields["layers"]
    with pytest.raises(InvalidSource, match="layers must be a whole number"):
        Texture(SimpleNamespace(**fields), World(dimensions=ALL))


@pytest.mark.parametrize(
    ("dimension", "size", "level_texels"),
    [
        ("array", (4, 2, 5), [40, 10, 5]),
        ("array", (1, 1, 9), [9]),
        ("cube", (3, 3, 6), [54, 6]),
        ("3d", (4, 2, 5), [40, 4, 1]),
        ("3d", (1, 1, 9), [9, 4, 2, 1]),
        ("3d", (8, 1, 1), [8, 4, 2, 1]),
        ("3d", (1, 7, 2), [14, 3, 1]),
    ],
)
def test_only_a_3d_texture_halves_its_layers(dimension, size, level_texels):
    assert layered(dimension, *size).byte_length == 4 * level_texels[0]
    assert layered(dimension, *size, mipmaps=True).byte_length == 4 * sum(level_texels)


@pytest.mark.parametrize("layers", [0, -1, 1.5, "2", True, None])
def test_layers_are_a_whole_number(layers):
    with pytest.raises(InvalidSource) as refusal:
        layered("array", 1, 1, layers)
    assert (refusal.value.field, refusal.value.value) == ("layers", layers)


@pytest.mark.parametrize("size", [(2, 2, 5), (2, 2, 7), (2, 2, 12), (2, 3, 6), (3, 2, 6)])
def test_a_cube_has_six_square_layers(size):
    with pytest.raises(InvalidSource) as refusal:
        layered("cube", *size)
    assert str(refusal.value) == f"INVALID_SOURCE: a cube must be six square layers, not {size}"


def test_data_fills_every_layer():
    assert layered("3d", 2, 1, 3, data=bytes(24)).byte_length == 24
    with pytest.raises(InvalidSource, match="must be 24, not 8"):
        layered("3d", 2, 1, 3, data=bytes(8))


def test_the_dirty_region_spans_the_layers_announced():
    texture = layered("array", 4, 4, 6)
    texture.mark_dirty(Box(1, 0, 1, 1, 4, 2))
    texture.mark_dirty(Box(2, 2, 2, 1, 2, 1))
    assert texture.get_dirty_region(0) == Box(1, 0, 3, 3, 2, 4)
    assert texture.get_dirty_region(1) == Box(2, 2, 2, 1, 2, 1)


def test_a_rectangle_is_in_layer_0_and_a_box_without_layers_is_empty():
    assert bounding_box([Region(0, 0, 1, 1), Box(0, 0, 1, 1, 2, 1)]) == Box(0, 0, 1, 1, 0, 3)
    assert bounding_box([Box(1, 1, 1, 1, 2, 0)]) == EMPTY


@pytest.mark.parametrize("span", [(3, 1), (0, 4), (2, 2), (-1, 1), (0, -1), (0.5, 1), (0, 1.5)])
def test_a_region_outside_the_layers_is_refused(span):
    with pytest.raises(InvalidRegion):
        layered("array", 1, 1, 3).mark_dirty(Box(0, 0, 1, 1, *span))


def test_a_paint_goes_row_by_row_and_layer_by_layer():
    textures = NamedTextures()
    textures.apply(Create("a", Source(2, 3, (0, 0, 0, 0), dimension="array", layers=3)))
    textures.apply(Paint("a", Area(1, 1, 1, 2, 1, 2), (1, 1, 1, 1)))
    assert [at for at, red in enumerate(textures["a"].texture.data[::4]) if red] == [9, 11, 15, 17]
    textures.apply(Paint("a", data=(2, 2, 2, 2)))
    assert textures["a"].texture.data == bytes([2] * 72)


@pytest.mark.parametrize(
    "step",
    [
        Create("b", Source(1, 1, layers=1)),
        Create("b", Source(1, 1, dimension="array", layers=Special("undefined"))),
        Create("b", Source(1, 1, data=1, dimension="array", layers=1.5)),
        Mark("a", Area(0, 0, 1, 1)),
        Mark("a", Area(0, 0, 1, 1, z=0)),
        Mark("a", Area(0, 0, 1, 1, 0, 0)),
        Mark("flat", Area(0, 0, 1, 1, 0, 1)),
        SetFields("a", {"dimension": "3d"}),
        SetFields("flat", {"dimension": "array"}),
    ],
)
def test_no_program_does_what_is_open(step):
    textures = NamedTextures()
    textures.apply(Create("a", Source(1, 1, dimension="array", layers=2)))
    textures.apply(Create("flat", Source(1, 1)))
    with pytest.raises(InvalidProgram):
        textures.apply(step)


@pytest.mark.parametrize(
    ("z", "layers", "holds"),
    [(1, 2, True), (0, 4, True), (2, 1, False), (1, 1, False), (-1, 4, False), (1, 4, False)],
)
def test_a_region_covers_the_announced_layers_and_stays_inside(z, layers, holds):
    condition = NullOrCoversLayers(seen.BOX, first=1, last=2, layers=4)
    assert condition.holds({seen.BOX: Box(0, 0, 1, 1, z, layers)}) == holds
    assert condition.holds({seen.BOX: None})
    assert condition.expected().endswith("covers layers 1 to 2")
