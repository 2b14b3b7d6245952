// An engine's textures and buffers on WebGL2. Sampler state is kept on the texture object.

import { isCompressed } from "./formats.js";
import { WebGLAttachments } from "./webgl-attachments.js";
import { linkProgram, perContext, resetDrawState, withUnpackState } from "./webgl-context.js";
import { webglFormats } from "./webgl-formats.js";
import { paint } from "./webgl-sprites.js";
import { setSampler } from "./webgl-textures.js";

/** @import { BufferLayout } from "./engine-buffer.js" */
/** @import { Conversion, Image, Sampling } from "./engine-texture.js" */
/** @import { Box, TextureLayout } from "./texels.js" */

export const TEXTURE_TARGETS = /** @type {const} */ ({
  "2d": "TEXTURE_2D",
  array: "TEXTURE_2D_ARRAY",
  cube: "TEXTURE_CUBE_MAP",
  "3d": "TEXTURE_3D",
});

const BUFFER_TARGETS = /** @type {const} */ ({
  vertex: "ARRAY_BUFFER",
  index: "ELEMENT_ARRAY_BUFFER",
  uniform: "UNIFORM_BUFFER",
});

const coverShader = /* glsl */ `#version 300 es
void main() {
  gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID & 2) * 2 - 1, 0, 1);
}`;

const copyShader = /* glsl */ `#version 300 es
uniform highp sampler2D source;
out highp vec4 pixel;

void main() {
  pixel = texelFetch(source, ivec2(gl_FragCoord.xy), 0);
}`;

const copier = perContext((gl) => ({
  program: linkProgram(gl, coverShader, copyShader),
  framebuffers: [gl.createFramebuffer(), gl.createFramebuffer()],
  vertexArray: gl.createVertexArray(),
}));

export class WebGLTextureStorage {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {TextureLayout} layout
   */
  constructor(gl, layout) {
    const { dimension, format, width, height, layers, levels } = layout;
    this.gl = gl;
    this.layout = layout;
    this.format = webglFormats(gl)[format];
    this.target = gl[TEXTURE_TARGETS[dimension]];
    this.isLayered = dimension === "array" || dimension === "3d";
    this.texture = gl.createTexture();
    gl.bindTexture(this.target, this.texture);
    if (this.isLayered)
      gl.texStorage3D(this.target, levels, this.format.internalFormat, width, height, layers);
    else gl.texStorage2D(this.target, levels, this.format.internalFormat, width, height);
    this.attachments = new WebGLAttachments(gl, layout, this.format.internalFormat);
  }

  /**
   * @param {Box} box
   * @param {Uint8Array} packed
   */
  write(box, packed) {
    const { gl } = this;
    gl.bindTexture(this.target, this.texture);
    this.unpacking({ alignment: 1, flipY: false, premultiply: false }, () => {
      if (this.isLayered) return this.writeLayers(box, packed);
      const faceBytes = packed.length / box.layers;
      for (let face = 0; face < box.layers; face += 1) {
        this.writeFace(
          this.faceTarget(box.z + face),
          box,
          packed.subarray(face * faceBytes, (face + 1) * faceBytes),
        );
      }
    });
  }

  /** @param {number} face */
  faceTarget(face) {
    return this.layout.dimension === "cube" ? this.gl.TEXTURE_CUBE_MAP_POSITIVE_X + face : this.target;
  }

