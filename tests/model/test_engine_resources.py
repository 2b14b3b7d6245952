"""What an engine is sent, what it must then hold, and which programs mean nothing."""

import struct
from dataclasses import replace
from typing import get_args

import pytest

from refmodel.core.steps import Lose, Restore, pattern
from refmodel.resources.engine import Resources
from refmodel.resources.steps import (
    ArraySource,
    Close,
    Collect,
    DefineBuffer,
    DefineTarget,
    DefineTexture,
    DisposeResource,
    DrawResource,
    ImageSource,
    Sampling,
    SetSampling,
    Update,
    UpdateArea,
    Write,
)
from tests.model.engines import refusal

A, BUFFER, TARGET = (
    DefineTexture("a", 3, 2),
    DefineBuffer("b", "vertex", "uint16", 4),
    DefineTarget("t", 3, 2),
)
BLOCKS = replace(A, width=8, height=8, format="bc1-rgba-unorm", mipmaps="supplied")
SHARER, CLAMPED = replace(A, name="s", source_of="a"), ("clamp-to-edge",) * 3


def texture(**fields):
    return replace(A, **fields)


def applied(*steps):
    """The resources, and the last step as it is sent."""
    resources = Resources()
    return resources, [resources.apply(step) for step in steps][-1]


def codes(*steps, name="a", level=0):
    rows = applied(*steps)[0].by_name[name].values(level)
    return [None if value is None else round(value * 255) for row in rows for value in row]


def test_the_short_form_has_the_words_and_the_defaults_of_the_manual():
    kinds = (DefineBuffer, DefineTarget, Update, Write, SetSampling)
    assert [kind.op for kind in kinds] == ["buffer", "target", "update", "write", "sampling"]
    assert get_args(ArraySource) + get_args(ImageSource) == (
        "array",
        "view",
        "canvas",
        "bitmap",
        "image",
        "video-frame",
    )
    assert Update("a").region is Collect().frames is None


def test_a_request_is_a_value():
    for step, part in ((A, "sampling"), (DrawResource("a"), "reads"), (DrawResource("b"), "reads")):
        assert len({getattr(applied(A, BUFFER, step)[1], part) for _ in range(2)}) == 1


def test_a_texture_is_sent_with_every_field():
    sent = vars(applied(A)[1])
    assert vars(sent.pop("sampling")) == {"filter": "nearest", "min_filter": "nearest", "wrap": CLAMPED}
    assert sent == {
        **{
            "name": "a",
            "redefines": False,
            "dimension": "2d",
            "format": "rgba8unorm",
            "width": 3,
            "height": 2,
        },
        **{"layers": 1, "mipmaps": "none", "flip_y": False, "premultiply": False, "source": "array"},
        **{
            "data": [pattern(1, 24)],
            "source_of": None,
            "array": "Uint8Array",
            "block": (1, 1, 4),
            "in_place": False,
        },
    }
    assert applied(A, A)[1].redefines is True
    assert applied(texture(width=2, dimension="cube"))[1].layers == 6
    assert applied(texture(data=None))[1].data == []
    assert applied(texture(mipmaps="supplied"))[1].data == [pattern(1, 24), pattern(1001, 4)]
    assert applied(texture(in_place=True, flip_y=True))[1].in_place is True


def test_the_other_steps_are_sent_with_every_field():
    sampling = Sampling("linear", "nearest", ("repeat", "mirrored-repeat", "repeat"))
    expected = {
        (A, Update("a")): ("update", "a", 0, 0, 0, 0, 3, 2, 1, pattern(2, 24), True),
        (texture(dimension="3d", layers=4), Update("a", UpdateArea(2, 1, 1, 1, 3))): (
            "update",
            "a",
            0,
            2,
            1,
            3,
            1,
            1,
            1,
            pattern(2, 4),
            True,
        ),
        (texture(mipmaps="supplied"), Update("a", None, 1, 7, False)): (
            "update",
            "a",
            1,
            0,
            0,
            0,
            1,
            1,
            1,
            pattern(7, 4),
            False,
        ),
        (BUFFER,): ("buffer", "b", False, "vertex", "Uint16Array", pattern(1, 8), "array", False),
        (BUFFER, replace(BUFFER, in_place=True)): (
            "buffer",
            "b",
            True,
            "vertex",
            "Uint16Array",
            pattern(1, 8),
            "array",
            True,
        ),
        (BUFFER, Write("b", 1, 2)): ("write", "b", 1, 2, "elements", pattern(2, 4)),
        (TARGET,): ("target", "t", False, 3, 2, "rgba8unorm", False, 1),
        (TARGET, TARGET): ("target", "t", True, 3, 2, "rgba8unorm", False, 1),
        (A, DisposeResource("a")): ("dispose", "a"),
        (Lose(),): ("lose", "first", 0),
    }
    for steps, fields in expected.items():
        sent = applied(*steps)[1]
        assert (sent.op, *vars(sent).values()) == fields
    sent = applied(A, SetSampling("a", sampling))[1]
    assert (sent.op, sent.name, vars(sent.sampling), applied(A)[1].op) == (
        "sampling",
        "a",
        vars(sampling),
        "texture",
    )


