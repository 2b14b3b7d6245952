// What every WebGL renderer needs of its context.

/**
 * Memoizes `build` for each context until that context is lost, which takes programs and extensions with it.
 * @template Built
 * @param {(gl: WebGL2RenderingContext) => Built} build
 * @returns {(gl: WebGL2RenderingContext) => Built}
 */
export function perContext(build) {
  /** @type {WeakMap<WebGL2RenderingContext, Built>} */
  const built = new WeakMap();
  return (gl) => {
    if (built.has(gl)) return /** @type {Built} */ (built.get(gl));
    const value = build(gl);
    if (!gl.isContextLost()) {
      built.set(gl, value);
      gl.canvas.addEventListener("webglcontextlost", () => built.delete(gl), { once: true });
    }
    return value;
  };
}

/**
 * Runs an upload under known pixel-store state, and leaves WebGL's defaults behind. Putting back what the
 * application had would take a round trip to the GPU process to read it.
 * @param {WebGL2RenderingContext} gl
 * @param {number} rowLength In texels; 0 for tightly packed rows.
 * @param {() => void} upload
 */
export function withUnpackState(gl, rowLength, upload) {
  gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, null);
  gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, false);
  gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false);
  gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.BROWSER_DEFAULT_WEBGL);
  gl.pixelStorei(gl.UNPACK_ALIGNMENT, 4);
  gl.pixelStorei(gl.UNPACK_SKIP_PIXELS, 0);
  gl.pixelStorei(gl.UNPACK_SKIP_ROWS, 0);
  gl.pixelStorei(gl.UNPACK_ROW_LENGTH, rowLength);
  try {
    upload();
  } finally {
    gl.pixelStorei(gl.UNPACK_ROW_LENGTH, 0);
  }
}

/**
 * Returns a texture with zeroed, immutable storage, bound to the active unit.
 * @param {WebGL2RenderingContext} gl
 * @param {number} levels
 * @param {number} format
 * @param {number} width
 * @param {number} height
 */
export function createStorage(gl, levels, format, width, height) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, levels, format, width, height);
  return texture;
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {string} vertexShader
 * @param {string} fragmentShader
 */
export function linkProgram(gl, vertexShader, fragmentShader) {
  const program = gl.createProgram();
  for (const [type, source] of /** @type {const} */ ([
    [gl.VERTEX_SHADER, vertexShader],
    [gl.FRAGMENT_SHADER, fragmentShader],
  ])) {
    const shader = gl.createShader(type);
    if (!shader) return program;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    gl.deleteShader(shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost()) {
    throw new Error(`a program did not link: ${gl.getProgramInfoLog(program)}`);
  }
  return program;
}

/**
 * Switches off whatever would alter a draw, and selects texture unit 0 with no sampler object.
 * @param {WebGL2RenderingContext} gl
 */
export function resetDrawState(gl) {
  // Depth and stencil tests do nothing on a framebuffer that has neither.
  for (const feature of [gl.BLEND, gl.CULL_FACE, gl.DITHER, gl.SCISSOR_TEST, gl.RASTERIZER_DISCARD]) {
    gl.disable(feature);
  }
  gl.colorMask(true, true, true, true);
  gl.activeTexture(gl.TEXTURE0);
  gl.bindSampler(0, null);
}
