// Real draws of one point, each with one texture or buffer, for a variant whose `draw` returns nothing.

import { linkProgram, perContext, resetDrawState } from "../../backends/web/webgl-context.js";
import { TEXTURE_TARGETS } from "../../backends/web/webgl-storage.js";
import { beginPass, createBindGroup, createStorage, perDevice } from "../../backends/web/webgpu-device.js";
import { VIEW_DIMENSIONS } from "../../backends/web/webgpu-storage.js";

const scalarOf = (format) => /[us]int$/.exec(format)?.[0] ?? "float";

const GLSL_PREFIXES = { float: "", uint: "u", sint: "i" };
const GLSL_SAMPLERS = { "2d": "sampler2D", array: "sampler2DArray", cube: "samplerCube", "3d": "sampler3D" };
/** A declaration, and the colour that is read from it. */
const GLSL_BUFFERS = {
  vertex: ["layout(location = 0) in vec4 value;", "value"],
  index: ["", "vec4(gl_VertexID)"],
  uniform: ["layout(std140) uniform Block { vec4 value; };", "value"],
};

function glslTexture({ dimension, format }) {
  const sampler = GLSL_PREFIXES[scalarOf(format)] + GLSL_SAMPLERS[dimension];
  return [`uniform highp ${sampler} map;`, `vec4(texture(map, vec${dimension === "2d" ? 2 : 3}(0.5)))`];
}

const webglKit = perContext((gl) => ({ programs: new Map(), vertexArray: gl.createVertexArray() }));

export class WebGLPainter {
  constructor(gl) {
    this.gl = gl;
  }

  draw({ texture, buffer }, layout) {
    const { gl } = this;
    resetDrawState(gl);
    gl.useProgram(this.#program(texture ? glslTexture(layout) : GLSL_BUFFERS[layout.role]));
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
    gl.bindVertexArray(webglKit(gl).vertexArray);
    if (texture) gl.bindTexture(gl[TEXTURE_TARGETS[layout.dimension]], texture);
    else if (layout.role === "uniform") gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, buffer);
    else if (layout.role === "index") gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, buffer);
    else {
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.vertexAttribPointer(0, 4, gl.UNSIGNED_BYTE, true, 0, 0);
      gl.enableVertexAttribArray(0);
    }
    if (layout.role === "index") gl.drawElements(gl.POINTS, 1, gl.UNSIGNED_BYTE, 0);
    else gl.drawArrays(gl.POINTS, 0, 1);
    // The vertex array would keep a deleted buffer's memory.
    gl.disableVertexAttribArray(0);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, null);
    gl.bindBuffer(gl.ARRAY_BUFFER, null);
    gl.vertexAttribPointer(0, 4, gl.FLOAT, false, 0, 0);
    gl.bindVertexArray(null);
  }

  /** It draws on the canvas, so it has no storage. */
  free() {}

  #program([declaration, color]) {
    const { programs } = webglKit(this.gl);
    if (!programs.has(declaration)) {
      const vertex = `#version 300 es
        ${declaration}
        out vec4 color;
        void main() { color = ${color}; gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 1.0; }`;
      const fragment = `#version 300 es
        in highp vec4 color;
        out highp vec4 pixel;
        void main() { pixel = color; }`;
      programs.set(declaration, linkProgram(this.gl, vertex, fragment));
    }
    return programs.get(declaration);
  }
}

const WGSL_SCALARS = { float: "f32", uint: "u32", sint: "i32" };
const WGSL_PLACES = { "2d": "vec2f()", array: "vec2f(), 0", cube: "vec3f(1)", "3d": "vec3f()" };
const WGSL_BUFFERS = {
  vertex: {
    input: "@location(0) value: vec4f",
    color: "value",
    buffers: [{ arrayStride: 4, attributes: [{ shaderLocation: 0, offset: 0, format: "unorm8x4" }] }],
  },
  index: { input: "@builtin(vertex_index) index: u32", color: "vec4f(f32(index))" },
  uniform: {
    declarations: "@group(0) @binding(0) var<uniform> value: vec4f;",
    color: "value",
    entries: [{ buffer: {} }],
  },
  storage: {
    declarations: "@group(0) @binding(0) var<storage, read> value: f32;",
    color: "vec4f(value)",
    entries: [{ buffer: { type: "read-only-storage" } }],
  },
};

function wgslTexture(dimension, scalar) {
  const viewDimension = VIEW_DIMENSIONS[dimension];
  // Integers cannot be sampled, only gathered, and a 3D texture cannot be gathered from.
  let read = `textureSampleLevel(map, mapSampler, ${WGSL_PLACES[dimension]}, 0)`;
  if (scalar !== "float") read = `textureGather(0, map, mapSampler, ${WGSL_PLACES[dimension]})`;
  if (scalar !== "float" && dimension === "3d") read = "textureLoad(map, vec3u(), 0)";
  return {
    declarations: `
      @group(0) @binding(0) var map: texture_${viewDimension.replace("-", "_")}<${WGSL_SCALARS[scalar]}>;
      @group(0) @binding(1) var mapSampler: sampler;`,
    color: `vec4f(${read})`,
    entries: [
      { texture: { viewDimension, sampleType: scalar } },
      { sampler: { type: scalar === "float" ? "filtering" : "non-filtering" } },
    ],
  };
}

const pipelineFor = perDevice((device, key) => {
  const reader = WGSL_BUFFERS[key] ?? wgslTexture(...key.split(" "));
  const { declarations = "", input = "", color, buffers = [], entries = [] } = reader;
  const module = device.createShaderModule({
    code: `${declarations}
      struct Point { @builtin(position) position: vec4f, @location(0) color: vec4f }
      @vertex fn place(${input}) -> Point { return Point(vec4f(0, 0, 0, 1), ${color}); }
      @fragment fn paint(point: Point) -> @location(0) vec4f { return point.color; }`,
  });
  const group = device.createBindGroupLayout({
    entries: entries.map((entry, binding) => ({ ...entry, binding, visibility: GPUShaderStage.VERTEX })),
  });
  return device.createRenderPipeline({
    layout: device.createPipelineLayout({ bindGroupLayouts: entries.length > 0 ? [group] : [] }),
    vertex: { module, buffers },
    fragment: { module, targets: [{ format: "rgba8unorm" }] },
    primitive: { topology: "point-list" },
  });
});

export class WebGPUPainter {
  constructor(device) {
    this.device = device;
    this.picture = createStorage(device, 1, "rgba8unorm", 1, 1);
  }

  draw({ view, sampler, buffer }, { role, dimension, format }) {
    const { device } = this;
    const pipeline = pipelineFor(device, role ?? `${dimension} ${scalarOf(format)}`);
    const encoder = device.createCommandEncoder();
    const pass = beginPass(encoder, this.picture.createView(), pipeline);
    if (role === "vertex") pass.setVertexBuffer(0, buffer);
    else if (role === "index") pass.setIndexBuffer(buffer, "uint16");
    else pass.setBindGroup(0, createBindGroup(device, pipeline, role ? [{ buffer }] : [view, sampler]));
    if (role === "index") pass.drawIndexed(1);
    else pass.draw(1);
    pass.end();
    device.queue.submit([encoder.finish()]);
  }

  free() {
    this.picture.destroy();
  }
}
