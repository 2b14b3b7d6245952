/** The smallest shaders that bind each type of resource, in both languages, as options of a Model. */

/** @import { TextureDescription } from "gpuconform" */
/** @typedef {{declarations?: string, value: string}} Snippet */
/** @typedef {{glsl: Snippet, wgsl: Snippet}} Stage */

const DIMENSIONS = {
  "2d": { glsl: "2D", wgsl: "2d", size: 2, layer: "" },
  array: { glsl: "2DArray", wgsl: "2d_array", size: 3, layer: ", 0" },
  cube: { glsl: "Cube", wgsl: "cube", size: 3, layer: "" },
  "3d": { glsl: "3D", wgsl: "3d", size: 3, layer: "" },
};

/** Its triangles cover no pixel. */
const NOWHERE = { glsl: { value: "0, 0, 0, 1" }, wgsl: { value: "0, 0, 0, 1" } };
const WHITE = { glsl: { value: "1" }, wgsl: { value: "1" } };

/** @param {Stage} position In WGSL, it declares the parameters of the entry point. @param {Stage} color */
const shaders = (position, color) => ({
  vs: `#version 300 es
    ${position.glsl.declarations ?? ""}
    void main() { gl_Position = vec4(${position.glsl.value}); }`,
  fs: `#version 300 es
    precision highp float;
    ${color.glsl.declarations ?? ""}
    out vec4 color;
    void main() { color = vec4(${color.glsl.value}); }`,
  source: `
    ${color.wgsl.declarations ?? ""}
    @vertex fn vertexMain(${position.wgsl.declarations ?? ""}) -> @builtin(position) vec4f {
      return vec4f(${position.wgsl.value});
    }
    @fragment fn fragmentMain(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
      return vec4f(${color.wgsl.value});
    }`,
});

export const PLAIN = shaders(NOWHERE, WHITE);

export const WITH_VERTICES = shaders(
  {
    glsl: { declarations: "in vec4 position;", value: "position" },
    wgsl: { declarations: "@location(0) position: vec4f", value: "position" },
  },
  WHITE,
);

export const WITH_UNIFORMS = shaders(NOWHERE, {
  glsl: { declarations: "layout(std140) uniform block { vec4 first; };", value: "first" },
  wgsl: { declarations: "@group(0) @binding(0) var<uniform> block: vec4f;", value: "block" },
});

/** Only WebGPU has storage buffers. */
export const WITH_STORAGE = shaders(NOWHERE, {
  ...WHITE,
  wgsl: { declarations: "@group(0) @binding(0) var<storage, read> stored: array<f32>;", value: "stored[0]" },
});

export const COPY = shaders(
  {
    glsl: { value: "gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1" },
    wgsl: {
      declarations: "@builtin(vertex_index) index: u32",
      value: "f32(index % 2) * 4 - 1, f32(index / 2) * 4 - 1, 0, 1",
    },
  },
  {
    glsl: {
      declarations: "uniform highp sampler2D map;",
      value: "texelFetch(map, ivec2(gl_FragCoord.xy), 0)",
    },
    wgsl: {
      declarations: "@group(0) @binding(0) var map: texture_2d<f32>;",
      value: "textureLoad(map, vec2i(pixel.xy), 0)",
    },
  },
);

/** @param {Pick<TextureDescription, "dimension" | "format">} type */
export function shadersFor({ dimension, format }) {
  const { glsl, wgsl, size, layer } = DIMENSIONS[dimension];
  const integer = /([us])int$/.exec(format)?.[1].replace("s", "i") ?? "";
  const variable = `@group(0) @binding(0) var map: texture_${wgsl}<${integer || "f"}32>;`;
  const sampled = {
    declarations: `${variable}\n@group(0) @binding(1) var mapSampler: sampler;`,
    value: `textureSample(map, mapSampler, vec${layer ? 2 : size}f(1)${layer})`,
  };
  return shaders(NOWHERE, {
    glsl: {
      declarations: `uniform highp ${integer}sampler${glsl} map;`,
      value: `texture(map, vec${size}(1))`,
    },
    // WGSL does not sample integers.
    wgsl: integer ? { declarations: variable, value: "f32(textureNumLevels(map))" } : sampled,
  });
}
