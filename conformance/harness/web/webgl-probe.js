/** Samples a WebGL texture through a shader, and puts back the state that it borrows. */

const MAX_PROBES = 12;
const VERTEX_SHADER = `#version 300 es
void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }`;
const FRAGMENT_SHADER = `#version 300 es
precision highp float;
uniform highp sampler2D map;
uniform vec3 probes[${MAX_PROBES}];
out vec4 color;
void main() { vec3 probe = probes[int(gl_FragCoord.x)]; color = textureLod(map, probe.xy, probe.z); }`;

/** Three vertices of it cover the viewport. @param {WebGL2RenderingContext} gl @param {string} fragmentShader */
export function linkProgram(gl, fragmentShader) {
  const program = gl.createProgram();
  for (const [type, source] of new Map([
    [gl.VERTEX_SHADER, VERTEX_SHADER],
    [gl.FRAGMENT_SHADER, fragmentShader],
  ])) {
    const shader = /** @type {WebGLShader} */ (gl.createShader(type));
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  return program;
}

export class Probe {
  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.program = linkProgram(gl, FRAGMENT_SHADER);
    this.vertexArray = gl.createVertexArray();
    this.framebuffer = gl.createFramebuffer();
    this.renderbuffer = gl.createRenderbuffer();
    const bound = gl.getParameter(gl.RENDERBUFFER_BINDING);
    gl.bindRenderbuffer(gl.RENDERBUFFER, this.renderbuffer);
    gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA8, MAX_PROBES, 1);
    gl.bindRenderbuffer(gl.RENDERBUFFER, bound);
  }

  /**
   * Leaves one pixel for each probe in `this.framebuffer`.
   * @param {WebGLTexture} texture
   * @param {WebGLSampler | null} sampler
   * @param {number[][]} probes
   */
  draw(texture, sampler, probes) {
    const { gl } = this;
    const get = (/** @type {number} */ name) => gl.getParameter(name);
    const bindings = [
      gl.CURRENT_PROGRAM,
      gl.VERTEX_ARRAY_BINDING,
      gl.DRAW_FRAMEBUFFER_BINDING,
      gl.TEXTURE_BINDING_2D,
      gl.SAMPLER_BINDING,
    ];
    const [before, viewport, unit] = [
      bindings.map(get),
      get(gl.VIEWPORT),
      get(gl.ACTIVE_TEXTURE) - gl.TEXTURE0,
    ];
    const enabled = [gl.BLEND, gl.CULL_FACE, gl.DITHER, gl.SCISSOR_TEST].filter((feature) =>
      gl.isEnabled(feature),
    );
    const bind = (
      /** @type {any[]} */ [program, vertexArray, framebuffer, map, state],
      /** @type {number[]} */ [x, y, width, height],
    ) => {
      gl.useProgram(program);
      gl.bindVertexArray(vertexArray);
      gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, framebuffer);
      gl.bindTexture(gl.TEXTURE_2D, map);
      gl.bindSampler(unit, state);
      gl.viewport(x, y, width, height);
    };

    for (const feature of enabled) gl.disable(feature);
    bind([this.program, this.vertexArray, this.framebuffer, texture, sampler], [0, 0, MAX_PROBES, 1]);
    gl.framebufferRenderbuffer(gl.DRAW_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, this.renderbuffer);
    gl.uniform1i(gl.getUniformLocation(this.program, "map"), unit);
    gl.uniform3fv(gl.getUniformLocation(this.program, "probes"), probes.flat());
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    bind(before, viewport);
    for (const feature of enabled) gl.enable(feature);
  }
}
