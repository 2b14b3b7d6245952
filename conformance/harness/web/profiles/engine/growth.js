/** Measures a cycle for what is no storage: the API's other objects, and the host's heap. */

import { observe } from "../../../../observe/web/patch.js";
import { collectGarbage, tokenOf } from "./holdings.js";

/** @import { Observation } from "../../steps.js" */

const GL_TYPES = "(Program|Shader|VertexArray|Framebuffer|Sampler|Query)";
const WEBGPU_TYPES = "(ShaderModule|(Render|Compute)Pipeline(Async)?|BindGroup|Sampler|QuerySet)";

/** Only Chromium tells. @returns {number | undefined} */
export const heapBytes = () => Reflect.get(performance, "memory")?.usedJSHeapSize;

/** The objects that one program's engine has made, and has neither deleted nor dropped. */
export class OtherObjects {
  /** Set while a program of `lifetime` runs. @type {OtherObjects | null} */
  static current = null;
  /** With the name of each one's class. @type {Map<WeakRef<object>, string>} */
  #made = new Map();
  #deleted = new WeakSet();
  /** @type {Map<string, unknown[]>} */
  #byClass = new Map();

  /** @param {object | null} object */
  made(object) {
    if (object) this.#made.set(new WeakRef(tokenOf(object)), object.constructor.name);
  }

  /** @param {object | null} object */
  deleted(object) {
    if (object) this.#deleted.add(tokenOf(object));
  }

  /**
   * Adds one measurement.
   * @param {Observation} seen
   * @param {() => Promise<unknown>} [wait] lets a cache that has grown drop what it no longer uses
   * @returns {Promise<void>}
   */
  async measure(seen, wait) {
    await collectGarbage();
    for (const reference of this.#made.keys()) {
      const token = reference.deref();
      if (!token || this.#deleted.has(token)) this.#made.delete(reference);
    }
    const byClass = Map.groupBy(this.#made.values(), (name) => name);
    const grown = [...byClass].filter(([name, all]) => all.length > (this.#byClass.get(name)?.length ?? 0));
    if (grown.length && wait) {
      await wait();
      return this.measure(seen);
    }
    this.#byClass = byClass;
    seen.othersLeaked = grown.map(([name]) => name).sort();
    (seen.otherObjects ??= []).push(this.#made.size);
    if (heapBytes()) (seen.heapBytes ??= []).push(heapBytes());
  }
}

export function watchOtherObjects() {
  /** @param {any} result */
  const note = (result) => {
    const objects = OtherObjects.current;
    if (result instanceof Promise)
      result.then(
        (it) => objects?.made(it),
        () => {},
      );
    else objects?.made(result);
  };
  for (const { prototype } of [WebGL2RenderingContext, WebGLRenderingContext]) {
    observe(prototype, `create${GL_TYPES}`, (_, __, result) => note(result));
    observe(prototype, `delete${GL_TYPES}`, (_, [object]) => OtherObjects.current?.deleted(object));
  }
  if (!navigator.gpu) return;
  observe(GPUDevice.prototype, `create${WEBGPU_TYPES}`, (_, __, result) => note(result));
  observe(GPUQuerySet.prototype, "destroy", (querySet) => OtherObjects.current?.deleted(querySet));
}
