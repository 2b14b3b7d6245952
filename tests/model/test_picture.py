"""Which pixels each frame of `picture` may have, which clause a wrong one breaks, and how it is worded."""

import pytest

from refmodel.core.pixels import LIGHT, encoded
from refmodel.core.steps import Lose, Restore
from refmodel.picture.oracle import PictureOracle
from refmodel.resources.steps import (
    ChangeMesh,
    DefineBuffer,
    DefineMesh,
    DefineTarget,
    DefineTexture,
    DrawResource,
    Layer,
    Sampling,
    Show,
    Sprite,
    Update,
)
from tests.model.engines import Seen, planned, refusal

A, B = DefineTexture("a", 2, 2), DefineTexture("b", 1, 1, data=2)
TARGET, MESH = DefineTarget("t", 2, 2), DefineMesh("m", 1)
BLACK = [0, 0, 0]


def show(*sprites, width=2, height=2, **fields):
    sprites = tuple(Sprite(each) if isinstance(each, str) else each for each in sprites)
    return Show(width, height, sprites, **fields)


def texels_of(texture):
    data = planned(PictureOracle(), texture)[0].request.data[0]
    return [list(data[at : at + 4]) for at in range(0, len(data), 4)]


def colours_of(texture):
    return [each[:3] for each in texels_of(texture)]


def mismatches(steps, colours, **fields):
    """By clause, if the last step shows these colours."""
    seen = Seen(pixels=b"".join(bytes([*map(round, each), 0]) for each in colours), **fields)
    found = {e.clause: e.condition.check(seen) for e in planned(PictureOracle(), *steps)[-1].expectations}
    return {clause: mismatch for clause, mismatch in found.items() if mismatch}


def moved(colour, steps):
    return [each + steps if each < 128 else each - steps for each in colour]


def test_later_sprites_cover_earlier_ones_and_are_cut_at_the_edges():
    a, [b] = colours_of(A), colours_of(B)
    steps = [A, B, show(Sprite("a", -1, -1), Sprite("a", 1, 0), Sprite("b", 1, 1), Sprite("b", 2, 0))]
    assert mismatches(steps, [a[3], a[0], BLACK, b]) == {}
    assert mismatches(steps, [a[3], a[0], BLACK, a[2]]).keys() == {"PICT-1"}
    assert "in the background" in mismatches(steps, [a[3], a[0], b, b])["PICT-1"].expected


def test_copies_of_a_sprite_fill_the_frame_row_by_row():
    [b] = colours_of(B)
    assert mismatches([B, show(Sprite("b", times=3))], [b, b, b, BLACK]) == {}


@pytest.mark.parametrize(("layers", "tolerance"), [((), 2), ((Layer("t", (Sprite("a"),)),), 4)])
def test_each_time_that_the_picture_is_stored_may_cost_two_steps(layers, tolerance):
    steps = [A, TARGET, show("t" if layers else "a", layers=layers)]
    assert not mismatches(steps, [moved(each, tolerance) for each in colours_of(A)])
    assert mismatches(steps, [moved(each, tolerance + 1) for each in colours_of(A)])


@pytest.mark.parametrize(
    ("steps", "clause"),
    [
        ([A, show("a")], "PICT-1"),
        ([A, show("a"), Update("a"), show("a")], "PICT-2"),
        ([DefineTexture("a", 2, 2, source="view"), show("a")], "PICT-3"),
        ([DefineTexture("a", 1, 1), show("a"), A, show("a")], "PICT-4"),
        ([A, show("a"), Lose(), Restore(), show("a")], "PICT-5"),
        ([MESH, show("m"), Lose(), Restore(), show("m")], "PICT-5"),
        ([A, show("a"), B, show("a")], "PICT-6"),
        ([DefineTexture("a", 2, 2, translucent=True), show("a")], "PICT-7"),
        ([B, show(Sprite("b", magnify=2))], "PICT-8"),
        ([MESH, show("m"), ChangeMesh("m"), show("m")], "PICT-9"),
        ([A, TARGET, show("t", layers=(Layer("t", (Sprite("a"),)),))], "PICT-10"),
    ],
)
def test_a_sprite_that_is_missing_breaks_the_clause_of_its_history(steps, clause):
    assert mismatches(steps, [BLACK] * 4).keys() == {clause}


