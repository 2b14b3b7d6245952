/** Render targets. A framebuffer cannot make a texture that can be sampled, so it is given its first one. */

import { COPY, shadersFor } from "./shaders.js";

/** @import { TargetPart } from "gpuconform" */
/** @import { Framebuffer } from "@luma.gl/core" */
/** @import { Stage } from "./stage.js" */
/** @import { Textured } from "./textures.js" */
/** @typedef {{framebuffer: Framebuffer, given: import("@luma.gl/core").Texture, model: Textured["model"]}} Target */

/** @param {Stage} stage @returns {TargetPart<Target, Textured>} */
export function targets(stage) {
  return {
    create({ width, height }) {
      const given = stage.device.createTexture({ width, height });
      const framebuffer = stage.device.createFramebuffer({ width, height, colorAttachments: [given] });
      return {
        framebuffer,
        given,
        model: stage.model(shadersFor({ dimension: "2d", format: "rgba8unorm" })),
      };
    },
    redefine: ({ framebuffer }, { width, height }) => framebuffer.resize({ width, height }),
    fill({ framebuffer }, { texture }) {
      const copy = stage.model({ ...COPY, vertexCount: 3, bindings: { map: texture } });
      stage.draw(copy, framebuffer);
      copy.destroy();
    },
    draw({ framebuffer, model }) {
      model.setBindings({ map: framebuffer.colorAttachments[0].texture });
      stage.draw(model);
    },
    dispose({ framebuffer, given, model }) {
      model.destroy();
      framebuffer.destroy();
      given.destroy();
    },
  };
}
