// One invocation for each texel of each level. The lines after it define `Map`, `IS_VOLUME`, `extent` and `fetch`.

@group(0) @binding(0) var map: Map;
@group(0) @binding(1) var nearest: sampler;
@group(0) @binding(2) var<storage, read_write> texels: array<vec4u>;

fn direction(texel: vec3u, size: vec2u) -> vec3f {
    let at = (vec2f(texel.xy) + 0.5) / vec2f(size) * 2 - 1;
    var faces = array(
        vec3f(1, -at.y, -at.x), vec3f(-1, -at.y, at.x),
        vec3f(at.x, 1, at.y), vec3f(at.x, -1, -at.y),
        vec3f(at.x, -at.y, 1), vec3f(-at.x, -at.y, -1),
    );
    return faces[texel.z];
}

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&texels) {
        return;
    }
    var index = id.x;
    var level = 0;
    var size = extent();
    for (; index >= size.x * size.y * size.z; level++) {
        index -= size.x * size.y * size.z;
        size = max(size >> vec3u(1, 1, u32(IS_VOLUME)), vec3u(1));
    }
    let at = vec3u(index % size.x, index / size.x % size.y, index / (size.x * size.y));
    texels[id.x] = bitcast<vec4u>(fetch(at, size.xy, level));
}
