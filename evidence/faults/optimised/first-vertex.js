// A vertex buffer in an arena is selected by the draw's first vertex, and its whole block is bound.

import { linkProgram, perContext, resetDrawState } from "../../../backends/web/webgl-context.js";
import { beginPass, createStorage, perDevice } from "../../../backends/web/webgpu-device.js";

const STRIDE = 4;

const webglKit = perContext((gl) => {
  const vertex = `#version 300 es
    layout(location = 0) in vec4 value;
    void main() { gl_Position = value; gl_PointSize = 1.0; }`;
  const fragment = `#version 300 es
    out highp vec4 pixel;
    void main() { pixel = vec4(1); }`;
  return { program: linkProgram(gl, vertex, fragment), vertexArray: gl.createVertexArray() };
});

export function drawWebGLVertex(gl, buffer, first) {
  const { program, vertexArray } = webglKit(gl);
  resetDrawState(gl);
  gl.useProgram(program);
  gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
  gl.bindVertexArray(vertexArray);
  gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
  gl.vertexAttribPointer(0, 4, gl.UNSIGNED_BYTE, true, STRIDE, 0);
  gl.enableVertexAttribArray(0);
  gl.drawArrays(gl.POINTS, first, 1);
  // The vertex array would keep a deleted buffer's memory.
  gl.disableVertexAttribArray(0);
  gl.bindBuffer(gl.ARRAY_BUFFER, null);
  gl.vertexAttribPointer(0, 4, gl.FLOAT, false, 0, 0);
  gl.bindVertexArray(null);
}

const pipelineOf = perDevice((device) => {
  const module = device.createShaderModule({
    code: `
      @vertex fn place(@location(0) value: vec4f) -> @builtin(position) vec4f { return value; }
      @fragment fn paint() -> @location(0) vec4f { return vec4f(1); }`,
  });
  const attributes = [{ shaderLocation: 0, offset: 0, format: "unorm8x4" }];
  return device.createRenderPipeline({
    layout: "auto",
    vertex: { module, buffers: [{ arrayStride: STRIDE, attributes }] },
    fragment: { module, targets: [{ format: "rgba8unorm" }] },
    primitive: { topology: "point-list" },
  });
});

export function drawWebGPUVertex(device, buffer, first) {
  const [picture, encoder] = [createStorage(device, 1, "rgba8unorm", 1, 1), device.createCommandEncoder()];
  const pass = beginPass(encoder, picture.createView(), pipelineOf(device));
  pass.setVertexBuffer(0, buffer);
  pass.draw(1, 1, first);
  pass.end();
  device.queue.submit([encoder.finish()]);
  picture.destroy();
}

/** `drawVertex` is the one of the two above that suits the engine's API. */
export const byFirstVertex = (Engine, drawVertex) =>
  class extends Engine {
    draw(resource, through) {
      const binding = super.draw(resource, through);
      if (resource.layout.role !== "vertex") return binding;
      drawVertex(this.gpu, binding.buffer, this.firstVertex(binding.offset ?? 0));
    }

    firstVertex(offset) {
      return offset / STRIDE;
    }
  };
