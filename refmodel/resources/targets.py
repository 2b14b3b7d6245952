"""What a render target is, and what may be drawn or copied into it."""

from collections.abc import Iterator
from dataclasses import replace

from refmodel.core.steps import require
from refmodel.resources.requests import CopyRequest, TargetRequest
from refmodel.resources.steps import RGBA8, Copy, DefineTarget
from refmodel.resources.textures import MAX_SIDE, MAX_TEXELS, EngineTexture


def target_request(step: DefineTarget, earlier: DefineTarget | None) -> TargetRequest:
    is_small = max(step.width, step.height) <= MAX_SIDE and step.width * step.height <= MAX_TEXELS
    require(min(step.width, step.height) >= 1 and is_small, "a target is limited like a texture")
    require(not earlier or is_resized(earlier, step), "only the size of a target changes")
    return TargetRequest(
        step.name, bool(earlier), step.width, step.height, step.format, step.depth, step.samples
    )


def is_resized(earlier: DefineTarget, later: DefineTarget) -> bool:
    """Whether they differ in nothing else."""
    return replace(earlier, width=later.width, height=later.height) == later


def further_kinds(target: DefineTarget) -> Iterator[str]:
    if target.format != RGBA8:
        yield "float-targets"
    if target.depth:
        yield "depth-targets"
    if target.samples > 1:
        yield "multisampled-targets"


def fits_target(texture: EngineTexture, format: str = RGBA8) -> bool:
    return texture.step.dimension == "2d" and texture.step.format in (RGBA8, format) and bool(texture.levels)


def target_copy(step: Copy, source: DefineTarget, destination: DefineTarget) -> CopyRequest:
    require(step == Copy(step.name, step.copy_of), "a target is copied whole")
    require((source.width, source.height) == (destination.width, destination.height), "their sizes differ")
    require(source.format == destination.format, "their formats differ")
    require(destination.samples == 1, "nothing is copied into a multisampled target")
    return CopyRequest(step.name, step.copy_of, 0, 0, 0, 0, source.width, source.height)
