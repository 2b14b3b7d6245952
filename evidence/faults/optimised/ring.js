// On WebGL, texels pass through one pixel buffer, which is used from its start again when it is full.

import { isCompressed } from "../../../backends/web/formats.js";
import { WebGLTextureStorage } from "../../../backends/web/webgl-storage.js";
import { MIB, aligned } from "./sizes.js";

/** It suits an offset of every type. */
const ALIGNMENT = 16;

class StagedTextureStorage extends WebGLTextureStorage {
  constructor(engine, layout) {
    super(engine.gpu, layout);
    this.engine = engine;
  }

  writeFace(target, box, packed) {
    if (!this.#canStage(packed)) return super.writeFace(target, box, packed);
    const [{ level, x, y, width, height }, { format, type }] = [box, this.format];
    this.engine.stage(packed, (offset) =>
      this.gl.texSubImage2D(target, level, x, y, width, height, format, type, offset),
    );
  }

  writeLayers(box, packed) {
    if (!this.#canStage(packed)) return super.writeLayers(box, packed);
    const [{ level, x, y, z, width, height, layers }, { format, type }] = [box, this.format];
    this.engine.stage(packed, (offset) =>
      this.gl.texSubImage3D(this.target, level, x, y, z, width, height, layers, format, type, offset),
    );
  }

  #canStage(packed) {
    return !isCompressed(this.layout.format) && packed.length <= this.engine.ringBytes;
  }
}

export const staging = (Engine) =>
  class extends Engine {
    ringBytes = 8 * MIB;
    uploadsPerLap = 512;
    ring = null;
    head = 0;
    uploads = 0;

    allocateTexture(layout) {
      return new StagedTextureStorage(this, layout);
    }

    /** Calls `copy` with the offset of `bytes`, while the ring is bound. */
    stage(bytes, copy) {
      const gl = this.gpu;
      const isNew = !this.ring;
      gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, (this.ring ??= gl.createBuffer()));
      if (isNew) gl.bufferData(gl.PIXEL_UNPACK_BUFFER, this.ringBytes, gl.STREAM_DRAW);
      if (this.head + bytes.length > this.ringBytes || this.uploads === this.uploadsPerLap) this.rewind();
      copy(this.put(bytes));
      this.head += aligned(bytes.length, ALIGNMENT);
      this.uploads += 1;
      gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, null);
    }

    put(bytes) {
      this.gpu.bufferSubData(this.gpu.PIXEL_UNPACK_BUFFER, this.head, bytes);
      return this.head;
    }

    rewind() {
      [this.head, this.uploads] = [0, 0];
    }

    restore(gpu) {
      super.restore(gpu);
      [this.ring, this.head, this.uploads] = [null, 0, 0];
    }

    close() {
      super.close();
      this.gpu.deleteBuffer(this.ring);
      this.ring = null;
    }
  };
