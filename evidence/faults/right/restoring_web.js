// A web cache that recovers from a loss at another moment than the built-in one.

import { Renderer } from "../../../backends/web/renderer.js";
import { renderers } from "../web-parts.js";

class RestoresAtOnce extends Renderer {
  #resident = new Set();

  use(texture) {
    this.#resident.add(texture);
    return super.use(texture);
  }

  async restore(gpu) {
    await super.restore(gpu);
    for (const texture of this.#resident) super.use(texture);
  }
}

export default {
  "The web cache uploads what it drew as soon as the context is back": () =>
    renderers({ Base: RestoresAtOnce }),
};
