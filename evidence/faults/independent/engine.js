// A small WebGL2 engine that is right, with the optimisations that real engines have.
//
// It holds the application's arrays by reference and uploads at the draw. Textures have dirty boxes, a memory
// budget, late deletion and a pool. Buffers have dirty ranges, are orphaned when most of one changes, and are
// evicted when idle.

/** @typedef {import("gpuconform").TypedArray} TypedArray */
/** @typedef {import("gpuconform").Level} Level */
/** @typedef {import("gpuconform").TextureDescription} TextureDescription */
/** @typedef {import("gpuconform").BufferDescription} BufferDescription */
/** @typedef {import("gpuconform").TargetDescription} TargetDescription */
/** @typedef {import("gpuconform").Sampling["gl"]} SamplerState */
/** @typedef {{ x: number, y: number, z: number, width: number, height: number, layers: number }} Box */
/** @typedef {[start: number, end: number]} ByteRange */
/** @typedef {{ handle: WebGLTexture, key: string, bytes: number, isRecycled: boolean }} TextureStorage */

const GL = WebGL2RenderingContext;
const KIB = 1024;
const MIB = 1024 * KIB;

const MOST_DIRTY_BOXES = 24;
const MOST_SEPARATE_RANGES = 8;
const SMALLEST_SCANNED_BYTES = 16 * KIB;
const SMALLEST_ORPHANED_BYTES = 64 * KIB;
const SMALLEST_STAGED_BYTES = 1 * MIB;
const FIRST_SCRATCH_BYTES = 64 * KIB;
const TEXTURE_BUDGET_BYTES = 24 * MIB;
const FRAMES_IN_FLIGHT = 3;
const IDLE_FRAMES = 600;
export const POOL_ENTRIES = 6;

/** @type {Record<string, number>} */
const TEXEL_BYTES = { r8unorm: 1, rg8unorm: 2, rgb8unorm: 3, rgba8unorm: 4 };

/** @type {Record<number, number>} */
const INDEX_TYPES = { 1: GL.UNSIGNED_BYTE, 2: GL.UNSIGNED_SHORT, 4: GL.UNSIGNED_INT };

/** @type {import("gpuconform").Kinds} */
export const kinds = [
  "array",
  "3d",
  "r8unorm",
  "rg8unorm",
  "rgb8unorm",
  "wrap-per-axis",
  "sampling-changes",
  "supplied-mips",
  "generated-mips",
  "views",
  "shared-sources",
  "vertex-buffers",
  "index-buffers",
  "uniform-buffers",
  "render-targets",
  "redefinition",
  "loss",
  "while-lost",
];

/**
 * The shaders of a point that reads `value`. It lands outside the viewport, which keeps a draw quick.
 * @param {string} declaration
 * @param {string} value
 */
function pointShaders(declaration, value) {
  return [
    `${declaration} out vec4 colour;
    void main() { colour = ${value}; gl_Position = vec4(4, 4, 0, 1); gl_PointSize = 1.0; }`,
    "in vec4 colour; out vec4 result; void main() { result = colour; }",
  ];
}

/** @type {Record<string, string[]>} */
const SHADERS = {
  "2d": pointShaders("uniform highp sampler2D source;", "texture(source, vec2(0.5))"),
  array: pointShaders("uniform highp sampler2DArray source;", "texture(source, vec3(0.5))"),
  "3d": pointShaders("uniform highp sampler3D source;", "texture(source, vec3(0.5))"),
  vertex: pointShaders("layout(location = 0) in vec4 source;", "source"),
  index: pointShaders("", "vec4(1)"),
  uniform: pointShaders("layout(std140) uniform Block { vec4 source; };", "source"),
  copy: [
    "void main() { gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID & 2) * 2 - 1, 0, 1); }",
    `uniform highp sampler2D source; out vec4 result;
    void main() { result = texelFetch(source, ivec2(gl_FragCoord.xy), 0); }`,
  ],
};

/** @param {TypedArray} array */
function bytesOf(array) {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}

/**
 * What the engine keeps of a texture's description.
 * @param {TextureDescription} description
 */
