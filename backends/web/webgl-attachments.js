// What a render target on WebGL2 has besides its texture: a depth buffer, and samples that are resolved into it.

/** @import { TextureLayout } from "./texels.js" */

export class WebGLAttachments {
  /** @param {WebGL2RenderingContext} gl @param {TextureLayout} layout @param {number} colorFormat */
  constructor(gl, { width, height, attachments }, colorFormat) {
    const { depth = false, samples = 1 } = attachments ?? {};
    /** @param {number} format */
    function renderbuffer(format) {
      const made = gl.createRenderbuffer();
      gl.bindRenderbuffer(gl.RENDERBUFFER, made);
      gl.renderbufferStorageMultisample(gl.RENDERBUFFER, samples > 1 ? samples : 0, format, width, height);
      return made;
    }
    this.gl = gl;
    this.size = /** @type {const} */ ([0, 0, width, height]);
    this.samples = samples > 1 ? renderbuffer(colorFormat) : null;
    this.depth = depth ? renderbuffer(gl.DEPTH_COMPONENT24) : null;
  }

  /**
   * Leaves both framebuffers empty, since an attachment would keep its memory after it is deleted.
   * @param {WebGLTexture} texture @param {WebGLFramebuffer[]} framebuffers Two. @param {() => void} draw
   */
  drawInto(texture, [drawn, resolved], draw) {
    const { gl, size } = this;
    const { FRAMEBUFFER, DRAW_FRAMEBUFFER, COLOR_ATTACHMENT0, DEPTH_ATTACHMENT, RENDERBUFFER, TEXTURE_2D } =
      gl;
    gl.bindFramebuffer(FRAMEBUFFER, drawn);
    if (this.samples) gl.framebufferRenderbuffer(FRAMEBUFFER, COLOR_ATTACHMENT0, RENDERBUFFER, this.samples);
    else gl.framebufferTexture2D(FRAMEBUFFER, COLOR_ATTACHMENT0, TEXTURE_2D, texture, 0);
    if (this.depth) {
      gl.framebufferRenderbuffer(FRAMEBUFFER, DEPTH_ATTACHMENT, RENDERBUFFER, this.depth);
      gl.disable(gl.DEPTH_TEST);
    }
    gl.viewport(...size);
    draw();
    if (this.samples) {
      gl.bindFramebuffer(DRAW_FRAMEBUFFER, resolved);
      gl.framebufferTexture2D(DRAW_FRAMEBUFFER, COLOR_ATTACHMENT0, TEXTURE_2D, texture, 0);
      gl.blitFramebuffer(...size, ...size, gl.COLOR_BUFFER_BIT, gl.NEAREST);
      gl.framebufferTexture2D(DRAW_FRAMEBUFFER, COLOR_ATTACHMENT0, TEXTURE_2D, null, 0);
      gl.bindFramebuffer(DRAW_FRAMEBUFFER, drawn);
    }
    for (const point of [COLOR_ATTACHMENT0, DEPTH_ATTACHMENT])
      gl.framebufferRenderbuffer(FRAMEBUFFER, point, RENDERBUFFER, null);
    gl.bindFramebuffer(FRAMEBUFFER, null);
  }

  free() {
    for (const each of [this.samples, this.depth]) if (each) this.gl.deleteRenderbuffer(each);
  }
}
