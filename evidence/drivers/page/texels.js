/** Reads any WebGL2 texture back through a shader, since most formats cannot be attached to a framebuffer. */

/** @typedef {{width: number, height: number, bits: Uint32Array}} Level Four words for each texel. */

const GL = WebGL2RenderingContext;
const [TARGET_WIDTH, TARGET_HEIGHT] = [256, 1024];
const VERTEX = `#version 300 es
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }`;
/** @type {Record<number, [sampler: string, size: string, texel: string]>} */
const LOOKUPS = {
  [GL.TEXTURE_2D]: ["2D", "textureSize(source, 0), 1", "texelFetch(source, at.xy, 0)"],
  [GL.TEXTURE_3D]: ["3D", "textureSize(source, 0)", "texelFetch(source, at, 0)"],
  [GL.TEXTURE_2D_ARRAY]: ["2DArray", "textureSize(source, 0)", "texelFetch(source, at, 0)"],
  [GL.TEXTURE_CUBE_MAP]: ["Cube", "textureSize(source, 0), 6", "textureLod(source, toward(at, size), 0.0)"],
};

/**
 * The first row of the target holds the size, and the texels follow in order.
 * @param {number} point
 * @param {string} prefix
 */
function fragmentSource(point, prefix) {
  const [sampler, size, texel] = LOOKUPS[point];
  return `#version 300 es
precision highp float;
precision highp int;
uniform highp ${prefix}sampler${sampler} source;
out uvec4 bits;
vec3 toward(ivec3 at, ivec3 size) {
  vec2 on = (vec2(at.xy) + 0.5) / vec2(size.xy) * 2.0 - 1.0;
  float side = at.z % 2 == 0 ? 1.0 : -1.0;
  if (at.z < 2) return vec3(side, -on.y, -side * on.x);
  return at.z < 4 ? vec3(on.x, side, side * on.y) : vec3(side * on.x, -on.y, side);
}
void main() {
  ivec3 size = ivec3(${size});
  int index = (int(gl_FragCoord.y) - 1) * ${TARGET_WIDTH} + int(gl_FragCoord.x);
  ivec3 at = ivec3(index % size.x, index / size.x % size.y, index / size.x / size.y);
  bits = index < 0 ? uvec4(size, 0) : ${prefix ? "uvec4" : "floatBitsToUint"}(${texel});
}`;
}

export class TexelReader {
  /** @type {Map<string, WebGLProgram>} */
  #programs = new Map();
  #gl;

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.#gl = gl;
    const target = gl.createRenderbuffer();
    gl.bindRenderbuffer(gl.RENDERBUFFER, target);
    gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA32UI, TARGET_WIDTH, TARGET_HEIGHT);
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, target);
  }

  /**
   * One level of the bound texture, with all its layers or faces, at the size that the driver gives it.
   * @param {number} point
   * @param {number} level
   * @param {string} prefix of the GLSL sampler type: "", "i" or "u"
   * @returns {Level}
   */
  read(point, level, prefix) {
    const gl = this.#gl;
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, null);
    gl.texParameteri(point, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(point, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    gl.texParameteri(point, gl.TEXTURE_BASE_LEVEL, level);
    gl.useProgram(this.#program(fragmentSource(point, prefix)));
    const [width, height, depth] = this.#draw(0, 1);
    const texels = width * height * depth;
    const bits = this.#draw(1, Math.ceil(texels / TARGET_WIDTH)).subarray(0, 4 * texels);
    return { width, height, bits };
  }

  /**
   * @param {number} firstRow
   * @param {number} rows
   */
  #draw(firstRow, rows) {
    const [gl, bits] = [this.#gl, new Uint32Array(4 * TARGET_WIDTH * rows)];
    gl.viewport(0, firstRow, TARGET_WIDTH, rows);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    gl.readPixels(0, firstRow, TARGET_WIDTH, rows, gl.RGBA_INTEGER, gl.UNSIGNED_INT, bits);
    return bits;
  }

  /** @param {string} fragment */
  #program(fragment) {
    const gl = this.#gl;
    let program = this.#programs.get(fragment);
    if (!program) {
      this.#programs.set(fragment, (program = gl.createProgram()));
      for (const type of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER]) {
        const shader = /** @type {WebGLShader} */ (gl.createShader(type));
        gl.shaderSource(shader, type === gl.VERTEX_SHADER ? VERTEX : fragment);
        gl.compileShader(shader);
        gl.attachShader(program, shader);
      }
      gl.linkProgram(program);
    }
    return program;
  }
}
