"""A world object that binds one texture or one buffer, and covers no pixel."""

from typing import Any

import pygfx as gfx
from pygfx.renderers.wgpu import (
    BaseShader,
    Binding,
    GfxSampler,
    GfxTextureView,
    register_wgpu_render_function,
)

# The rest of pygfx.std.wgsl needs the camera's buffer, which belongs to the process and outlives a renderer.
CODE = """
{{ fragment_output_code }}

@vertex
fn vs_main() -> Varyings {
    var varyings: Varyings;
    varyings.position = vec4<f32>(0.0, 0.0, 0.0, 1.0);
    return varyings;
}

@fragment
fn fs_main(varyings: Varyings) -> FragmentOutput {
    var out: FragmentOutput;
    out.color = vec4<f32>(1.0);
    return out;
}
"""


class Probe(gfx.WorldObject):  # type: ignore[misc]
    def __init__(self, resource: gfx.Resource, view: str) -> None:
        """`view` is the type of a Buffer's binding, or the dimension in which a TextureMap is seen."""
        super().__init__(None, gfx.Material(alpha_mode="solid", depth_test=False))
        self.resource, self.view = resource, view


@register_wgpu_render_function(Probe, gfx.Material)
class ProbeShader(BaseShader):  # type: ignore[misc]
    type = "render"

    def get_bindings(self, probe: Probe, shared: object, scene: object) -> dict[int, dict[int, Binding]]:
        return {0: dict(enumerate(_bindings_of(probe)))}

    def get_pipeline_info(self, probe: Probe, shared: object) -> dict[str, str]:
        return {"primitive_topology": "triangle-list", "cull_mode": "none"}

    def get_render_info(self, probe: Probe, shared: object) -> dict[str, tuple[int, int]]:
        return {"indices": (3, 1)}

    def get_code(self) -> str:
        return CODE


def _bindings_of(probe: Probe) -> list[Any]:
    """The shader reads none of them, so it need not declare them."""
    if isinstance(probe.resource, gfx.Buffer):
        return [Binding("block", f"buffer/{probe.view}", probe.resource)]
    map = probe.resource
    filters = f"{map.mag_filter}, {map.min_filter}, {map.mipmap_filter}"
    return [
        Binding("s_map", "sampler/filtering", GfxSampler(filters, f"{map.wrap_s}, {map.wrap_t}")),
        Binding("t_map", "texture/auto", GfxTextureView(map.texture, view_dim=probe.view)),
    ]