  /**
   * @param {number} target
   * @param {Box} box
   * @param {Uint8Array} packed
   */
  writeFace(target, { level, x, y, width, height }, packed) {
    const [{ gl }, { format, type }] = [this, this.format];
    if (isCompressed(this.layout.format))
      gl.compressedTexSubImage2D(target, level, x, y, width, height, format, packed);
    else gl.texSubImage2D(target, level, x, y, width, height, format, type, this.#typed(packed));
  }

  /**
   * @param {Box} box
   * @param {Uint8Array} packed
   */
  writeLayers({ level, x, y, z, width, height, layers }, packed) {
    const [{ gl, target }, { format, type }] = [this, this.format];
    if (isCompressed(this.layout.format)) {
      gl.compressedTexSubImage3D(target, level, x, y, z, width, height, layers, format, packed);
    } else gl.texSubImage3D(target, level, x, y, z, width, height, layers, format, type, this.#typed(packed));
  }

  /**
   * @param {Image} image
   * @param {Conversion} conversion
   */
  writeImage(image, conversion) {
    const [{ gl, target }, { format, type }] = [this, this.format];
    gl.bindTexture(target, this.texture);
    this.unpacking({ alignment: 1, ...conversion }, () =>
      gl.texSubImage2D(target, 0, 0, 0, format, type, image),
    );
  }

  /**
   * Runs an upload under this pixel-store state, and leaves WebGL's defaults behind.
   * @param {Conversion & {alignment: number}} state
   * @param {() => void} upload
   */
  unpacking(state, upload) {
    const { gl } = this;
    /** @param {typeof state} state */
    const set = ({ alignment, flipY, premultiply }) => {
      gl.pixelStorei(gl.UNPACK_ALIGNMENT, alignment);
      gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, flipY);
      gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, premultiply);
    };
    withUnpackState(gl, 0, () => {
      gl.pixelStorei(gl.UNPACK_IMAGE_HEIGHT, 0);
      gl.pixelStorei(gl.UNPACK_SKIP_IMAGES, 0);
      set(state);
      try {
        upload();
      } finally {
        set({ alignment: 4, flipY: false, premultiply: false });
      }
    });
  }

  generateMips() {
    this.gl.bindTexture(this.target, this.texture);
    this.gl.generateMipmap(this.target);
  }

  /** @param {WebGLTextureStorage} source */
  copyFrom(source) {
    const { gl } = this;
    const { program, framebuffers, vertexArray } = copier(gl);
    resetDrawState(gl);
    gl.useProgram(program);
    gl.bindVertexArray(vertexArray);
    gl.bindTexture(gl.TEXTURE_2D, source.texture);
    this.attachments.drawInto(this.texture, framebuffers, () => gl.drawArrays(gl.TRIANGLES, 0, 3));
    gl.bindVertexArray(null);
  }

  read() {
    const [{ gl }, { width, height }] = [this, this.layout];
    const texels = new Uint8Array(4 * width * height);
    const attach = (/** @type {WebGLTexture | null} */ texture) =>
      gl.framebufferTexture2D(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, copier(gl).framebuffers[0]);
    attach(this.texture);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, texels);
    attach(null);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, null);
    return texels;
  }

  /** @param {import("./engine-mesh.js").Drawn[]} sprites @param {boolean} isFrame */
  paint(sprites, isFrame) {
    paint(this.gl, sprites, this.texture, this.layout, !isFrame);
  }

  /** @param {Sampling} sampling */
  bind(sampling) {
    this.gl.bindTexture(this.target, this.texture);
    setSampler(this.gl, this.target, sampling);
    return { texture: this.texture };
  }

  free() {
    this.gl.deleteTexture(this.texture);
    this.attachments.free();
  }

  /** @param {Uint8Array} bytes */
  #typed({ buffer, byteOffset, length }) {
    const { View } = this.format;
    return new View(buffer, byteOffset, length / View.BYTES_PER_ELEMENT);
  }
}

export class WebGLBufferStorage {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {BufferLayout} layout
   */
  constructor(gl, layout) {
    if (layout.role === "storage") throw new TypeError("WebGL has no storage buffers");
    this.gl = gl;
    this.layout = layout;
    this.target = gl[BUFFER_TARGETS[layout.role]];
    this.buffer = gl.createBuffer();
    this.#select();
    gl.bufferData(this.target, layout.byteLength, gl.DYNAMIC_DRAW);
  }

  /**
   * @param {number} offset
   * @param {Uint8Array} bytes
   */
  write(offset, bytes) {
    this.#select();
    this.gl.bufferSubData(this.target, offset, bytes);
  }

  bind() {
    return { buffer: this.buffer };
  }

  free() {
    this.gl.deleteBuffer(this.buffer);
  }

  #select() {
    // The index binding is a part of whichever vertex array the application has bound.
    if (this.layout.role === "index") this.gl.bindVertexArray(null);
    this.gl.bindBuffer(this.target, this.buffer);
  }
}
