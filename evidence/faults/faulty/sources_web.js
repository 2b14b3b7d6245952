// Faults in how the web engines read a source, and in what they keep of it. sources_web.toml has the clauses.

import { TargetResource, TextureResource } from "../../../backends/web/engine-texture.js";
import { Engine } from "../../../backends/web/engine.js";
import { wholeLevel } from "../../../backends/web/texels.js";
import { WebGLTextureStorage } from "../../../backends/web/webgl-storage.js";
import { WebGPUTextureStorage } from "../../../backends/web/webgpu-storage.js";
import { SharingEngine, during, webglEngine, webgpuEngine } from "../web-parts.js";

/** A WebGL engine that switches this conversion on where it is asked for, and off only when it starts. */
function leavingSet(conversion, parameter) {
  let isSet = false;
  class Base extends Engine {
    constructor(gl, parts) {
      super(gl, parts);
      isSet = false;
    }
  }
  class TextureStorage extends WebGLTextureStorage {
    unpacking(state, upload) {
      isSet ||= state[conversion];
      // Layered uploads have a path of their own, since WebGL refuses to convert them.
      super.unpacking({ ...state, [conversion]: isSet && !this.isLayered }, upload);
      this.gl.pixelStorei(this.gl[parameter], isSet);
    }
  }
  return webglEngine({ Base, TextureStorage });
}

export default {
  "flipY is lost for an image element"() {
    class TextureStorage extends WebGPUTextureStorage {
      writeImage(image, { flipY, premultiply }) {
        super.writeImage(image, { flipY: flipY && !(image instanceof HTMLImageElement), premultiply });
      }
    }
    return webgpuEngine({ TextureStorage });
  },

  "flipY is left set after an image": () => leavingSet("flipY", "UNPACK_FLIP_Y_WEBGL"),

  "Premultiplying is left set after an image": () =>
    leavingSet("premultiply", "UNPACK_PREMULTIPLY_ALPHA_WEBGL"),

  "The row length of a regional update is left set for the next new texture"() {
    class Base extends Engine {
      rowLength = 0;

      allocateTexture(layout) {
        return Object.assign(super.allocateTexture(layout), { engine: this });
      }
    }
    class TextureStorage extends WebGLTextureStorage {
      writeFace(target, box, packed) {
        const { gl, engine, layout } = this;
        if (layout.format !== "rgba8unorm") return super.writeFace(target, box, packed);
        const { width } = wholeLevel(layout, box.level);
        if (this.isFilled) engine.rowLength = box.width < width ? width : 0;
        else gl.pixelStorei(gl.UNPACK_ROW_LENGTH, Math.max(engine.rowLength, box.width));
        this.isFilled = true;
        // The staging array is longer than the data, so WebGL reads on instead of refusing.
        const staging = new Uint8Array(packed.length + 4 * engine.rowLength * box.height);
        staging.set(packed);
        super.writeFace(target, box, staging);
      }
    }
    return webglEngine({ Base, TextureStorage });
  },

  "A view is read from the start of its buffer"() {
    class Texture extends TextureResource {
      constructor(description) {
        const data = description.data.map((view) => new Uint8Array(view.buffer, 0, view.byteLength));
        super({ ...description, data });
      }
    }
    return webgpuEngine({ Texture });
  },

  "Only a texture's first video frame is uploaded"() {
    class Texture extends TextureResource {
      update(change) {
        if (!(this.image instanceof VideoFrame)) super.update(change);
      }
    }
    return webglEngine({ Texture });
  },

  "Two textures of one source share storage, though only one is flipped"() {
    class Base extends SharingEngine {
      keyOf({ layout, conversion }) {
        return JSON.stringify([layout, conversion.premultiply]);
      }

      free(storage) {
        if (![...this.resources].some((resource) => resource.storage === storage)) super.free(storage);
      }
    }
    return webgpuEngine({ Base });
  },

  "A resized canvas keeps its storage"() {
    class Base extends Engine {
      redefine(resource, description) {
        const { width, height } = resource.layout;
        const isSameCanvas = description.image && description.image === resource.image;
        return super.redefine(resource, isSameCanvas ? { ...description, width, height } : description);
      }
    }
    class TextureStorage extends WebGPUTextureStorage {
      writeImage(image, conversion) {
        const { texture, device } = this;
        if (!image.getContext) return super.writeImage(image, conversion);
        const size = [Math.min(image.width, texture.width), Math.min(image.height, texture.height)];
        const destination = { texture, premultipliedAlpha: conversion.premultiply };
        device.queue.copyExternalImageToTexture(
          { source: image, flipY: conversion.flipY },
          destination,
          size,
        );
      }
    }
    return webgpuEngine({ Base, TextureStorage });
  },

  "Render targets do not come back after a loss"() {
    class Base extends Engine {
      restore(gpu) {
        for (const resource of this.resources) {
          if (resource instanceof TargetResource && resource.storage) resource.isLost = true;
        }
        super.restore(gpu);
      }

      draw(resource, through) {
        if (!through?.isLost) return super.draw(resource, through);
        // Its texture is made again like any other, but not its framebuffer, so the copy goes elsewhere.
        return during(through.prepare(this), { copyFrom() {} }, () => super.draw(resource, through));
      }
    }
    return webglEngine({ Base });
  },

  "An update is not kept for a restore"() {
    class Base extends Engine {
      restore(gpu) {
        super.restore(gpu);
        for (const resource of this.resources) {
          resource.arrays?.forEach((array, level) =>
            resource.keep(wholeLevel(resource.layout, level), array),
          );
        }
      }
    }
    return webglEngine({ Base });
  },

  "A restored buffer holds its first data"() {
    class Base extends Engine {
      restore(gpu) {
        for (const resource of this.resources) resource.bytes?.set(resource.array);
        super.restore(gpu);
      }
    }
    return webgpuEngine({ Base });
  },
};