@pytest.mark.parametrize(
    ("steps", "reads"),
    [
        ([A, DrawResource("a")], ["2d", 1, "float"]),
        (
            [texture(dimension="3d", layers=4, format="r8uint", mipmaps="supplied"), DrawResource("a")],
            ["3d", 3, "uint"],
        ),
        (
            [texture(dimension="array", layers=4, mipmaps="generated"), DrawResource("a")],
            ["array", 2, "float"],
        ),
        ([texture(mipmaps="generated"), TARGET, DrawResource("a", "t")], ["2d", 1, "float"]),
        ([BUFFER, DrawResource("b")], ["vertex", 8]),
        ([texture(data=None), DrawResource("a")], None),
    ],
)
def test_a_draw_says_what_to_read(steps, reads):
    sent = applied(*steps)[1]
    assert (sent.op, sent.name, sent.through) == ("draw", steps[-1].name, steps[-1].through)
    assert (sent.reads and [*vars(sent.reads).values()]) == reads


def test_a_texture_holds_its_data_flipped_and_premultiplied_as_asked():
    data = list(pattern(1, 24))
    assert codes(A) == data
    assert codes(texture(flip_y=True)) == data[12:] + data[:12]
    multiplied = [
        value if at % 4 == 3 else round(value * data[at | 3] / 255) for at, value in enumerate(data)
    ]
    assert codes(texture(premultiply=True)) == multiplied
    assert codes(texture(format="rgb8unorm"))[:4] == [*data[:3], 255]
    assert codes(texture(format="rg8unorm"))[:8] == [*data[:2], None, None, *data[4:6], None, None]
    for source in ("canvas", "video-frame", "image", "bitmap"):
        assert codes(texture(source=source))[:4] == [
            *data[:3],
            data[3] if source in ("image", "bitmap") else 255,
        ]


