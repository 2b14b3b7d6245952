/** Render targets. A framebuffer cannot make a texture that can be sampled, so it is given its first ones. */

import { Texture } from "@luma.gl/core";
import { COPY, shadersFor } from "./shaders.js";
import { copy, read } from "./transfers.js";

/** @import { TargetDescription, TargetPart } from "gpuconform" */
/** @import { Framebuffer } from "@luma.gl/core" */
/** @import { Stage } from "./stage.js" */
/** @import { Textured } from "./textures.js" */
/**
 * With several samples, `framebuffer` is resolved into the texture of `resolved`.
 * @typedef {{framebuffer: Framebuffer, resolved: Framebuffer | null, given: Texture[], model: Textured["model"]}} Target
 */

const USAGE = Texture.SAMPLE | Texture.RENDER | Texture.COPY_SRC | Texture.COPY_DST;

/** @param {Target} target */
const textureOf = ({ framebuffer, resolved }) => (resolved ?? framebuffer).colorAttachments[0].texture;

/** @param {Stage} stage @returns {TargetPart<Target, Textured>} */
export function targets(stage) {
  const { device } = stage;

  /** @param {TargetDescription} description */
  function create({ width, height, format, depth, samples }) {
    const size = { width, height };
    const color = device.createTexture({ ...size, format, usage: USAGE });
    const attachment = { ...size, samples, usage: Texture.RENDER };
    const drawn = samples > 1 ? device.createTexture({ ...attachment, format }) : color;
    const depths = depth ? device.createTexture({ ...attachment, format: "depth24plus" }) : null;
    return {
      framebuffer: device.createFramebuffer({
        ...size,
        colorAttachments: [drawn],
        depthStencilAttachment: depths,
      }),
      resolved: samples > 1 ? device.createFramebuffer({ ...size, colorAttachments: [color] }) : null,
      given: [...new Set([color, drawn, depths ?? color])],
      model: stage.model(shadersFor({ dimension: "2d", format })),
    };
  }

  return {
    create,
    redefine({ framebuffer, resolved }, { width, height }) {
      framebuffer.resize({ width, height });
      resolved?.resize({ width, height });
    },
    fill({ framebuffer, resolved }, { texture }, { format, depth, samples }) {
      const model = stage.model({
        ...COPY,
        vertexCount: 3,
        bindings: { map: texture },
        colorAttachmentFormats: [format],
        parameters: {
          ...(samples > 1 && { sampleCount: samples }),
          ...(depth && { depthFormat: "depth24plus", depthWriteEnabled: true, depthCompare: "less" }),
        },
      });
      stage.draw(model, { framebuffer, resolveTargets: resolved?.colorAttachments });
      model.destroy();
    },
    copy: (target, source, region) => copy(textureOf(target), textureOf(source), region),
    read: (target) => read(textureOf(target)),
    draw(target) {
      target.model.setBindings({ map: textureOf(target) });
      stage.draw(target.model);
    },
    dispose({ framebuffer, resolved, given, model }) {
      for (const resource of [model, framebuffer, resolved, ...given]) resource?.destroy();
    },
  };
}
