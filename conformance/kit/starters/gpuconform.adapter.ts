// Connects an engine to gpuconform. Plain WebGL2 stands in for yours: put its calls in the place of these.
// For WebGPU, export createWebGPUEngine(device) in the same way. gpuconform.d.ts describes every member.

import type { Adapter, Kinds } from "gpuconform";

export const name = "my-engine";

/** Once this passes, add what else your engine has, such as "canvas", "meshes" or "loss". */
export const kinds: Kinds = [];

const VERTEX_SHADER = `#version 300 es
out vec2 uv;
void main() {
  uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
  gl_Position = vec4(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0, 1);
}`;
const FRAGMENT_SHADER = `#version 300 es
precision highp float;
uniform sampler2D map;
in vec2 uv;
out vec4 color;
void main() { color = texture(map, uv); }`;
const SHADERS = new Map([
  [WebGL2RenderingContext.VERTEX_SHADER, VERTEX_SHADER],
  [WebGL2RenderingContext.FRAGMENT_SHADER, FRAGMENT_SHADER],
]);

export function createWebGLEngine(gl: WebGL2RenderingContext): Adapter<WebGLTexture> {
  // Make your engine here, on `gl`. It may also open a canvas of its own.
  const program = gl.createProgram();
  for (const [type, source] of SHADERS) {
    const shader = gl.createShader(type)!;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  const textures = new Set<WebGLTexture>();

  return {
    texture: {
      create({ width, height, data }) {
        const texture = gl.createTexture();
        gl.bindTexture(gl.TEXTURE_2D, texture);
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, data[0]);
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
        textures.add(texture);
        return texture;
      },
      // If your engine takes only whole textures, give it `change.whole`.
      update(texture, { x, y, width, height, data }) {
        gl.bindTexture(gl.TEXTURE_2D, texture);
        gl.texSubImage2D(gl.TEXTURE_2D, 0, x, y, width, height, gl.RGBA, gl.UNSIGNED_BYTE, data);
      },
      dispose(texture) {
        textures.delete(texture);
        gl.deleteTexture(texture);
      },
    },
    // Draw one frame with your engine's own sprites. If it has its own canvas, return that.
    show({ height, sprites }) {
      gl.clearColor(0, 0, 0, 1);
      gl.clear(gl.COLOR_BUFFER_BIT);
      gl.useProgram(program);
      for (const sprite of sprites) {
        gl.viewport(sprite.x, height - sprite.y - sprite.height, sprite.width, sprite.height);
        gl.bindTexture(gl.TEXTURE_2D, sprite.texture);
        gl.drawArrays(gl.TRIANGLES, 0, 3);
      }
    },
    close() {
      for (const texture of textures) gl.deleteTexture(texture);
      gl.deleteProgram(program);
    },
  };
}
