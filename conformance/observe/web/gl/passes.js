// WebGL2 has no passes of its own. Here one is a run of clears and draws on a framebuffer, up to the next bind.
import { emit, layers } from "../events.js";
import { mix, Settings } from "../hashing.js";
import { facts, factsOf, observe } from "../patch.js";
import { imageKey, resourceOf } from "../resources.js";
import { drawInputs, noteDivisor } from "./inputs.js";
import { faceOf, GL, on, withState } from "./state.js";
/** @import { Pass, Region } from "../events.js" */
/** @import { GlObserver, GlState } from "./state.js" */

/** @typedef {Pass & {settings: Settings, hasDrawn?: boolean, isCleared?: boolean}} GlPass */

/** Extensions that set state which the watcher does not follow. */
const UNFOLLOWED =
  /^(OES_draw_buffers_indexed|EXT_clip_control|EXT_polygon_offset_clamp|WEBGL_polygon_mode|WEBGL_provoking_vertex)$/;

/**
 * The canvas is a framebuffer with no attachments.
 * @param {GlState} state @param {number} [target] @returns {{attachments: Map<number, Region>, settings: Settings}}
 */
function framebufferOf({ gl }, target) {
  const binding = target === GL.READ_FRAMEBUFFER ? GL.READ_FRAMEBUFFER_BINDING : GL.DRAW_FRAMEBUFFER_BINDING;
  return factsOf(gl.getParameter(binding) ?? {}, () => ({
    attachments: new Map(),
    settings: new Settings(),
  }));
}

/** @param {GlState} state */
export function endPass(state) {
  if (state.pass) emit.passEnded?.(state.pass);
  state.pass = null;
}

/** @param {GlState} state @param {any[]} args @param {string} name */
function noteOutput(state, args, name) {
  if (!state.pass) {
    const { attachments, settings } = framebufferOf(state);
    const sorted = [...attachments].sort(([one], [other]) => one - other);
    state.pass = {
      owner: state.owner,
      targets: sorted.map(([, region]) => region),
      color: attachments.get(GL.COLOR_ATTACHMENT0),
      hash: sorted.reduce((hash, [point, { key, box }]) => mix(hash, [point, key, box?.z]), 0),
      isRepeatable: sorted.length > 0,
      end: () => endPass(state),
      settings,
    };
    emit.passBegan?.(state.pass);
  }
  const { pass } = state;
  for (const target of pass.targets) emit.overwritten?.(target);
  if (pass.isRepeatable)
    pass.hash = mix(pass.hash, [
      name,
      args,
      state.settings.hash,
      pass.settings.hash,
      [...state.enabled].sort(),
    ]);
  return pass;
}

/** Of several draws in one call, the first's. @param {string} name @param {any[]} args @returns {number | undefined} */
function indexOffsetOf(name, args) {
  if (!name.includes("Elements")) return undefined;
  return name.startsWith("multi") ? args[4][args[5]] : args[name.includes("Range") ? 5 : 3];
}

/** Of several draws in one call, the first's. @param {string} name @param {any[]} args @returns {number} */
function firstVertexOf(name, args) {
  if (name.includes("Elements")) return 0;
  return name.startsWith("multi") ? args[1][args[2]] : args[1];
}

/** @type {GlObserver} */
function noteDraw(state, args, name) {
  const pass = noteOutput(state, args, name);
  pass.hasDrawn = true;
  for (const resource of state.feedback) emit.overwritten?.({ resource });
  const blends = state.enabled.has(GL.BLEND) || state.blending.size > 0;
  const accumulates = state.enabled.has(GL.STENCIL_TEST) || (blends && !pass.isCleared);
  if (accumulates || state.feedback.length > 0 || state.queries > 0) pass.isRepeatable = false;
  const readInputs = () => drawInputs(state, indexOffsetOf(name, args), firstVertexOf(name, args));
  const inputs = pass.isRepeatable ? readInputs() : undefined;
  if (inputs) pass.hash = mix(pass.hash, inputs.hash);
  emit.drew?.(
    pass,
    /^draw.*Instanced(ANGLE)?$/.test(name) ? args.at(-1) : 1,
    () => (inputs ?? readInputs()).bindings,
  );
}

