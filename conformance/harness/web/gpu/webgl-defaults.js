/** Puts a WebGL2 context's state back to that of a new one, which takes several times as long to make. */

import { GL, stateOf } from "../../../observe/web/gl/state.js";

const BUFFER_TARGETS = [
  ...[GL.ARRAY_BUFFER, GL.ELEMENT_ARRAY_BUFFER, GL.UNIFORM_BUFFER, GL.TRANSFORM_FEEDBACK_BUFFER],
  ...[GL.COPY_READ_BUFFER, GL.COPY_WRITE_BUFFER, GL.PIXEL_PACK_BUFFER, GL.PIXEL_UNPACK_BUFFER],
];
/** All the others are 0. @type {Record<string, number>} */
const PIXEL_STORE = {
  [GL.PACK_ALIGNMENT]: 4,
  [GL.UNPACK_ALIGNMENT]: 4,
  [GL.UNPACK_COLORSPACE_CONVERSION_WEBGL]: GL.BROWSER_DEFAULT_WEBGL,
};

/** @param {WebGL2RenderingContext} gl */
export function restoreDefaults(gl) {
  unbindAll(gl);
  const { pixelStore, enabled } = stateOf(gl);
  for (const name of Object.keys(pixelStore)) gl.pixelStorei(Number(name), PIXEL_STORE[name] ?? 0);
  for (const capability of enabled) gl.disable(capability);
  gl.enable(GL.DITHER);
  gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
  gl.scissor(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
  gl.colorMask(true, true, true, true);
  gl.clearColor(0, 0, 0, 0);
  gl.blendEquation(GL.FUNC_ADD);
  gl.blendFunc(GL.ONE, GL.ZERO);
  gl.cullFace(GL.BACK);
  gl.frontFace(GL.CCW);
  gl.depthFunc(GL.LESS);
  gl.depthMask(true);
  gl.stencilFunc(GL.ALWAYS, 0, ~0);
}

/** @param {WebGL2RenderingContext} gl */
function unbindAll(gl) {
  const { textures, samplers, uniformBuffers } = stateOf(gl);
  for (const key of textures.keys()) {
    const [unit, target] = key.split(",").map(Number);
    gl.activeTexture(GL.TEXTURE0 + unit);
    gl.bindTexture(target, null);
  }
  gl.activeTexture(GL.TEXTURE0);
  samplers.forEach((_, unit) => gl.bindSampler(unit, null));
  uniformBuffers.forEach((_, index) => gl.bindBufferBase(GL.UNIFORM_BUFFER, index, null));
  gl.bindTransformFeedback(GL.TRANSFORM_FEEDBACK, null);
  gl.bindVertexArray(null);
  for (let index = gl.getParameter(GL.MAX_VERTEX_ATTRIBS) - 1; index >= 0; index--) {
    gl.disableVertexAttribArray(index);
    gl.vertexAttribDivisor(index, 0);
  }
  for (const target of BUFFER_TARGETS) gl.bindBuffer(target, null);
  gl.bindFramebuffer(GL.FRAMEBUFFER, null);
  gl.bindRenderbuffer(GL.RENDERBUFFER, null);
  gl.useProgram(null);
}
