"""Runs a program of the cache profile."""

from collections.abc import Callable
from contextlib import closing
from typing import Any

from conformance.adapter import Bound
from conformance.harness.python.gpu.interface import Gpu
from conformance.harness.python.profiles.readers import MakeRenderer, Readers
from conformance.harness.python.profiles.requests import TextureStep
from conformance.harness.python.profiles.textures import Textures, region_fields
from conformance.harness.python.steps import Observation, difference, perform_all
from conformance.harness.python.traffic import Traffic


def run_cache(
    target: Any, make_renderer: MakeRenderer, gpu_of: Callable[[int], Gpu], steps: list[TextureStep]
) -> list[Observation]:
    # Losses get contexts of their own, so that the others keep the shaders that the driver has compiled.
    first_gpu = 2 * any(step["op"] == "lose" for step in steps)
    textures, readers = Textures(target), Readers(make_renderer, lambda reader: gpu_of(first_gpu + reader))
    last_uses: dict[tuple[int, str], tuple[object, object]] = {}

    def use(step: TextureStep, renderer: Any, gpu: Gpu, seen: Observation) -> None:
        texture, key = textures.by_name[step["texture"]], (step.get("reader", 0), step["texture"])
        version = texture.version
        last_version, last_storage = last_uses.get(key, (None, None))
        if last_storage is not None and hasattr(texture, "get_dirty_region") and last_version != version:
            region = region_fields(texture.get_dirty_region(last_version))
            seen["dirtyBytes"] = region and 4 * region["width"] * region["height"]
        result, traffic = readers.bill(*key, lambda: renderer.use(texture), step.get("times", 1))
        if result is None and (result := _drawn_with(traffic)).sampler is None:
            seen["bindsNoSampler"] = True
        seen.update(uploaded=traffic.texture_bytes(), versionAdded=difference(texture.version, version))
        if (skipped := getattr(result, "skipped", None)) is not None:
            seen["skipped"] = skipped
            return
        seen["reallocated"] = result.texture is not last_storage or traffic.has_allocated
        last_uses[key] = version, result.texture
        bound = Bound(result.texture, getattr(result, "sampler", None), getattr(result, "view", None))
        gpu.inspect(bound, step.get("probes", []), seen)

    def perform(step: TextureStep, seen: Observation) -> None:
        if step["op"] == "dispose":
            readers.forget(subject=step["texture"])
        if step["op"] not in ("use", "prepare", "lose"):
            with readers.record(step["texture"]):
                return textures.perform(step)
        reader = step.get("reader", 0)
        renderer, gpu = readers.activate(reader)
        if step["op"] == "use":
            return use(step, renderer, gpu, seen)
        if step["op"] == "lose":
            readers.forget(reader=reader)
            gpu.lose()
            gpu.activate()
            renderer.restore(gpu.handle)
            return None
        texture = textures.by_name[step["texture"]]
        residency, traffic = readers.bill(reader, step["texture"], lambda: renderer.prepare_texture(texture))
        seen.update(residentVersion=residency.version, residentBytes=residency.bytes)
        return seen.update(
            version=texture.version, byteLength=texture.byte_length, uploaded=traffic.texture_bytes()
        )

    with closing(textures), closing(readers):
        return perform_all(steps, perform)


def _drawn_with(traffic: Traffic) -> Bound:
    if (count := len(traffic.sampled)) != 1:
        raise ValueError(f"use() returned None, so it must draw on wgpu with one texture, not {count}")
    return traffic.sampled[0]