/** @type {GlObserver} */
function noteClear(state, args, name) {
  const clearsColor = name === "clear" ? args[0] & GL.COLOR_BUFFER_BIT : args[0] === GL.COLOR;
  const isWhole = Boolean(clearsColor) && !state.enabled.has(GL.SCISSOR_TEST);
  if (isWhole && state.pass?.hasDrawn) endPass(state);
  noteOutput(state, args, name).isCleared ||= isWhole;
}

/** @param {GlState} state @param {number[]} args @param {object | null} handle @param {Region["box"]} [box] */
function attach(state, [target, point], handle, key = 0, box) {
  endPass(state);
  const [{ attachments }, resource] = [framebufferOf(state, target), resourceOf(handle)];
  if (resource) attachments.set(point, { resource, key, box });
  else attachments.delete(point);
}

/** @type {GlObserver} */
const noteDrawBuffers = (state, [buffers]) => framebufferOf(state).settings.set("drawBuffers", buffers);

/** @param {WebGL2RenderingContext} gl @param {string} extensionName @param {object} extension */
function watchExtension(gl, extensionName, extension) {
  /** @param {string} names @param {GlObserver} observer */
  const onCall = (names, observer) =>
    observe(extension, names, (_, ...call) => withState(observer)(gl, ...call));
  onCall("(draw|multiDraw)(Arrays|Elements).*", noteDraw);
  onCall("drawBuffersWEBGL", noteDrawBuffers);
  onCall("vertexAttribDivisorANGLE", noteDivisor);
  onCall("(begin|end)QueryEXT", (state, _, name) => (state.queries = Number(name.startsWith("begin"))));
  onCall("enableiOES", (state, [, index]) => state.blending.add(index));
  onCall("disableiOES", (state, [, index]) => state.blending.delete(index));
  onCall("framebufferTextureMultiviewOVR", (state, args) => attach(state, args, args[2], imageKey(args[3])));
  if (UNFOLLOWED.test(extensionName))
    onCall(".*", (state) => state.settings.set(extensionName, Math.random()));
  // The storage goes at once, though the event comes later.
  observe(extension, "loseContext", () => facts.get(gl)?.lose());
}

export function watchWebGlPasses() {
  on("draw(Arrays|Elements|Range).*", noteDraw);
  on("clear|clearBuffer.*", noteClear);
  on("bindFramebuffer", (state, [target]) => target === GL.READ_FRAMEBUFFER || endPass(state));
  on("deleteFramebuffer", endPass);
  on("drawBuffers", noteDrawBuffers);
  on("framebufferTexture2D", (state, args) =>
    attach(state, args, args[3], imageKey(args[4], faceOf(args[2]))),
  );
  on("framebufferTextureLayer", (state, args) =>
    attach(state, args, args[2], imageKey(args[3]), layers(args[4], 1)),
  );
  on("framebufferRenderbuffer", (state, args) => attach(state, args, args[3]));
  on("(blit|invalidate|invalidateSub)Framebuffer", (state, [target], name) => {
    endPass(state);
    const { attachments } = framebufferOf(state, name === "blitFramebuffer" ? GL.DRAW_FRAMEBUFFER : target);
    for (const region of attachments.values()) emit.overwritten?.(region);
  });
  on("(begin|resume)TransformFeedback", (state) => {
    const length = state.gl.getParameter(GL.MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS);
    state.feedback = Array.from({ length }).flatMap(
      (_, index) =>
        resourceOf(state.gl.getIndexedParameter(GL.TRANSFORM_FEEDBACK_BUFFER_BINDING, index)) ?? [],
    );
  });
  on("(end|pause)TransformFeedback", (state) => (state.feedback = []));
  on("getExtension", (state, [name], _, extension) => {
    if (extension && "bindVertexArrayOES" in extension) state.hasVertexArrays = true;
    if (extension && !facts.has(extension)) watchExtension(state.gl, name, extension);
    if (extension) facts.set(extension, name);
  });
}
