// The smallest shaders that bind a texture or a buffer. All but `copy` put their point outside the view.

/** @typedef {{vertexSource: string, fragmentSource: string}} Sources */
/** @typedef {{texture(dimension: string, scalar: string): Sources, buffers(role: string): Sources, copy: Sources}} Shaders */

/** @type {Record<string, string[]>} */
const DIMENSIONS = {
  "2d": ["2D", "vec2(0)", "2d", "vec2f()"],
  array: ["2DArray", "vec3(0)", "2d_array", "vec2f(), 0"],
  cube: ["Cube", "vec3(1)", "cube", "vec3f(1)"],
  "3d": ["3D", "vec3(0)", "3d", "vec3f()"],
};

/** @param {string} place @param {string} declarations @param {string} color */
const glsl = (place, declarations, color) => ({
  vertexSource: `attribute vec2 position;
    void main() { gl_Position = ${place}; }`,
  fragmentSource: `${declarations}
    void main() { gl_FragColor = vec4(${color}); }`,
});
const GLSL_OUTSIDE = "vec4(position, 2, 1)";

/** @type {Shaders} */
export const GLSL = {
  texture(dimension, scalar) {
    const [name, at] = DIMENSIONS[dimension];
    const prefix = scalar === "f32" ? "" : scalar[0];
    return glsl(GLSL_OUTSIDE, `uniform highp ${prefix}sampler${name} map;`, `texture(map, ${at})`);
  },
  buffers: (role) =>
    role === "uniform"
      ? glsl(GLSL_OUTSIDE, "uniform Block { vec4 first; };", "first")
      : glsl(GLSL_OUTSIDE, "", "1"),
  copy: glsl("vec4(position, 0, 1)", "uniform sampler2D map;", "texelFetch(map, ivec2(gl_FragCoord.xy), 0)"),
};

/** Babylon finds declarations line by line. @param {number} z @param {string} declarations @param {string} color */
const wgsl = (z, declarations, color) => ({
  vertexSource: `attribute position: vec2f;
    @vertex
    fn main(input: VertexInputs) -> FragmentInputs {
      vertexOutputs.position = vec4f(vertexInputs.position, ${z}, 1);
    }`,
  fragmentSource: `${declarations}
    @fragment
    fn main(input: FragmentInputs) -> FragmentOutputs {
      fragmentOutputs.color = vec4f(${color});
    }`,
});

/** @type {Shaders} */
export const WGSL = {
  texture(dimension, scalar) {
    const [, , name, at] = DIMENSIONS[dimension];
    const map = `var map: texture_${name}<${scalar}>;`;
    return scalar === "f32"
      ? wgsl(2, `${map}\nvar mapSampler: sampler;`, `textureSample(map, mapSampler, ${at})`)
      : wgsl(2, map, "f32(textureDimensions(map).x)");
  },
  buffers(role) {
    if (role === "uniform")
      return wgsl(2, "struct Data { first: vec4f };\nvar<uniform> Block: Data;", "Block.first");
    if (role === "storage") return wgsl(2, "var<storage, read> words: array<f32>;", "words[0]");
    return wgsl(2, "", "1");
  },
  copy: wgsl(0, "var map: texture_2d<f32>;", "textureLoad(map, vec2i(fragmentInputs.position.xy), 0)"),
};
