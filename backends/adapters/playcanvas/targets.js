/** Render targets. */

import * as pc from "playcanvas";
import { FORMATS } from "./constants.js";
import { COPY } from "./shaders.js";
import { dispose, read } from "./textures.js";

/** @import { TargetPart } from "gpuconform" */
/** @import { Stage } from "./stage.js" */
/** @import { Textured } from "./textures.js" */

/** @param {Stage} stage @returns {TargetPart<Textured & {target: pc.RenderTarget}, Textured>} */
export function targets(stage) {
  const { device } = stage;
  return {
    create({ width, height, format, depth, samples }) {
      const texture = new pc.Texture(device, { width, height, format: FORMATS[format], mipmaps: false });
      const instance = stage.instanceOfTexture(texture, { dimension: "2d", format });
      // Until 2.22, an application had to know which API draws upside down.
      const upright = pc.RENDERTARGET_ORIGIN_TOP
        ? { origin: pc.RENDERTARGET_ORIGIN_TOP }
        : { flipY: !device.isWebGPU };
      const target = new pc.RenderTarget({ colorBuffer: texture, depth, samples, ...upright });
      return { texture, instance, looks: new Map(), target };
    },
    redefine: ({ target }, { width, height }) => target.resize(width, height),
    fill({ target }, { texture }) {
      device.scope.resolve("copied").setValue(texture);
      device.setBlendState(pc.BlendState.NOBLEND);
      pc.drawQuadWithShader(device, target, pc.ShaderUtils.createShader(device, COPY));
    },
    copy: ({ target }, source) => void target.copy(source.target, true),
    read,
    draw: ({ instance }) => stage.draw(instance),
    dispose(textured) {
      textured.target.destroy();
      dispose(textured);
    },
  };
}
