// Faults in state that the whole page shares. process_state_web.toml has the clause that each one breaks.

import { Texture } from "../../../backends/web/texture.js";

export default {
  "After one repeating texture, a module's flag makes every texture repeat"() {
    let repeats = false;
    return {
      Texture: class extends Texture {
        get wrap() {
          repeats ||= super.wrap === "repeat";
          return repeats && !this.source.wrap ? "repeat" : super.wrap;
        }
      },
    };
  },
};
