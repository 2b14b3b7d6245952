// Draws sprites and meshes into a texture of a WebGL2 context.

import { placing } from "./engine-mesh.js";
import { linkProgram, perContext, resetDrawState } from "./webgl-context.js";

/** @import { Drawn } from "./engine-mesh.js" */

const vertexShader = /* glsl */ `#version 300 es
uniform vec4 placing[2];
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 color;
layout(location = 2) in vec3 offset;
out vec3 value;

void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  vec2 pixel = IS_MESH ? (position + offset).xy : corner * placing[1].xy;
  value = IS_MESH ? color : vec3(corner * placing[1].z, 0);
  gl_Position = vec4(pixel * placing[0].xy + placing[0].zw, 0, 1);
}`;

const fragmentShader = /* glsl */ `#version 300 es
uniform highp sampler2D map;
in highp vec3 value;
out highp vec4 pixel;

void main() {
  pixel = IS_MESH ? vec4(value, 1) : texture(map, value.xy);
}`;

const tools = perContext((gl) => {
  const [quad, mesh] = ["false", "true"].map((isMesh) => {
    const [vertex, fragment] = [vertexShader, fragmentShader].map((each) =>
      each.replaceAll("IS_MESH", isMesh),
    );
    const program = linkProgram(gl, vertex, fragment);
    return {
      program,
      placing: gl.getUniformLocation(program, "placing"),
      vertexArray: gl.createVertexArray(),
    };
  });
  return { quad, mesh, framebuffer: gl.createFramebuffer() };
});

/**
 * @param {WebGL2RenderingContext} gl @param {Drawn[]} sprites @param {WebGLTexture} texture
 * @param {{width: number, height: number}} size @param {boolean} isFlipped
 */
export function paint(gl, sprites, texture, size, isFlipped) {
  const { quad, mesh, framebuffer } = tools(gl);
  const attach = (/** @type {WebGLTexture | null} */ it) =>
    gl.framebufferTexture2D(gl.DRAW_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, it, 0);
  resetDrawState(gl);
  gl.bindTexture(gl.TEXTURE_2D, null);
  gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, framebuffer);
  attach(texture);
  gl.viewport(0, 0, size.width, size.height);
  gl.clearBufferfv(gl.COLOR, 0, [0, 0, 0, 1]);
  for (const drawn of sprites) {
    const shape = drawn.sprite.mesh ? mesh : quad;
    gl.useProgram(shape.program);
    gl.bindVertexArray(shape.vertexArray);
    gl.uniform4fv(shape.placing, placing(drawn.sprite, size, isFlipped));
    if (drawn.sprite.mesh) drawMesh(gl, drawn);
    else drawQuad(gl, drawn);
  }
  attach(null);
  gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
  gl.bindVertexArray(null);
}

/** @param {WebGL2RenderingContext} gl @param {Drawn} drawn */
function drawQuad(gl, { sprite, bound: [{ texture }], isPremultiplied }) {
  if (sprite.translucent) {
    gl.enable(gl.BLEND);
    gl.blendFunc(isPremultiplied ? gl.ONE : gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
  }
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  gl.disable(gl.BLEND);
}

/** @param {WebGL2RenderingContext} gl @param {Drawn} drawn */
function drawMesh(gl, { sprite: { mesh }, bound: [positions, colors, offsets, indices] }) {
  [positions, colors, offsets].forEach(({ buffer }, location) => {
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    gl.enableVertexAttribArray(location);
    if (buffer === colors.buffer && mesh.hasByteColors)
      gl.vertexAttribPointer(location, 4, gl.UNSIGNED_BYTE, true, 0, 0);
    else gl.vertexAttribPointer(location, 3, gl.FLOAT, false, 0, 0);
    gl.vertexAttribDivisor(location, Number(buffer === offsets.buffer));
  });
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, indices.buffer);
  const type = mesh.hasWideIndices ? gl.UNSIGNED_INT : gl.UNSIGNED_SHORT;
  gl.drawElementsInstanced(gl.TRIANGLES, mesh.indices, type, 0, mesh.instances);
}
