// The JavaScript sprite engine as it stands. sprites_web.toml has its profiles.

import { spriteEngine } from "../sprites/engine.js";

export default { "Sprites are packed, premultiplied and batched on WebGL1": spriteEngine };
