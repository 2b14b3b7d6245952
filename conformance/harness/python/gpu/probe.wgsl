// Samples a texture at each probe's (u, v, level of detail).
@group(0) @binding(0) var map: texture_2d<f32>;
@group(0) @binding(1) var state: sampler;
@group(0) @binding(2) var<storage> probes: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> colors: array<u32>;

@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let probe = probes[id.x];
  colors[id.x] = pack4x8unorm(textureSampleLevel(map, state, probe.xy, probe.z));
}