function textureDefinition(description) {
  const { dimension, width, height, layers, levelCount, levels, gl } = description;
  const texelBytes = TEXEL_BYTES[description.format];
  const generatesMips = description.mipmaps === "generated";
  return { dimension, width, height, layers, levelCount, levels, gl, texelBytes, generatesMips };
}

/** @typedef {ReturnType<typeof textureDefinition>} Definition */

/**
 * @param {TargetDescription} description
 * @returns {Definition}
 */
function targetDefinition({ width, height }) {
  const gl = { target: GL.TEXTURE_2D, internalFormat: GL.RGBA8, format: GL.RGBA, type: GL.UNSIGNED_BYTE };
  const size = { width, height, layers: 1, levelCount: 1 };
  return { dimension: "2d", ...size, levels: [], gl, texelBytes: 4, generatesMips: false };
}

/** @type {SamplerState} */
const TARGET_SAMPLING = {
  magFilter: GL.NEAREST,
  minFilter: GL.NEAREST,
  wrapS: GL.CLAMP_TO_EDGE,
  wrapT: GL.CLAMP_TO_EDGE,
  wrapR: GL.CLAMP_TO_EDGE,
};

/** A render target is a texture that has no levels on the host. */
export class Texture {
  /**
   * @param {Definition} definition
   * @param {SamplerState} sampling
   */
  constructor(definition, sampling) {
    this.definition = definition;
    this.sampling = sampling;
    /** @type {SamplerState | null} */
    this.appliedSampling = null;
    /** @type {TextureStorage | null} */
    this.storage = null;
    /** @type {Map<number, Box[]>} The boxes that are out of date, by level. */
    this.dirty = new Map();
  }
}

export class DataBuffer {
  /** @param {BufferDescription} description */
  constructor({ role, data }) {
    this.role = role;
    this.data = data;
    /** @type {WebGLBuffer | null} */
    this.handle = null;
    /** @type {WebGLVertexArrayObject | null} */
    this.vertexArray = null;
    /** @type {ByteRange[]} */
    this.dirty = [];
    this.lastDrawn = 0;
  }
}

