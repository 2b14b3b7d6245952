/**
 * Finds the call of a step that raises an error, and the lines of the adapter that the step runs. It takes the errors
 * away from the engine and from the harness, so a program that gets a close look is not judged.
 */

import { nextTask } from "./clocks.js";

/** @typedef {{call: string, message: string}} Guilty */

const GL_ERRORS = [
  "INVALID_ENUM",
  "INVALID_VALUE",
  "INVALID_OPERATION",
  "OUT_OF_MEMORY",
  "INVALID_FRAMEBUFFER_OPERATION",
];
const SCOPE_CALLS = ["pushErrorScope", "popErrorScope", "destroy"];

/** A queue or an encoder does not tell whose it is. @type {WeakRef<GPUDevice> | undefined} */
let lastDevice;

/** @typedef {{lines: string[], warnings: string[]}} Seen */

/** How page.py is asked for what adapter_lines.py has seen since the last time. Only Chromium can tell. */
export const lines = {
  areCounted: false,
  /** @type {(question: string) => void} */
  ask() {},
  /** @type {(seen: Seen) => void} */
  answer() {},
};

/** @returns {Promise<Seen>} */
export async function takeLines() {
  if (!lines.areCounted) return { lines: [], warnings: [] };
  return new Promise((resolve) => {
    lines.answer = resolve;
    lines.ask("lines?");
  });
}

export class CloseLook {
  /** In the order of the calls. @type {(Guilty | Promise<Guilty | null>)[]} */
  #suspects = [];

  static async begin() {
    await takeLines();
    return new CloseLook();
  }

  /** @type {import("./tracing.js").Overseer} */
  oversee = (call, receiver, name, line) => {
    const isGl = "TEXTURE_2D" in Object(receiver);
    if ("pushErrorScope" in Object(receiver)) lastDevice = new WeakRef(receiver);
    const device =
      isGl || (receiver === lastDevice?.deref() && SCOPE_CALLS.includes(name))
        ? undefined
        : lastDevice?.deref();
    if (isGl) while (glError(receiver));
    device?.pushErrorScope("validation");
    try {
      return call();
    } catch (error) {
      this.#suspects.push({ call: line(), message: String(error) });
      throw error;
    } finally {
      const [text, message] = [line(), isGl && glError(receiver)];
      if (message) this.#suspects.push({ call: text, message });
      const blame = (/** @type {GPUError | null} */ error) => error && { call: text, message: error.message };
      if (device) this.#suspects.push(device.popErrorScope().then(blame, () => null));
    }
  };

  async end() {
    const guilty = (await Promise.all(this.#suspects)).find(Boolean);
    await nextTask();
    const { lines: adapterLines, warnings } = await takeLines();
    // WebGL has only a code, and the browser writes the driver's words to its console.
    const message =
      guilty && warnings.find((each) => GL_ERRORS.includes(guilty.message) && each.includes(guilty.message));
    return {
      adapterLines,
      guilty: guilty && { call: guilty.call, message: message?.replace(/^\[.*?\] ?/, "") ?? guilty.message },
    };
  }
}

/** @param {WebGL2RenderingContext} gl */
function glError(gl) {
  const code = gl.isContextLost() ? 0 : gl.getError();
  return GL_ERRORS.find((name) => Reflect.get(gl, name) === code);
}
