"""TEX-2 to TEX-6, TEX-9 and TEX-10: what a source means."""

import tracemalloc
from array import array
from random import Random

import pytest

from refmodel import DimensionNotImplemented, InvalidSource, Texture, TextureSource, World
from refmodel.textures.source import like_min_filters

MIP_FILTERS = [
    "nearest-mipmap-nearest",
    "nearest-mipmap-linear",
    "linear-mipmap-nearest",
    "linear-mipmap-linear",
]
DEFAULTS = {
    "dimension": "2d",
    "filter": "linear",
    "min_filter": "linear",
    "wrap": "clamp-to-edge",
    "color_space": "linear",
    "mipmaps": False,
    "anisotropy": 1,
    "role": None,
    "data": None,
}


def texture_of(width=3, height=2, **fields):
    return Texture(TextureSource(width, height, **fields), World())


def test_omitted_fields_read_as_their_defaults():
    texture = texture_of()
    assert {name: getattr(texture, name) for name in DEFAULTS} == DEFAULTS
    assert (texture.width, texture.height) == (3, 2)
    assert texture.mipmaps is False


@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("dimension", ["2d"]),
        ("filter", ["nearest", "linear"]),
        ("min_filter", ["nearest", "linear", *MIP_FILTERS]),
        ("wrap", ["clamp-to-edge", "repeat", "mirrored-repeat"]),
        ("color_space", ["srgb", "linear"]),
        ("role", ["color", "data"]),
        ("anisotropy", [1, 2, 1000]),
    ],
)
def test_a_named_field_reads_back_unchanged(field, values):
    assert [getattr(texture_of(mipmaps=True, **{field: value}), field) for value in values] == values


def test_the_role_decides_the_colour_space_unless_one_is_named():
    assert texture_of(role="color").color_space == "srgb"
    assert texture_of(role="data").color_space == "linear"
    assert texture_of(role="color", color_space="linear").color_space == "linear"


def test_the_minification_filter_follows_the_filter():
    assert texture_of(filter="nearest").min_filter == "nearest"
    assert texture_of(filter="nearest", mipmaps=True).min_filter == "nearest-mipmap-nearest"
    assert texture_of(mipmaps=True).min_filter == "linear-mipmap-linear"
    assert texture_of(min_filter="nearest").min_filter == "nearest"


@pytest.mark.parametrize(
    ("width", "height", "texels"),
    [(1, 1, 1), (4, 4, 16 + 4 + 1), (5, 3, 15 + 2 + 1), (8, 2, 16 + 4 + 2 + 1), (1, 7, 7 + 3 + 1)],
)
def test_the_size_takes_in_every_level(width, height, texels):
    assert texture_of(width, height).byte_length == 4 * width * height
    assert texture_of(width, height, mipmaps=True).byte_length == 4 * texels


def test_any_chain_has_the_levels_of_the_graphics_apis():
    random = Random(5)
    for _ in range(30):
        width, height = random.randint(1, 5000), random.randint(1, 70)
        levels = range(max(width, height).bit_length())
        texels = sum((width >> level or 1) * (height >> level or 1) for level in levels)
        assert texture_of(width, height, mipmaps=True).byte_length == 4 * texels


def test_a_texture_of_four_gibibytes_allocates_nothing():
    tracemalloc.start()
    try:
        texture = texture_of(32768, 32768)
        texture.mark_dirty()
        sizes = texture.byte_length, texture_of(32768, 32768, mipmaps=True).byte_length
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert sizes == (2**32, (4**17 - 4) // 3)
    assert peak < 100_000


def test_data_is_any_buffer_and_is_measured_in_bytes():
    words = array("I", range(6))
    assert texture_of(data=words).data is words


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"width": 0}, "width must be a whole number ≥ 1, not 0"),
        ({"width": "3"}, "width must be a whole number ≥ 1, not '3'"),
        ({"height": 1.5}, "height must be a whole number ≥ 1, not 1.5"),
        ({"height": True}, "height must be a whole number ≥ 1, not True"),
        ({"height": float("inf")}, "height must be a whole number ≥ 1, not inf"),
        ({"anisotropy": 0}, "anisotropy must be a whole number ≥ 1, not 0"),
        ({"filter": "Linear"}, "filter must be one of nearest, linear, not 'Linear'"),
        ({"role": ""}, "role must be one of color, data, not ''"),
        ({"color_space": "p3"}, "color_space must be one of srgb, linear, not 'p3'"),
        ({"wrap": "mirror"}, "wrap must be one of clamp-to-edge, repeat, mirrored-repeat, not 'mirror'"),
        ({"dimension": "1d"}, "dimension must be one of 2d, not '1d'"),
        (
            {"min_filter": "linear-mipmap-nearest"},
            "min_filter must be nearest or linear without mipmaps, not 'linear-mipmap-nearest'",
        ),
        ({"data": bytes(23)}, "the length of data must be 24, not 23"),
        ({"data": bytes(25)}, "the length of data must be 24, not 25"),
        ({"data": b""}, "the length of data must be 24, not 0"),
    ],
)
def test_a_bad_source_is_refused_with_its_cause(fields, message):
    with pytest.raises(InvalidSource) as raised:
        texture_of(**fields)
    assert str(raised.value) == f"INVALID_SOURCE: {message}"


@pytest.mark.parametrize("dimension", ["cube", "array", "3d"])
def test_other_dimensions_are_not_implemented(dimension):
    with pytest.raises(DimensionNotImplemented, match=r"^NOT_IMPLEMENTED: ") as raised:
        texture_of(dimension=dimension)
    error = raised.value
    assert (error.code, error.field, error.value) == ("NOT_IMPLEMENTED", "dimension", dimension)


def test_a_source_holds_none_for_each_omitted_field():
    assert set(vars(TextureSource(width=2, height=3)).values()) == {2, 3, None}


def test_one_level_is_sampled_alike_whatever_the_filter_between_levels():
    assert like_min_filters("nearest-mipmap-linear") == like_min_filters("nearest")
    assert "nearest-mipmap-nearest" in like_min_filters("nearest-mipmap-linear")
