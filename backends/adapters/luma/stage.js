/** A device, and a framebuffer of one pixel into which it draws one model in each frame. */

import { Model } from "@luma.gl/engine";

/** @import { Device, RenderPassProps } from "@luma.gl/core" */
/** @import { ModelProps } from "@luma.gl/engine" */

export class Stage {
  #screen;

  /** @param {Device} device */
  constructor(device) {
    this.device = device;
    this.#screen = device.createFramebuffer({ width: 1, height: 1, colorAttachments: ["rgba8unorm"] });
  }

  /** @param {ModelProps} props With shaders in both languages. */
  model({ source, vs, fs, ...props }) {
    const shaders = this.device.type === "webgpu" ? { source } : { vs, fs };
    return new Model(this.device, {
      vertexCount: 1,
      colorAttachmentFormats: ["rgba8unorm"],
      ...shaders,
      ...props,
    });
  }

  /** @param {Model} model @param {RenderPassProps} [props] */
  draw(model, props = { framebuffer: this.#screen }) {
    const pass = this.device.beginRenderPass(props);
    try {
      model.draw(pass);
    } finally {
      pass.end();
      this.device.submit();
    }
  }

  close() {
    this.#screen.destroy();
    this.device.destroy();
  }
}
