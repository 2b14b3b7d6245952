// One vertex for each texel of each level, caught by transform feedback, so that no raster state matters.
// The lines before it define SAMPLER, and which of FLAT, LAYERED, VOLUME and CUBE the texture is.

uniform SAMPLER map;
uniform ivec3 extent;
flat out uvec4 texel;

uvec4 bits(vec4 value) { return floatBitsToUint(value); }
uvec4 bits(ivec4 value) { return uvec4(value); }
uvec4 bits(uvec4 value) { return value; }

vec3 direction(int face, vec2 at) {
    return vec3[](
        vec3(1, -at.y, -at.x), vec3(-1, -at.y, at.x),
        vec3(at.x, 1, at.y), vec3(at.x, -1, -at.y),
        vec3(at.x, -at.y, 1), vec3(-at.x, -at.y, -1)
    )[face];
}

void main() {
    int index = gl_VertexID, level = 0;
    ivec3 size = extent;
    for (; index >= size.x * size.y * size.z; level++) {
        index -= size.x * size.y * size.z;
        size.xy = max(size.xy >> 1, 1);
#ifdef VOLUME
        size.z = max(size.z >> 1, 1);
#endif
    }
    ivec3 at = ivec3(index % size.x, index / size.x % size.y, index / (size.x * size.y));
#if defined(CUBE)
    texel = bits(textureLod(map, direction(at.z, (vec2(at.xy) + 0.5) / vec2(size.xy) * 2.0 - 1.0), float(level)));
#elif defined(FLAT)
    texel = bits(texelFetch(map, at.xy, level));
#else
    texel = bits(texelFetch(map, at, level));
#endif
}
