// On WebGL, a region of one colour is cleared and not uploaded.

import { perContext, resetDrawState } from "../../../backends/web/webgl-context.js";
import { WebGLTextureStorage } from "../../../backends/web/webgl-storage.js";

const framebufferOf = perContext((gl) => gl.createFramebuffer());

export class ClearingTextureStorage extends WebGLTextureStorage {
  leastClearedTexels = 256;

  write(box, packed) {
    const { dimension, format } = this.layout;
    const canClear = dimension === "2d" && format === "rgba8unorm" && box.level === 0;
    if (canClear && box.width * box.height >= this.leastClearedTexels && this.isOneColour(packed)) {
      this.clear(box, packed.subarray(0, 4));
    } else super.write(box, packed);
  }

  isOneColour(packed) {
    return packed.every((byte, at) => byte === packed[at % 4]);
  }

  clear({ x, y, width, height }, colour) {
    const { gl } = this;
    const attach = (texture) =>
      gl.framebufferTexture2D(gl.DRAW_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    resetDrawState(gl);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, framebufferOf(gl));
    attach(this.texture);
    gl.enable(gl.SCISSOR_TEST);
    gl.scissor(x, y, width, height);
    gl.clearBufferfv(
      gl.COLOR,
      0,
      Float32Array.from(colour, (byte) => byte / 255),
    );
    gl.disable(gl.SCISSOR_TEST);
    attach(null);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
  }
}
