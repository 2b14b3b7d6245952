/** The contexts and devices that an engine opens for itself. The harness watches and loses them like its own. */

import { observe, patch } from "../../../observe/web/patch.js";
import { AnyWebGL, isOurs, makeLosable } from "./contexts.js";

/** @import { Handle } from "../profiles/engine/types.js" */

/** Chromium takes away a page's oldest context, whoever's it is, when there are 16. */
const MOST_KEPT = 6;

/** The newest comes last. @type {WeakRef<Handle>[]} */
let opened = [];
/** @type {WeakSet<object>} */
const seen = new WeakSet();
/** @type {WeakSet<GPUDevice>} */
const lostOnPurpose = new WeakSet();
/** Pending between a loss and its restore. @type {PromiseWithResolvers<void> | null} */
let outage = null;

/** @template {Handle} T @param {{prototype: T} & Function} type @returns {T[]} */
export const ownHandles = (type) =>
  opened.flatMap((each) => (each.deref() instanceof type ? /** @type {T} */ (each.deref()) : []));

/** Each program makes a new engine, which may leave its context behind. @param {(handle: any) => void} close @param {Function} type */
export function closeOldHandles(type, close) {
  const old = ownHandles(/** @type {any} */ (type)).slice(0, -MOST_KEPT);
  old.forEach(close);
  opened = opened.filter((each) => each.deref() && !old.includes(/** @type {Handle} */ (each.deref())));
}

/** To the engine it looks like a driver's reset, and no new device can be had until `endOutage`. @param {GPUDevice[]} devices */
export function beginOutage(devices) {
  outage ??= Promise.withResolvers();
  for (const device of devices) {
    lostOnPurpose.add(device);
    device.destroy();
  }
}

export function endOutage() {
  outage?.resolve();
  outage = null;
}

/** @param {Handle} handle */
function noteOpened(handle) {
  seen.add(handle);
  opened.push(new WeakRef(handle));
}

/** @param {GPUDevice} device */
function adoptDevice(device) {
  noteOpened(device);
  device.pushErrorScope("validation");
  const reference = new WeakRef(device);
  const lost = device.lost.then((info) =>
    lostOnPurpose.has(/** @type {GPUDevice} */ (reference.deref()))
      ? { reason: "unknown", message: "The device was reset." }
      : info,
  );
  Object.defineProperty(device, "lost", { value: lost });
}

export function watchOwnHandles() {
  for (const { prototype } of [HTMLCanvasElement, OffscreenCanvas]) {
    observe(prototype, "getContext", (canvas, _, context) => {
      if (!(context instanceof AnyWebGL) || isOurs(canvas) || seen.has(context)) return;
      noteOpened(context);
      makeLosable(context);
    });
  }
  if (!navigator.gpu) return;
  observe(
    GPUAdapter.prototype,
    "requestDevice",
    (adapter, _, device) => isOurs(adapter) || device.then(adoptDevice, () => {}),
  );
  for (const [{ prototype }, name] of /** @type {const} */ ([
    [GPU, "requestAdapter"],
    [GPUAdapter, "requestDevice"],
  ])) {
    patch(prototype, name, (original, receiver, args) =>
      outage ? outage.promise.then(() => original.apply(receiver, args)) : original.apply(receiver, args),
    );
  }
}