export class Engine {
  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.frame = 0;
    /** @type {Set<Texture>} Those that have storage, the least recently drawn first. */
    this.residentTextures = new Set();
    /** @type {Set<DataBuffer>} */
    this.residentBuffers = new Set();
    /** @type {{ storage: TextureStorage, frame: number }[]} What the GPU may still be reading. */
    this.retired = [];
    /** @type {TextureStorage[]} The oldest first. */
    this.pool = [];
    /** @type {Map<string, WebGLProgram>} */
    this.programs = new Map();
    /** @type {WebGLBuffer | null} */
    this.pixelBuffer = null;
    this.scratch = new Uint8Array(FIRST_SCRATCH_BYTES);
  }

  // Textures, as the application sees them

  /**
   * @param {Texture} texture
   * @param {Definition} definition
   * @param {SamplerState} sampling
   */
  redefineTexture(texture, definition, sampling) {
    this.disposeTexture(texture);
    texture.definition = definition;
    texture.sampling = sampling;
  }

  /**
   * @param {Texture} texture
   * @param {import("gpuconform").TextureChange} change
   */
  markTexture(texture, { level, x, y, z, width, height, layers }) {
    let boxes = [...(texture.dirty.get(level) ?? []), { x, y, z, width, height, layers }];
    if (boxes.length > MOST_DIRTY_BOXES) boxes = [this.boundsOf(boxes)];
    texture.dirty.set(level, boxes);
  }

  /** @param {Texture} texture */
  drawTexture(texture) {
    if (this.gl.isContextLost()) return;
    this.bindTexture(texture);
    this.useProgram(texture.definition.dimension);
    this.gl.drawArrays(GL.POINTS, 0, 1);
    this.endFrame();
  }

  /**
   * @param {Texture} target
   * @param {Texture} source
   */
  fillTarget(target, source) {
    const { gl } = this;
    if (gl.isContextLost()) return;
    const { handle } = this.bindTexture(target);
    this.bindTexture(source);
    const framebuffer = gl.createFramebuffer();
    gl.bindFramebuffer(GL.FRAMEBUFFER, framebuffer);
    gl.framebufferTexture2D(GL.FRAMEBUFFER, GL.COLOR_ATTACHMENT0, GL.TEXTURE_2D, handle, 0);
    gl.viewport(0, 0, target.definition.width, target.definition.height);
    this.useProgram("copy");
    gl.drawArrays(GL.TRIANGLES, 0, 3);
    gl.bindFramebuffer(GL.FRAMEBUFFER, null);
    gl.deleteFramebuffer(framebuffer);
  }

  /** @param {Texture} texture */
  disposeTexture(texture) {
    if (texture.storage) this.retired.push({ storage: texture.storage, frame: this.frame });
    this.detachStorage(texture);
  }

  // Texture uploads

  /**
   * @param {Box[]} boxes
   * @returns {Box}
   */
  boundsOf(boxes) {
    const x = Math.min(...boxes.map((box) => box.x));
    const y = Math.min(...boxes.map((box) => box.y));
    const z = Math.min(...boxes.map((box) => box.z));
    const width = Math.max(...boxes.map((box) => box.x + box.width)) - x;
    const height = Math.max(...boxes.map((box) => box.y + box.height)) - y;
    const layers = Math.max(...boxes.map((box) => box.z + box.layers)) - z;
    return { x, y, z, width, height, layers };
  }

  /**
   * Binds it, and brings it up to date.
   * @param {Texture} texture
   */
  bindTexture(texture) {
    const { gl } = this;
    const { definition } = texture;
    const storage = texture.storage ?? this.attachStorage(texture);
    this.residentTextures.delete(texture);
    this.residentTextures.add(texture);
    gl.bindTexture(definition.gl.target, storage.handle);
    for (const [level, boxes] of texture.dirty) {
      for (const box of boxes) this.uploadBox(definition, definition.levels[level], box);
    }
    if (definition.generatesMips && texture.dirty.size > 0) gl.generateMipmap(definition.gl.target);
    texture.dirty.clear();
    if (texture.appliedSampling !== texture.sampling) this.applySampling(texture);
    return storage;
  }

  /** @param {Texture} texture */
  applySampling(texture) {
    const { gl } = this;
    const { target } = texture.definition.gl;
    gl.texParameteri(target, GL.TEXTURE_MAG_FILTER, texture.sampling.magFilter);
    gl.texParameteri(target, GL.TEXTURE_MIN_FILTER, texture.sampling.minFilter);
    gl.texParameteri(target, GL.TEXTURE_WRAP_S, texture.sampling.wrapS);
    gl.texParameteri(target, GL.TEXTURE_WRAP_T, texture.sampling.wrapT);
    gl.texParameteri(target, GL.TEXTURE_WRAP_R, texture.sampling.wrapR);
    texture.appliedSampling = texture.sampling;
  }

  /**
   * @param {Definition} definition
   * @param {Level} level
   * @param {Box} box
   */
  uploadBox(definition, level, box) {
    const { gl } = this;
    const { target, format, type } = definition.gl;
    const { x, y, z, width, height, layers } = box;
    const is2D = target === GL.TEXTURE_2D;
    const bytes = this.packBox(level, box, definition.texelBytes);
    gl.pixelStorei(GL.UNPACK_ALIGNMENT, 1);
    if (bytes.length < SMALLEST_STAGED_BYTES) {
      if (is2D) gl.texSubImage2D(target, level.level, x, y, width, height, format, type, bytes);
      else gl.texSubImage3D(target, level.level, x, y, z, width, height, layers, format, type, bytes);
      return;
    }
    // A pixel buffer lets the driver copy a large upload in its own time.
    this.pixelBuffer ??= gl.createBuffer();
    gl.bindBuffer(GL.PIXEL_UNPACK_BUFFER, this.pixelBuffer);
    gl.bufferData(GL.PIXEL_UNPACK_BUFFER, bytes, GL.STREAM_DRAW);
    if (is2D) gl.texSubImage2D(target, level.level, x, y, width, height, format, type, 0);
    else gl.texSubImage3D(target, level.level, x, y, z, width, height, layers, format, type, 0);
    gl.bindBuffer(GL.PIXEL_UNPACK_BUFFER, null);
  }

  /**
   * The texels of the box, tightly packed. They are valid until the next call.
   * @param {Level} level
   * @param {Box} box
   * @param {number} texelBytes
   */
  packBox(level, box, texelBytes) {
    const source = bytesOf(level.data);
    const rowBytes = box.width * texelBytes;
    const size = rowBytes * box.height * box.layers;
    if (size === source.length) return source;
    if (size > this.scratch.length) this.growScratch(size);
    let written = 0;
    for (let z = box.z; z < box.z + box.layers; z++) {
      for (let y = box.y; y < box.y + box.height; y++) {
        const start = ((z * level.height + y) * level.width + box.x) * texelBytes;
        this.scratch.set(source.subarray(start, start + rowBytes), written);
        written += rowBytes;
      }
    }
    return this.scratch.subarray(0, size);
  }

  /** @param {number} size */
  growScratch(size) {
    this.scratch = new Uint8Array(Math.max(size, 2 * this.scratch.length));
  }

  // Texture storage

  /** @param {Texture} texture */
  attachStorage(texture) {
    const storage = this.acquireStorage(texture.definition);
    texture.storage = storage;
    texture.dirty.clear();
    for (const { level, width, height, layers, data } of texture.definition.levels) {
      if (this.isBlank(storage) && this.isLargeAndZero(data)) continue;
      texture.dirty.set(level, [{ x: 0, y: 0, z: 0, width, height, layers }]);
    }
    return storage;
  }

  /**
   * WebGL fills new storage with zeros.
   * @param {TextureStorage} storage
   */
  isBlank(storage) {
    return !storage.isRecycled;
  }

  /** @param {TypedArray} data */
  isLargeAndZero(data) {
    return data.byteLength >= SMALLEST_SCANNED_BYTES && bytesOf(data).every((byte) => byte === 0);
  }

  /**
   * @param {Definition} definition
   * @returns {TextureStorage}
   */
  acquireStorage(definition) {
    const { gl } = this;
    const { width, height, layers, levelCount, texelBytes } = definition;
    const { target, internalFormat } = definition.gl;
    const key = [target, internalFormat, width, height, layers, levelCount].join();
    const index = this.pool.findIndex((storage) => storage.key === key);
    if (index >= 0) return { ...this.pool.splice(index, 1)[0], isRecycled: true };
    const handle = gl.createTexture();
    gl.bindTexture(target, handle);
    if (target === GL.TEXTURE_2D) gl.texStorage2D(target, levelCount, internalFormat, width, height);
    else gl.texStorage3D(target, levelCount, internalFormat, width, height, layers);
    return { handle, key, bytes: width * height * layers * texelBytes, isRecycled: false };
  }

  /** @param {Texture} texture */
  detachStorage(texture) {
    texture.storage = null;
    texture.appliedSampling = null;
    this.residentTextures.delete(texture);
  }

  /** @param {Texture} texture */
  evictTexture(texture) {
    if (texture.storage) this.gl.deleteTexture(texture.storage.handle);
    this.detachStorage(texture);
  }

  keepToBudget() {
    // A render target has no copy on the host to come back from.
    const evictable = [...this.residentTextures].filter((texture) => texture.definition.levels.length > 0);
    let total = 0;
    for (const [age, texture] of evictable.reverse().entries()) {
      total += texture.storage?.bytes ?? 0;
      if (total > TEXTURE_BUDGET_BYTES && age > 0) this.evictTexture(texture);
    }
  }

  poolRetiredStorage() {
    while (this.retired.length > 0 && this.frame - this.retired[0].frame >= FRAMES_IN_FLIGHT) {
      const [{ storage }] = this.retired.splice(0, 1);
      this.addToPool(storage);
    }
  }

  /** @param {TextureStorage} storage */
  addToPool(storage) {
    this.pool.push(storage);
    if (this.pool.length > POOL_ENTRIES) {
      const [oldest] = this.pool.splice(0, 1);
      this.gl.deleteTexture(oldest.handle);
    }
  }

  // Buffers

  /**
   * @param {DataBuffer} buffer
   * @param {BufferDescription} description
   */
  redefineBuffer(buffer, { role, data }) {
    this.releaseBuffer(buffer);
    buffer.role = role;
    buffer.data = data;
  }

  /**
   * @param {DataBuffer} buffer
   * @param {import("gpuconform").BufferChange} change
   */
  markBuffer(buffer, { byteOffset, byteLength }) {
    buffer.dirty.push([byteOffset, byteOffset + byteLength]);
  }

  /** @param {DataBuffer} buffer */
  drawBuffer(buffer) {
    const { gl } = this;
    if (gl.isContextLost()) return;
    this.uploadBuffer(buffer);
    buffer.lastDrawn = this.frame;
    this.useProgram(buffer.role);
    if (buffer.role === "uniform") gl.bindBufferBase(GL.UNIFORM_BUFFER, 0, buffer.handle);
    else this.bindVertexArray(buffer);
    if (buffer.role === "index") gl.drawElements(GL.POINTS, 1, INDEX_TYPES[buffer.data.BYTES_PER_ELEMENT], 0);
    else gl.drawArrays(GL.POINTS, 0, 1);
    gl.bindVertexArray(null);
    this.endFrame();
  }

  /** @param {DataBuffer} buffer */
  uploadBuffer(buffer) {
    const { gl } = this;
    // WebGL never lets an index buffer have another role, or the reverse.
    const target = buffer.role === "index" ? GL.ELEMENT_ARRAY_BUFFER : GL.ARRAY_BUFFER;
    const bytes = bytesOf(buffer.data);
    const isNew = buffer.handle === null;
    buffer.handle ??= gl.createBuffer();
    gl.bindBuffer(target, buffer.handle);
    let ranges = buffer.dirty;
    buffer.dirty = [];
    if (isNew) {
      gl.bufferData(target, bytes, GL.DYNAMIC_DRAW);
      this.residentBuffers.add(buffer);
      return;
    }
    if (ranges.length > MOST_SEPARATE_RANGES) ranges = this.coalesce(ranges);
    const dirtyBytes = ranges.reduce((sum, [start, end]) => sum + end - start, 0);
    if (bytes.length >= SMALLEST_ORPHANED_BYTES && dirtyBytes > bytes.length / 2) {
      // New storage spares a wait for the draws that still read the old.
      gl.bufferData(target, bytes.length, GL.DYNAMIC_DRAW);
      ranges = this.rangesAfterOrphaning(ranges, bytes.length);
    }
    for (const [start, end] of ranges) gl.bufferSubData(target, start, bytes.subarray(start, end));
  }

  /**
   * @param {ByteRange[]} _dirty
   * @param {number} size
   * @returns {ByteRange[]}
   */
  rangesAfterOrphaning(_dirty, size) {
    return [[0, size]];
  }

  /** @param {ByteRange[]} ranges */
  coalesce(ranges) {
    /** @type {ByteRange[]} */
    const joined = [];
    for (const [start, end] of this.inOrder(ranges)) {
      const last = joined[joined.length - 1];
      if (last && start <= last[1]) last[1] = Math.max(last[1], end);
      else joined.push([start, end]);
    }
    return joined;
  }

  /** @param {ByteRange[]} ranges */
  inOrder(ranges) {
    return ranges.sort((a, b) => a[0] - b[0]);
  }

  /** @param {DataBuffer} buffer */
  bindVertexArray(buffer) {
    const { gl } = this;
    if (buffer.vertexArray) {
      gl.bindVertexArray(buffer.vertexArray);
      return;
    }
    buffer.vertexArray = gl.createVertexArray();
    gl.bindVertexArray(buffer.vertexArray);
    if (buffer.role === "index") {
      gl.bindBuffer(GL.ELEMENT_ARRAY_BUFFER, buffer.handle);
    } else {
      gl.bindBuffer(GL.ARRAY_BUFFER, buffer.handle);
      gl.enableVertexAttribArray(0);
      gl.vertexAttribPointer(0, 1, GL.UNSIGNED_BYTE, true, 0, 0);
    }
  }

  /** @param {DataBuffer} buffer */
  evictBuffer(buffer) {
    this.releaseBuffer(buffer);
  }

  /** @param {DataBuffer} buffer */
  releaseBuffer(buffer) {
    this.gl.deleteVertexArray(buffer.vertexArray);
    this.gl.deleteBuffer(buffer.handle);
    this.forgetBuffer(buffer);
  }

  /** @param {DataBuffer} buffer */
  forgetBuffer(buffer) {
    buffer.vertexArray = null;
    buffer.handle = null;
    this.residentBuffers.delete(buffer);
  }

  // Frames, and the context

  /** @param {string} name */
  useProgram(name) {
    const program = this.programs.get(name) ?? this.linkProgram(name);
    this.programs.set(name, program);
    this.gl.useProgram(program);
  }

  /** @param {string} name */
  linkProgram(name) {
    const { gl } = this;
    const program = gl.createProgram();
    for (const [index, type] of [GL.VERTEX_SHADER, GL.FRAGMENT_SHADER].entries()) {
      const shader = /** @type {WebGLShader} */ (gl.createShader(type));
      gl.shaderSource(shader, `#version 300 es\nprecision highp float;\n${SHADERS[name][index]}`);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      gl.deleteShader(shader);
    }
    gl.linkProgram(program);
    return program;
  }

  endFrame() {
    this.frame++;
    this.poolRetiredStorage();
    this.keepToBudget();
    for (const buffer of this.residentBuffers) {
      if (this.frame - buffer.lastDrawn > IDLE_FRAMES) this.evictBuffer(buffer);
    }
  }

  /** The objects of a lost context are gone, and may be neither used nor deleted. */
  forgetContext() {
    for (const texture of this.residentTextures) this.detachStorage(texture);
    for (const buffer of this.residentBuffers) this.forgetBuffer(buffer);
    this.forgetSpareStorage();
    this.programs.clear();
    this.pixelBuffer = null;
  }

  forgetSpareStorage() {
    this.retired = [];
    this.pool = [];
  }

  releasePixelBuffer() {
    this.gl.deleteBuffer(this.pixelBuffer);
  }

  close() {
    const { gl } = this;
    for (const texture of this.residentTextures) this.disposeTexture(texture);
    for (const buffer of this.residentBuffers) this.releaseBuffer(buffer);
    for (const { storage } of this.retired) gl.deleteTexture(storage.handle);
    for (const storage of this.pool) gl.deleteTexture(storage.handle);
    for (const program of this.programs.values()) gl.deleteProgram(program);
    this.releasePixelBuffer();
    this.forgetContext();
  }
}

