"""wgpu-py 0.33.0: each mip level of a 2D texture counts as a half of the last, not a quarter."""

import wgpu

texture = wgpu.get_default_device().create_texture(
    size=(4, 4, 1), mip_level_count=3, format="rgba8unorm", usage="TEXTURE_BINDING"
)
counted = wgpu.diagnostics.object_counts.get_dict()["Texture"]["resource_mem"]
print(f"expected {4 * (4 * 4 + 2 * 2 + 1 * 1)}, got {counted}")
