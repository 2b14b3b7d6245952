"""Opens wgpu devices on the adapter that the user chose."""

import os
from functools import cache
from typing import Any

import wgpu

from conformance.files.gpus import chosen_gpu, preference
from conformance.messages.errors import CannotJudge
from conformance.observe.python.libraries import require_supported
from conformance.platforms import install_hint


@cache
def adapter() -> Any:
    """GPUCONFORM_ADAPTER is a part of an adapter's summary, such as "Vulkan", "OpenGL" or "DiscreteGPU"."""
    require_supported("wgpu")
    wanted = os.environ.get("GPUCONFORM_ADAPTER", "")
    adapters = wgpu.gpu.enumerate_adapters_sync()
    if not adapters:
        raise CannotJudge(f"wgpu finds no adapter: {install_hint('vulkan')}")
    for each in sorted(adapters, key=_drawback):
        if wanted.lower() in each.summary.lower():
            return each
    raise CannotJudge(
        f"no adapter matches {wanted!r}; there are: {'; '.join(each.summary for each in adapters)}"
    )


def _drawback(adapter: Any) -> tuple[bool, bool]:
    """wgpu's OpenGL backend departs from WebGPU, so unless --gpu decides, any other comes first."""
    is_opengl, is_unwanted = (
        adapter.info["backend_type"] == "OpenGL",
        preference(adapter.summary, chosen_gpu()),
    )
    return (is_opengl, is_unwanted) if chosen_gpu() == "auto" else (is_unwanted, is_opengl)


def open_device() -> Any:
    features = [
        name
        for name in adapter().features
        if name.startswith("texture-compression") or name == "float32-filterable"
    ]
    return adapter().request_device_sync(required_features=features)
