// The browser's own constructors. The audit puts proxies in their places, which are much slower to call.
export const { Uint8Array, Float32Array } = globalThis;
