"""The frame profile's mesh, by pygfx's means for custom objects."""

from typing import ClassVar

import pygfx as gfx
from pygfx.renderers.wgpu import BaseShader, Binding, GfxTextureView, Shared, register_wgpu_render_function

# pygfx draws into an sRGB texture, so colours are decoded here to arrive there unchanged.
CODE = """
{$ include 'pygfx.std.wgsl' $}

@vertex
fn vs_main(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let corner = vec4f(f32(vertex % 2u) * 4.0, f32(vertex / 2u) * 2.0 - 1.0, 0.0, 1.0);
    let first = 4 * i32(instance);
    let at = mat4x4f(
        load_s_matrices(first), load_s_matrices(first + 1),
        load_s_matrices(first + 2), load_s_matrices(first + 3)
    ) * corner;
    var varyings: Varyings;
    varyings.position = vec4<f32>(2.0 * at.x / u_stdinfo.logical_size.x - 1.0, at.y, 0.0, 1.0);
    varyings.color = vec4<f32>(unpack4x8unorm(load_s_colors(i32(instance))));
    varyings.column = f32(corner.x);
    return varyings;
}

@fragment
fn fs_main(varyings: Varyings) -> FragmentOutput {
    var columns = array<vec4f, 4>(varyings.color, u_common.color, u_material.color, vec4f());
    $$ if has_map
    columns[3] = textureLoad(t_map, vec2i(), 0);
    $$ endif
    let column = u32(varyings.column);
    var out: FragmentOutput;
    out.color = columns[column];
    if column < 3u || !{{ map_is_decoded }} {
        out.color = vec4f(srgb2physical(out.color.rgb), out.color.a);
    }
    return out;
}
"""
NO_BLENDING = {
    "method": "blended",
    "color_src": "one",
    "color_dst": "zero",
    "alpha_src": "one",
    "alpha_dst": "zero",
}


class QuadMaterial(gfx.Material):  # type: ignore[misc]
    uniform_type: ClassVar = dict(gfx.Material.uniform_type, color="4xf4")

    def __init__(self, common: gfx.Buffer, map: gfx.TextureMap) -> None:
        super().__init__(alpha_config=NO_BLENDING, depth_test=False)
        self.common, self.map = common, map


class Quads(gfx.WorldObject):  # type: ignore[misc]
    def __init__(self, count: int, colors: gfx.Buffer, matrices: gfx.Buffer, material: QuadMaterial) -> None:
        super().__init__(None, material)
        self.count, self.colors, self.matrices = count, colors, matrices


@register_wgpu_render_function(Quads, QuadMaterial)
class QuadShader(BaseShader):  # type: ignore[misc]
    type = "render"

    def get_bindings(self, quads: Quads, shared: Shared, scene: object) -> dict[int, dict[int, Binding]]:
        material = quads.material
        bindings = [
            Binding("u_stdinfo", "buffer/uniform", shared.uniform_buffer),
            Binding("u_material", "buffer/uniform", material.uniform_buffer),
            Binding("u_common", "buffer/uniform", material.common),
            Binding("s_colors", "buffer/read_only_storage", quads.colors, "VERTEX"),
            Binding("s_matrices", "buffer/read_only_storage", quads.matrices, "VERTEX"),
        ]
        if material.map:
            bindings.append(Binding("t_map", "texture/auto", GfxTextureView(material.map), "FRAGMENT"))
        self["has_map"] = bool(material.map)
        self["map_is_decoded"] = "true" if material.map and material.map.colorspace == "tex-srgb" else "false"
        self.define_bindings(0, dict(enumerate(bindings)))
        return {0: dict(enumerate(bindings))}

    def get_pipeline_info(self, quads: Quads, shared: Shared) -> dict[str, str]:
        return {"primitive_topology": "triangle-strip", "cull_mode": "none"}

    def get_render_info(self, quads: Quads, shared: Shared) -> dict[str, tuple[int, int]]:
        return {"indices": (4, quads.count)}

    def get_code(self) -> str:
        return CODE
