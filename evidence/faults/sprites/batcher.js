// Draws many quads in one call, for as long as their pages fit the texture slots.

export const SLOTS = 4;
const [CORNERS, FLOATS_IN_A_VERTEX] = [4, 5];
export const FLOATS_IN_A_QUAD = CORNERS * FLOATS_IN_A_VERTEX;
const UNITS = Array.from({ length: SLOTS }, (_, unit) => unit);

const VERTEX_SHADER = /* glsl */ `
uniform vec2 frame;
attribute vec2 position;
attribute vec3 source;
varying vec3 at;
void main() {
  at = source;
  gl_Position = vec4((position / frame * 2. - 1.) * vec2(1, -1), 0, 1);
}`;

const FRAGMENT_SHADER = /* glsl */ `
precision highp float;
uniform sampler2D pages[${SLOTS}];
varying vec3 at;
void main() {
  ${UNITS.map((unit) => `if (at.z < ${unit}.5) gl_FragColor = texture2D(pages[${unit}], at.xy);`).join(" else ")}
}`;

function link(gl) {
  const program = gl.createProgram();
  for (const [type, source] of [
    [gl.VERTEX_SHADER, VERTEX_SHADER],
    [gl.FRAGMENT_SHADER, FRAGMENT_SHADER],
  ]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  ["position", "source"].forEach((name, location) => gl.bindAttribLocation(program, location, name));
  gl.linkProgram(program);
  return program;
}

/** It has the context to itself, so it sets most of the state once. */
export class Batcher {
  capacity = 512;
  vertices = new Float32Array(this.capacity * FLOATS_IN_A_QUAD);
  count = 0;
  slots = [];

  constructor(gl) {
    this.gl = gl;
  }

  /** On a new context, or a restored one. */
  start() {
    const { gl } = this;
    this.program = link(gl);
    gl.useProgram(this.program);
    this.frame = gl.getUniformLocation(this.program, "frame");
    this.buffers = [gl.createBuffer(), gl.createBuffer()];
    gl.bindBuffer(gl.ARRAY_BUFFER, this.buffers[0]);
    gl.bufferData(gl.ARRAY_BUFFER, this.vertices.byteLength, gl.DYNAMIC_DRAW);
    gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 4 * FLOATS_IN_A_VERTEX, 0);
    gl.vertexAttribPointer(1, 3, gl.FLOAT, false, 4 * FLOATS_IN_A_VERTEX, 8);
    [0, 1].forEach((location) => gl.enableVertexAttribArray(location));
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, this.buffers[1]);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, this.indices(), gl.STATIC_DRAW);
    this.assignUnits();
    this.startBlending();
  }

  indices() {
    const indexAt = (_, at) => CORNERS * Math.floor(at / 6) + [0, 1, 2, 2, 1, 3][at % 6];
    return Uint16Array.from({ length: 6 * this.capacity }, indexAt);
  }

  assignUnits() {
    this.gl.uniform1iv(this.gl.getUniformLocation(this.program, "pages"), UNITS);
  }

  startBlending() {
    this.gl.enable(this.gl.BLEND);
    this.gl.blendFunc(this.gl.ONE, this.gl.ONE_MINUS_SRC_ALPHA);
  }

  begin(width, height) {
    const { gl } = this;
    gl.viewport(0, 0, width, height);
    gl.uniform2f(this.frame, width, height);
    gl.clearColor(0, 0, 0, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
  }

  add(page, { x, y, width, height }, [left, top, right, bottom]) {
    if (this.endsTheBatch(page)) this.flush();
    const slot = this.slotOf(page);
    const quad = [
      ...[x, y, left, top, slot],
      ...[x + width, y, right, top, slot],
      ...[x, y + height, left, bottom, slot],
      ...[x + width, y + height, right, bottom, slot],
    ];
    this.vertices.set(quad, FLOATS_IN_A_QUAD * this.count++);
  }

  endsTheBatch(page) {
    return this.count === this.capacity || (this.slots.length === SLOTS && !this.slots.includes(page));
  }

  slotOf(page) {
    if (!this.slots.includes(page)) this.slots.push(page);
    return this.slots.indexOf(page);
  }

  flush() {
    const { gl } = this;
    if (!this.count) return;
    this.slots.forEach((page, unit) => this.bind(page, unit));
    gl.bufferSubData(gl.ARRAY_BUFFER, 0, this.vertices.subarray(0, FLOATS_IN_A_QUAD * this.count));
    gl.drawElements(gl.TRIANGLES, 6 * this.count, gl.UNSIGNED_SHORT, 0);
    [this.count, this.slots] = [0, []];
  }

  bind(page, unit) {
    this.gl.activeTexture(this.gl.TEXTURE0 + unit);
    this.gl.bindTexture(this.gl.TEXTURE_2D, page.texture);
  }

  close() {
    for (const buffer of this.buffers) this.gl.deleteBuffer(buffer);
    this.gl.deleteProgram(this.program);
  }
}
