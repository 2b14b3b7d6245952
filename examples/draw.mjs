// The least adapter with `draw`, which earns `content` and `lifetime`. Plain WebGL2 stands in for an engine.

export const name = "my-engine";

/**
 * Once this passes, add what else your engine has, such as "cube", "r32float", "canvas" or "loss".
 * @type {import("gpuconform").Kinds}
 */
export const kinds = [];

const SHADERS = new Map([
  [WebGL2RenderingContext.VERTEX_SHADER, "void main() { gl_Position = vec4(0, 0, 0, 1); }"],
  [
    WebGL2RenderingContext.FRAGMENT_SHADER,
    "uniform lowp sampler2D map; void main() { gl_FragColor = texture2D(map, vec2(0)); }",
  ],
]);

/**
 * @param {WebGL2RenderingContext} gl
 * @returns {import("gpuconform").Adapter<WebGLTexture>}
 */
export function createWebGLEngine(gl) {
  // Make your engine here, on `gl`. It may also open a canvas of its own.
  const program = gl.createProgram();
  for (const [type, source] of SHADERS) {
    const shader = /** @type {WebGLShader} */ (gl.createShader(type));
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  const textures = new Set();

  return {
    texture: {
      create({ width, height, data, sampling }) {
        const texture = gl.createTexture();
        gl.bindTexture(gl.TEXTURE_2D, texture);
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, data[0]);
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, sampling.gl.magFilter);
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, sampling.gl.minFilter);
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, sampling.gl.wrapS);
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, sampling.gl.wrapT);
        textures.add(texture);
        return texture;
      },
      // If your engine takes only whole textures, give it `change.whole`.
      update(texture, { x, y, width, height, data }) {
        gl.bindTexture(gl.TEXTURE_2D, texture);
        gl.texSubImage2D(gl.TEXTURE_2D, 0, x, y, width, height, gl.RGBA, gl.UNSIGNED_BYTE, data);
      },
      // Draw one frame, in any way that binds this texture and no other. gpuconform reads it back.
      draw(texture) {
        gl.useProgram(program);
        gl.bindTexture(gl.TEXTURE_2D, texture);
        gl.drawArrays(gl.TRIANGLES, 0, 3);
      },
      dispose(texture) {
        textures.delete(texture);
        gl.deleteTexture(texture);
      },
    },
    close() {
      for (const texture of textures) gl.deleteTexture(texture);
      gl.deleteProgram(program);
    },
  };
}
