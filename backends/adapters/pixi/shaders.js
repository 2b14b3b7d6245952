// The frame profile's shader, in both languages.

import { GlProgram, GpuProgram } from "pixi.js";

const vertex = `#version 300 es
in vec2 corner;
in vec4 tint, matrix0, matrix1, matrix2, matrix3;
uniform Own { highp vec4 ownColor; highp float width; highp float hasMap; };
out vec4 color;
out float column;
void main() {
  vec4 place = mat4(matrix0, matrix1, matrix2, matrix3) * vec4(corner, 0, 1);
  gl_Position = vec4(2. * place.x / width - 1., place.y, 0, 1);
  color = tint;
  column = corner.x;
}`;
const fragment = `#version 300 es
uniform Common { highp vec4 commonColor; };
uniform Own { highp vec4 ownColor; highp float width; highp float hasMap; };
uniform sampler2D map;
in vec4 color;
in float column;
out vec4 shown;
void main() {
  vec4 texel = hasMap * texelFetch(map, ivec2(0), 0);
  shown = column < 1. ? color : column < 2. ? commonColor : column < 3. ? ownColor : texel;
}`;
const source = `
struct CommonData { commonColor: vec4<f32> }
struct OwnData { ownColor: vec4<f32>, width: f32, hasMap: f32 }
struct Varyings { @builtin(position) position: vec4<f32>, @location(0) color: vec4<f32>, @location(1) column: f32 }
@group(0) @binding(0) var<uniform> Common: CommonData;
@group(1) @binding(0) var<uniform> Own: OwnData;
@group(1) @binding(1) var map: texture_2d<f32>;

@vertex fn place(
  @location(0) corner: vec2<f32>, @location(1) tint: vec4<f32>,
  @location(2) matrix0: vec4<f32>, @location(3) matrix1: vec4<f32>,
  @location(4) matrix2: vec4<f32>, @location(5) matrix3: vec4<f32>,
) -> Varyings {
  let at = mat4x4(matrix0, matrix1, matrix2, matrix3) * vec4(corner, 0, 1);
  return Varyings(vec4(2 * at.x / Own.width - 1, at.y, 0, 1), tint, corner.x);
}

@fragment fn show(in: Varyings) -> @location(0) vec4<f32> {
  var columns = array(in.color, Common.commonColor, Own.ownColor, Own.hasMap * textureLoad(map, vec2(0), 0));
  return columns[u32(in.column)];
}`;

export const PROGRAMS = {
  glProgram: GlProgram.from({ vertex, fragment }),
  gpuProgram: GpuProgram.from({
    vertex: { source, entryPoint: "place" },
    fragment: { source, entryPoint: "show" },
  }),
};