/**
 * @param {Engine} engine
 * @returns {import("gpuconform").Adapter<Texture, DataBuffer, Texture>}
 */
export function adapterOf(engine) {
  return {
    texture: {
      create: (description) => new Texture(textureDefinition(description), description.sampling.gl),
      redefine: (texture, description) =>
        engine.redefineTexture(texture, textureDefinition(description), description.sampling.gl),
      setSampling(texture, sampling) {
        texture.sampling = sampling.gl;
      },
      announce: (texture, change) => engine.markTexture(texture, change),
      draw: (texture) => engine.drawTexture(texture),
      dispose: (texture) => engine.disposeTexture(texture),
    },
    buffer: {
      create: (description) => new DataBuffer(description),
      redefine: (buffer, description) => engine.redefineBuffer(buffer, description),
      announce: (buffer, change) => engine.markBuffer(buffer, change),
      draw: (buffer) => engine.drawBuffer(buffer),
      dispose: (buffer) => engine.releaseBuffer(buffer),
    },
    target: {
      create: (description) => new Texture(targetDefinition(description), TARGET_SAMPLING),
      redefine: (target, description) =>
        engine.redefineTexture(target, targetDefinition(description), TARGET_SAMPLING),
      fill: (target, texture) => engine.fillTarget(target, texture),
      draw: (target) => engine.drawTexture(target),
      dispose: (target) => engine.disposeTexture(target),
    },
    lost: () => engine.forgetContext(),
    restore(gl) {
      engine.gl = gl;
    },
    close: () => engine.close(),
  };
}

/** @param {WebGL2RenderingContext} gl */
export function createWebGLEngine(gl) {
  return adapterOf(new Engine(gl));
}
