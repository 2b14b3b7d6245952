"""Runs a program of the frame profile."""

from collections.abc import Callable
from contextlib import closing
from typing import Any, cast

from conformance import adapter
from conformance.harness.python.gpu.interface import Gpu
from conformance.harness.python.profiles.readers import MakeRenderer, Readers
from conformance.harness.python.profiles.requests import FrameStep, Image, SceneStep
from conformance.harness.python.steps import Observation, perform_all

SCENE = "the scene"


def run_frame(
    target: Any, make_renderer: MakeRenderer, gpu_of: Callable[[int], Gpu], steps: list[FrameStep]
) -> list[Observation]:
    if not steps:
        return []
    readers, description = Readers(make_renderer, gpu_of), _description(cast(SceneStep, steps[0]))
    scene: Any = None

    def change(step: FrameStep) -> None:
        nonlocal scene
        match step["op"]:
            case "scene":
                scene = target.Scene(description)
            case "edit":
                data, start = bytes.fromhex(step["data"]), step.get("offset", 0)
                description.buffers[step["buffer"]].data[start : start + len(data)] = data
                ranges = [adapter.ByteRange(start, len(data))] if "offset" in step else []
                for _ in range(step.get("times", 1)):
                    scene.mark_buffer_dirty(step["buffer"], *ranges)
            case "shared":
                scene.set_shared(tuple(step["color"]))
            case "material":
                scene.set_material_color(step["material"], tuple(step["color"]))
            case "host":
                description.hosts[step["host"]].data[:] = bytes.fromhex(step["data"])
                scene.mark_host_frame(step["host"])

    def perform(step: FrameStep, seen: Observation) -> None:
        if step["op"] != "frame":
            with readers.record(SCENE):
                return change(step)
        reader = step.get("reader", 0)
        renderer, gpu = readers.activate(reader)
        pictures, traffic = readers.bill(
            reader, SCENE, lambda: list(renderer.render(scene, step["passes"])), step.get("times", 1)
        )
        seen.update(uploads=traffic.uploads, draws=traffic.draws)
        return gpu.read_pictures(pictures, seen)

    with closing(readers):
        return perform_all(steps, perform)


def _color(channels: list[float]) -> adapter.Color:
    red, green, blue, alpha = channels
    return red, green, blue, alpha


def _description(step: SceneStep) -> adapter.SceneDescription:
    def images(named: dict[str, Image]) -> dict[str, adapter.Image]:
        return {
            name: adapter.Image(each["width"], each["height"], bytearray.fromhex(each["data"]))
            for name, each in named.items()
        }

    return adapter.SceneDescription(
        width=step["width"],
        shared=_color(step["shared"]),
        buffers={
            name: adapter.BufferDescription(bytearray.fromhex(each["data"]), each["usage"])
            for name, each in step["buffers"].items()
        },
        hosts=images(step["hosts"]),
        atlases=images(step["atlases"]),
        targets={name: adapter.TargetDescription(**each) for name, each in step["targets"].items()},
        materials={
            name: adapter.MaterialDescription(_color(each["color"]), each["map"], each["joinsSharedGroup"])
            for name, each in step["materials"].items()
        },
        meshes={name: adapter.MeshDescription(**each) for name, each in step["meshes"].items()},
        passes=step["passes"],
    )
