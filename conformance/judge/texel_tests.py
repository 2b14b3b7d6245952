"""Tests of what was read back from the GPU. Equal bytes take the quick way; numpy finds the differences."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from conformance.judge.value_tests import Context, Mismatch, Test
from refmodel.sampling import Level, OnTexelEdge, Sampler, decode_srgb, sample

MIP_TOLERANCE = 3
SAMPLE_TOLERANCE = 6
PICTURE_TOLERANCE = 1
# Hardware may sharpen the blend between two levels.
LOD_TOLERANCE = 0.2


def level_zero_from(levels: list[str], allowed: dict[str, Any], context: Context) -> Mismatch | None:
    if levels[0] in allowed["images"]:
        return None
    actual, images = _texels(levels[0]), np.stack([_texels(image) for image in allowed["images"]])
    matches = (images == actual).all(axis=2).any(axis=0)
    return _difference(np.where(matches[:, None], actual, images[0]), actual, allowed["width"], "texel")


def not_decoded_from(levels: list[str], start: str, context: Context) -> Mismatch | None:
    """Names the cause when texels are wrong because the CPU decoded them."""
    if levels[0].startswith(start):
        return None
    expected, actual = _texels(start), _texels(levels[0][: len(start)])
    decoded = np.array([[*map(decode_srgb, texel[:3]), texel[3]] for texel in expected.tolist()])
    if actual.shape != expected.shape or (abs(decoded - actual) > SAMPLE_TOLERANCE).any():
        return None
    return _difference(expected, actual, len(actual), "texel")


def levels_are_color(levels: list[str], color: list[int], context: Context) -> Mismatch | None:
    for index, (level, (width, height)) in enumerate(zip(levels, context.observation["sizes"], strict=True)):
        if level != bytes(color).hex() * (width * height):
            expected = np.tile(np.array(color, np.int16), (width * height, 1))
            if mismatch := _difference(
                expected, _texels(level), width, f"level {index} texel", MIP_TOLERANCE
            ):
                return mismatch
    return None


def shows_columns(pictures: list[str], wanted: dict[str, Any], context: Context) -> Mismatch | None:
    picture = pictures[wanted["position"]]
    if picture == wanted["picture"]:
        return None
    actual = _texels(picture)
    expected = actual.copy()
    expected[wanted["columns"]] = _texels(wanted["picture"])[wanted["columns"]]
    return _difference(
        expected, actual, len(actual), f"picture {wanted['position']} pixel", PICTURE_TOLERANCE
    )


def sampled_with(samples: str, wanted: dict[str, Any], context: Context) -> Mismatch | None:
    """Judged against the levels that were read back, since the down-sampling filter is open."""
    seen = context.observation
    levels = [
        Level(width, height, bytes.fromhex(texels))
        for (width, height), texels in zip(seen["sizes"], seen["texels"], strict=True)
    ]
    sampler = Sampler(wanted["filter"], wanted["minFilter"], wanted["wrap"], wanted["colorSpace"])
    colors = bytes.fromhex(samples)
    for index, (u, v, lod) in enumerate(wanted["probes"]):
        lods = (lod - LOD_TOLERANCE, lod + LOD_TOLERANCE) if lod % 1 else (lod,)
        try:
            bounds = [sample(levels, sampler, u, v, each) for each in lods]
        except OnTexelEdge:
            continue
        color = list(colors[4 * index : 4 * index + 4])
        for actual, *ends in zip(color, *bounds, strict=True):
            if not min(ends) - SAMPLE_TOLERANCE <= actual <= max(ends) + SAMPLE_TOLERANCE:
                expected = [round(channel) for channel in sample(levels, sampler, u, v, lod)]
                return Mismatch(f"{expected} at u {u:.3g}, v {v:.3g}, lod {lod}", str(color))
    return None


def _texels(hexadecimal: str) -> NDArray[np.int16]:
    return np.frombuffer(bytes.fromhex(hexadecimal), np.uint8).astype(np.int16).reshape(-1, 4)


def _difference(
    expected: NDArray[Any], actual: NDArray[Any], width: int, what: str, tolerance: int = 0
) -> Mismatch | None:
    if expected.shape != actual.shape:
        return Mismatch(f"{len(expected)} texels", f"{len(actual)} texels")
    wrong = np.flatnonzero((abs(expected - actual) > tolerance).any(axis=1))
    if not wrong.size:
        return None
    y, x = divmod(int(wrong[0]), width)
    return Mismatch(
        f"{expected[wrong[0]].tolist()} at {what} ({x}, {y})",
        f"{actual[wrong[0]].tolist()} ({wrong.size} of {len(actual)} differ)",
        {
            "width": width,
            "expected": expected.astype(np.uint8).tobytes().hex(),
            "actual": actual.astype(np.uint8).tobytes().hex(),
        },
    )


TEXEL_TESTS: dict[str, Test] = {
    "levelZeroFrom": level_zero_from,
    "notDecodedFrom": not_decoded_from,
    "levelsAreColor": levels_are_color,
    "showsColumns": shows_columns,
    "sampledWith": sampled_with,
}