def test_the_wrong_sprite_is_named_with_its_style_and_both_frames_are_pictured():
    a, [b] = colours_of(A), colours_of(B)
    steps = [A, B, show("a", Sprite("b", 1, 1, style=3))]
    mismatch = mismatches(steps, a, styles=["unlit", "lit"])["PICT-1"]
    assert mismatch.expected == f"{b} at pixel (1, 1), in sprite 2 (texture “b”), in the style lit"
    assert mismatch.actual == f"{a[3]} (1 of 4 differ)"
    _, expected, actual = mismatch.images
    assert (list(expected[12:15]), list(actual[12:15]), expected[:12]) == (b, a[3], actual[:12])


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda a: [BLACK] * 4, "is black"),
        (lambda a: [*a[2:], *a[:2]], "is upside down"),
        (lambda a: [a[1], a[0], a[3], a[2]], "is mirrored"),
        (lambda a: [each[::-1] for each in a], "has red and blue swapped"),
        (lambda a: [[255 * LIGHT[c] for c in each] for each in a], "not encoded again"),
        (lambda a: [[encoded(c / 255) for c in each] for each in a], "never decoded"),
        (lambda a: [moved(each, 4) for each in a], "only a little off"),
        (lambda a: a[::-1], "(4 of 4 differ)"),
    ],
)
def test_a_common_mistake_is_named_and_no_other_is_guessed_at(mistake, words):
    assert mismatches([A, show("a")], mistake(colours_of(A)))["PICT-1"].actual.endswith(words)


@pytest.mark.parametrize(("power", "words"), [(0, "is not premultiplied"), (2, "is premultiplied twice")])
def test_a_wrong_premultiplication_is_named(power, words):
    texture = DefineTexture("a", 2, 2, translucent=True)
    colours = [[c * (each[3] / 255) ** power for c in each[:3]] for each in texels_of(texture)]
    assert mismatches([texture, show("a")], colours)["PICT-7"].actual.endswith(words)


@pytest.mark.parametrize(
    ("mix", "is_right"),
    [
        (lambda one, other, share: one * share + other * (1 - share), True),
        (lambda one, other, share: encoded(LIGHT[one] * share + LIGHT[other] * (1 - share)), True),
        (lambda one, other, share: one, False),
    ],
    ids=["bytes", "linear light", "none"],
)
def test_bytes_or_linear_light_may_be_blended_and_filtered(mix, is_right):
    glass = DefineTexture("g", 2, 2, translucent=True, data=3)
    pairs = zip(texels_of(glass), colours_of(A), strict=True)
    blended = [[mix(top[c], under[c], top[3] / 255) for c in range(3)] for top, under in pairs]
    assert (not mismatches([A, glass, show("a", "g")], blended)) == is_right

    smooth = DefineTexture("s", 2, 1, sampling=Sampling(filter="linear"))
    left, right = colours_of(smooth)
    filtered = [[mix(left[c], right[c], share) for c in range(3)] for share in (1, 0.75, 0.25, 0)]
    assert (not mismatches([smooth, show(Sprite("s", magnify=2), width=4, height=1)], filtered)) == is_right


@pytest.mark.parametrize(
    ("wrap", "texels"), [("repeat", "0101"), ("mirrored-repeat", "0110"), ("clamp-to-edge", "0111")]
)
def test_tiles_follow_the_wrap(wrap, texels):
    texture = DefineTexture("a", 2, 1, sampling=Sampling(wrap=(wrap,) * 3))
    steps, colours = [texture, show(Sprite("a", tiles=2), width=4, height=1)], colours_of(texture)
    passing = [
        each for each in ("0101", "0110", "0111") if not mismatches(steps, [colours[int(x)] for x in each])
    ]
    assert passing == [texels]


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ([show("a")], "there is no resource"),
        ([show(width=2049)], "1 to 2048 pixels a side"),
        ([A, show(Sprite("a", times=5001))], "at most 5000 sprites"),
        ([A, show(Sprite("a", style=4))], "a style is below 4"),
        ([A, DrawResource("a")], "no such step"),
        ([DefineBuffer("v", "vertex", "uint8", 4)], "no such step"),
        ([DefineTexture("a", 1, 1, format="r8unorm")], "2D rgba8unorm"),
        ([MESH, show("m", "m")], "a mesh is shown once"),
        ([MESH, show(Sprite("m", magnify=2))], "only a texture is scaled"),
        ([TARGET, show("t")], "drawn before it is shown"),
        ([B, show(Sprite("b", minify=2))], "whole pixels"),
    ],
)
def test_a_program_that_has_no_defined_picture_is_refused(steps, cause):
    assert cause in refusal(lambda: planned(PictureOracle(), *steps))
