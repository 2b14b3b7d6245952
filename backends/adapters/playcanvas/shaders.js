/** The smallest shaders that bind a texture of each type, in both of the engine's languages. */

import { SEMANTIC_POSITION } from "playcanvas";

/** @typedef {{dimension: "2d" | "array" | "cube" | "3d", format: string}} TextureType */

const attributes = { position: SEMANTIC_POSITION };
const DIMENSIONS = {
  "2d": { glsl: "2D", wgsl: "2d", size: 2, layer: "" },
  array: { glsl: "2DArray", wgsl: "2d_array", size: 3, layer: ", 0" },
  cube: { glsl: "Cube", wgsl: "cube", size: 3, layer: "" },
  "3d": { glsl: "3D", wgsl: "3d", size: 3, layer: "" },
};

/** @param {string} scale Of the position. At 0 no pixel is covered. */
const vertexShaders = (scale) => ({
  vertexGLSL: `
    attribute vec4 position;
    void main() { gl_Position = vec4(position.xy * ${scale}, 0.0, 1.0); }`,
  vertexWGSL: `
    attribute position: vec4f;
    varying shade: f32;
    @vertex fn vertexMain(input: VertexInput) -> VertexOutput {
      var output: VertexOutput;
      output.position = vec4f(input.position.xy * ${scale}, 0.0, 1.0);
      return output;
    }`,
});

/** @param {string} declarations @param {string} color */
const fragmentGLSL = (declarations, color) => `
    ${declarations}
    void main() { gl_FragColor = vec4(${color}); }`;

/** @param {string} declarations @param {string} color */
const fragmentWGSL = (declarations, color) => `
    ${declarations}
    @fragment fn fragmentMain(input: FragmentInput) -> FragmentOutput {
      var output: FragmentOutput;
      output.color = vec4f(${color});
      return output;
    }`;

export const PLAIN = {
  uniqueName: "plain",
  attributes,
  ...vertexShaders("0.0"),
  fragmentGLSL: fragmentGLSL("", "1.0"),
  // An older release declares FragmentInput only in place of some declaration.
  fragmentWGSL: fragmentWGSL("varying shade: f32;", "1.0"),
};

export const WITH_STORAGE = {
  ...PLAIN,
  uniqueName: "storage",
  fragmentWGSL: fragmentWGSL("var<storage, read> stored: array<f32>;", "stored[0]"),
};

export const COPY = {
  uniqueName: "copy",
  attributes,
  ...vertexShaders("1.0"),
  fragmentGLSL: fragmentGLSL("uniform sampler2D copied;", "texelFetch(copied, ivec2(gl_FragCoord.xy), 0)"),
  fragmentWGSL: fragmentWGSL(
    "var copied: texture_2d<f32>;",
    "textureLoad(copied, vec2i(input.position.xy), 0)",
  ),
};

/** @param {TextureType} type */
export function shaderFor({ dimension, format }) {
  const { glsl, wgsl, size, layer } = DIMENSIONS[dimension];
  const integer = format.endsWith("uint") ? "u" : format.endsWith("sint") ? "i" : "";
  const uniform = `uniform highp ${integer}sampler${glsl} map;`;
  const variable = `var map: texture_${wgsl}<${integer || "f"}32>;`;
  const sample = `textureSample(map, mapSampler, vec${layer ? 2 : size}f(1)${layer})`;
  return {
    ...PLAIN,
    uniqueName: `${integer}${dimension}`,
    fragmentGLSL: fragmentGLSL(uniform, `texture(map, vec${size}(1.0))`),
    // WGSL does not sample integers.
    fragmentWGSL: integer
      ? fragmentWGSL(variable, "f32(textureNumLevels(map))")
      : fragmentWGSL(`${variable}\nvar mapSampler: sampler;`, sample),
  };
}