def test_a_picture_with_generated_levels_stays_near_a_colour_of_each_layer():
    noise, found = pattern(1, 56), codes(texture(dimension="array", layers=2, mipmaps="generated"))
    assert found == [noise[48 + at // 24 * 4 + at % 4] % 224 + noise[at] % 32 for at in range(48)]
    # The colour of this one has a channel above 223, which must leave room for the noise.
    noise, found = pattern(3, 8), codes(texture(width=1, height=1, mipmaps="generated", data=3))
    assert found == [noise[4 + at] % 224 + noise[at] % 32 for at in range(4)]


def test_an_update_changes_its_box_alone():
    layered = texture(dimension="array", layers=3)
    expected, new = list(pattern(1, 72)), list(pattern(2, 16))
    expected[40:48], expected[64:72] = new[:8], new[8:]
    assert codes(layered, Update("a", UpdateArea(1, 1, 2, 1, 1, 2))) == expected
    assert codes(A, Update("a", UpdateArea(0, 0, 1, 1), announced=False))[:8] == [None] * 4 + list(
        pattern(1, 8)[4:]
    )
    assert codes(texture(data=None), Update("a")) == list(pattern(2, 24))


def test_an_update_without_a_region_changes_every_layer():
    assert codes(texture(dimension="array", layers=2), Update("a")) == list(pattern(2, 48))


def test_a_compressed_texture_is_made_of_whole_blocks():
    astc = texture(width=16, height=10, dimension="array", layers=2, format="astc-8x5-unorm")
    before, after = codes(astc), codes(astc, Update("a", UpdateArea(8, 5, 8, 5, 1)))
    for x, y, z in ((0, 0, 0), (7, 4, 0), (8, 4, 0), (7, 5, 0), (15, 9, 0), (0, 0, 1), (7, 9, 1), (8, 5, 1)):
        block, at = z * 4 + y // 5 * 2 + x // 8, 4 * ((z * 10 + y) * 16 + x)
        assert before[at : at + 4] == list(pattern(1, 32)[4 * block :][:4])
        assert after[at : at + 4] == (list(pattern(2, 4)) if block == 7 else before[at : at + 4])
    assert len(codes(BLOCKS, Update("a", level=2), level=2)) == 16
    assert len(applied(BLOCKS, Update("a", level=2))[1].data) == 8


def test_an_update_opens_those_texels_in_every_other_texture_of_its_source():
    corner, rest = Update("a", UpdateArea(0, 0, 1, 1)), list(pattern(1, 24)[4:])
    assert codes(A, SHARER, name="s") == list(pattern(1, 24))
    assert codes(A, SHARER, corner, name="s") == codes(A, corner, SHARER, name="s") == [None] * 4 + rest
    assert codes(A, SHARER, corner) == [*pattern(2, 4), *rest]
    assert codes(A, SHARER, A, corner, name="s") == list(pattern(1, 24))
    sent = applied(texture(in_place=True), SHARER)[1]
    assert (sent.data, sent.source_of, sent.in_place) == ([], "a", True)


def test_a_buffer_holds_elements_that_a_draw_can_use():
    def content(*steps):
        return bytes(applied(*steps)[0].by_name["b"].content)

    assert content(BUFFER, Write("b", 1, 1)) == pattern(1, 2) + pattern(2, 2) + pattern(1, 8)[4:]
    for element, code in (("uint16", "H"), ("uint32", "I")):
        assert struct.unpack(f"<9{code}", content(DefineBuffer("b", "index", element, 9))) == tuple(
            each % 64 for each in pattern(1, 9)
        )
    assert struct.unpack("<4f", content(replace(BUFFER, element="float32"))) == pytest.approx(
        [(each - 64) / 7 for each in pattern(1, 4)]
    )
    for element in ("uint8", "int8", "uint16", "int16", "uint32", "int32"):
        assert content(replace(BUFFER, element=element)) == pattern(1, int(element.lstrip("uint")) // 2)


@pytest.mark.parametrize(
    ("steps", "kinds"),
    [
        ([A, Update("a"), DrawResource("a"), DisposeResource("a"), A], ""),
        ([texture(dimension="array", format="r8unorm", mipmaps="supplied")], "array r8unorm supplied-mips"),
        ([texture(source="view", flip_y=True, mipmaps="generated")], "views flip-arrays generated-mips"),
        ([texture(source="image", flip_y=True, premultiply=True)], "image flip-images premultiply-images"),
        ([texture(data=None, premultiply=True)], "late-data premultiply-arrays"),
        ([A, SHARER], "shared-sources"),
        ([A, A], "redefinition"),
        (
            [A, SetSampling("a", Sampling(wrap=("repeat", "repeat", "clamp-to-edge")))],
            "sampling-changes wrap-per-axis",
        ),
        ([BUFFER, TARGET], "vertex-buffers render-targets"),
        ([replace(BUFFER, role="index", source="view")], "index-buffers views"),
        ([Lose(), Restore(), A], "loss"),
        ([Lose(), A], "loss while-lost"),
    ],
)
def test_a_program_needs_the_kinds_that_it_uses(steps, kinds):
    assert applied(*steps)[0].kinds == set(kinds.split())


@pytest.mark.parametrize(
    "steps",
    [
        [texture(width=1, height=1), texture(width=2048, height=8), texture(width=1, height=2048)],
        [
            texture(width=257, height=1, dimension="array", layers=1),
            texture(width=1, dimension="array", layers=256),
        ],
        [texture(width=256, dimension="3d")],
        [texture(sampling=Sampling(wrap=("repeat", "mirrored-repeat", "clamp-to-edge")))],
        [
            BLOCKS,
            Update("a", UpdateArea(4, 0, 4, 8)),
            Update("a", UpdateArea(0, 0, 2, 2), level=2),
            Update("a", level=3),
        ],
        [
            texture(
                format="r32float", mipmaps="supplied", sampling=Sampling("nearest", "nearest-mipmap-nearest")
            )
        ],
        [texture(source="image", format="rgba8unorm-srgb", mipmaps="generated"), Update("a")],
        [texture(format="r8uint", flip_y=True), Update("a", announced=False)],
        [texture(data=None), Update("a"), Update("a", UpdateArea(0, 0, 1, 1))],
        [
            texture(source="canvas"),
            replace(SHARER, source="canvas"),
            DisposeResource("s"),
            texture(source="canvas"),
        ],
        [A, replace(SHARER, mipmaps="generated")],
        [replace(BUFFER, length=1), Write("b", 0, 1), replace(BUFFER, length=4096)],
        [DefineBuffer("b", "uniform", element, 4) for element in ("float32", "uint32", "int32")],
        [DefineTarget("t", 1, 1), DefineTarget("t", 2048, 8), DefineTarget("t", 1, 2048)],
    ],
)
def test_a_program_at_a_limit_is_valid(steps):
    assert refusal(lambda: applied(*steps)) is None


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ([texture(format="rgba9")], "unknown format"),
        *(
            ([texture(width=width, height=height)], "1 to 4194304")
            for width, height in ((0, 1), (8193, 1), (1, 8193), (2049, 2048))
        ),
        ([texture(dimension="array", layers=257)], "1 to 4194304"),
        ([texture(dimension="3d", width=257)], "a volume is at most"),
        ([texture(layers=2)], "names its layers"),
        ([texture(dimension="cube")], "square"),
        *(([replace(BLOCKS, **{side: 6})], "whole blocks") for side in ("width", "height")),
        ([replace(BLOCKS, dimension="3d")], "not compressed"),
        ([texture(format="r16float", mipmaps="generated")], "no API generates"),
        *(
            ([texture(source="canvas", **fields)], "an image is 2D RGBA8")
            for fields in (
                {"dimension": "array"},
                {"mipmaps": "supplied"},
                {"format": "r8unorm"},
                {"data": None},
            )
        ),
        ([texture(flip_y=True, dimension="3d")], "is flipped"),
        ([replace(BLOCKS, flip_y=True, mipmaps="none")], "is flipped"),
        *(
            ([texture(premultiply=True, **fields)], "premultiplied")
            for fields in ({"format": "r8unorm"}, {"dimension": "3d"})
        ),
        *(([texture(source="bitmap", **{flag: True})], "ImageBitmap") for flag in ("flip_y", "premultiply")),
        ([texture(data=None, mipmaps="supplied")], "need data"),
        ([texture(sampling=Sampling("cubic"))], "do not fit"),
        ([texture(sampling=Sampling("linear", "linear-mipmap-linear"))], "do not fit"),
        ([texture(sampling=Sampling(wrap=("repeat", "clamp", "repeat")))], "unknown wrap"),
        *(
            ([texture(format="r8uint", sampling=Sampling(*pair))], "cannot be filtered")
            for pair in (("linear",), ("nearest", "linear"))
        ),
        ([texture(data=None), SHARER], "has data"),
        ([A, replace(SHARER, data=None)], "has data"),
        *(
            ([A, replace(SHARER, **fields)], "described alike")
            for fields in ({"width": 2}, {"mipmaps": "supplied"})
        ),
        ([A, SHARER, SHARER], "only a new texture"),
        ([A, texture(dimension="3d")], "keeps its dimension"),
        ([texture(source="canvas"), replace(SHARER, source="canvas"), A], "is not resized"),
        *(
            ([each, Update("a", level=level)], "no such level")
            for each, level in ((A, 1), (A, -1), (texture(data=None), 1))
        ),
        *(
            ([each, Update("a", announced=False)], "no array")
            for each in (texture(data=None), texture(source="image"))
        ),
        *(
            ([each, Update("a", UpdateArea(0, 0, 1, 1))], "only updated whole")
            for each in (texture(data=None), texture(source="image"), texture(flip_y=True))
        ),
        *(
            ([A, Update("a", box)], "inside its level")
            for box in (
                UpdateArea(-1, 0, 2, 1),
                UpdateArea(0, 0, 0, 1),
                UpdateArea(0, 1, 1, 2),
                UpdateArea(0, 0, 1, 1, 1),
            )
        ),
        *(
            ([BLOCKS, Update("a", box)], "whole blocks")
            for box in (UpdateArea(2, 0, 4, 4), UpdateArea(0, 0, 4, 6))
        ),
        ([DefineBuffer("b", "index", "float32", 1)], "has no float32"),
        *(([replace(BUFFER, length=length)], "1 to 8388608") for length in (0, 8388609)),
        ([DefineBuffer("b", "uniform", "float32", 6)], "multiple of 16"),
        ([BUFFER, replace(BUFFER, role="index")], "keeps its role"),
        *(([BUFFER, Write("b", *span)], "inside the buffer") for span in ((-1, 2), (1, 0), (3, 2))),
        *(
            ([DefineTarget("t", *size)], "limited")
            for size in ((0, 1), (1, 0), (8193, 1), (1, 8193), (2049, 2048))
        ),
        *(
            ([A, step], "no resource")
            for step in (Write("a", 0, 1), replace(BUFFER, name="a"), DrawResource("b"), DisposeResource("b"))
        ),
        ([BUFFER, TARGET, DrawResource("b", "t")], "no resource"),
        ([A, DisposeResource("a"), DrawResource("a")], "no resource"),
        *(
            ([each, TARGET, DrawResource("a", "t")], "drawn through")
            for each in (texture(data=None), texture(format="r8unorm"), texture(dimension="array"))
        ),
        ([texture(width=2), TARGET, DrawResource("a", "t")], "the texture's size"),
        *((steps, "alternate") for steps in ([Restore()], [Lose(), Lose()], [Lose(reader=1)])),
        ([Close()], "no such step"),
    ],
)
def test_a_program_that_means_nothing_is_refused_with_the_cause(steps, cause):
    assert cause in refusal(lambda: applied(*steps))
