// The render targets of an engine's profiles, which are the same objects for both renderers.

import { renderTarget } from "./scene.js";
import { FORMATS } from "./tables.js";

/** @import { TargetPart } from "gpuconform" */
/** @import { Painter } from "./engine.js" */

/**
 * @param {Painter} painter
 * @param {(texture: any) => void} forget gives up whatever was made to draw a texture
 * @returns {TargetPart}
 */
export function targets(painter, forget) {
  return {
    create({ width, height, format, depth, samples }) {
      const [, type] = FORMATS[format];
      return renderTarget(width, height, { type, depthBuffer: depth, samples: samples > 1 ? samples : 0 });
    },
    redefine: (target, r) => void target.setSize(r.width, r.height),
    fill: (target, texture) => painter.copyTexture(texture, target),
    draw: (target, { format }) => painter.drawTexture(target.texture, { dimension: "2d", format }),
    copy(target, source) {
      // WebGLRenderer's manual asks for this before a copy. The source has been drawn into.
      painter.renderer.initRenderTarget?.(target);
      painter.renderer.copyTextureToTexture(source.texture, target.texture);
    },
    read: (target, r) => painter.readTarget(target, r),
    dispose(target) {
      forget(target.texture);
      target.dispose();
    },
  };
}
