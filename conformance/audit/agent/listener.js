// Turns the watchers' events into entries of the ledger.
import { mixWord } from "../../observe/web/hashing.js";
import { FACES, gridBytes } from "../../observe/web/resources.js";
import { noteDraw } from "./frames.js";
import { forgetEverything, historyOf } from "./history.js";
import { countActivity, countCall, judgePass, noteStack, uploadBuffer, uploadTexture } from "./ledger.js";
import { recount } from "./memory.js";
import { progress } from "./progress.js";
import { stackHere } from "./stacks.js";
import { stagingListener } from "./staging.js";
import { uniformSet } from "./uniforms.js";
/** @import { Listener, Pass, Region } from "../../observe/web/events.js" */

/** `hash` is of the content that its draws read. @type {Map<Pass, {before: {version: number, renderedBy: number | null}[], hash: number | null}>} */
export const openPasses = new Map();

/** @param {Region} region */
const overwritten = ({ resource, key, box }) => historyOf(resource).forget(key, box);

const handles = new WeakSet();

/** @param {Pass["owner"]} owner */
function noteOwner(owner) {
  const handle = owner.handle.deref();
  if (!handle || handles.has(handle)) return;
  handles.add(handle);
  progress.contexts++;
}

/** @type {Listener} */
export const listener = {
  made(resource) {
    const history = historyOf(resource);
    history.made = stackHere();
    recount(history);
  },
  orphaned: (resource, key) => historyOf(resource).discard(key),
  waiting(promise) {
    progress.busy++;
    promise.catch(() => {}).finally(() => progress.busy--);
  },
  unfollowed: forgetEverything,
  defined(resource, key, isNew) {
    const [history, image] = [historyOf(resource), resource.images.get(key)];
    if (isNew) {
      history.discard(key);
      history.release(key);
    }
    recount(history);
    if (resource.kind === "buffer") history.size = resource.bytes;
    else if (image && key === 0 && !history.levels[0])
      history.size = image.width * image.height * image.depth * 4;
  },
  ended(resource) {
    const history = historyOf(resource);
    if (resource.state !== "lost") history.discard();
    history.release();
    recount(history);
  },
  uploadCalled: countCall,
  bufferWritten: (buffer, offset, bytes, isAccepted) =>
    isAccepted && uploadBuffer(historyOf(buffer), offset, bytes),
  textureWritten(write) {
    if (!write.isAccepted) return;
    const [history, source] = [historyOf(write.resource), write.read?.()];
    if (!source || !write.box) return overwritten(write);
    if (write.key === 0) history.size = gridBytes({ ...source.grid, unit: source.unit });
    uploadTexture(history, write.key, source.grid, write.box, source.rows, source.host);
  },
  uniformsSet: (_, bytes) => bytes && countActivity("uniform_bytes", bytes),
  uniformSet,
  ...stagingListener,
  overwritten,
  mipmapsGenerated(texture) {
    const history = historyOf(texture);
    const { renderedBy } = history;
    history.touch();
    for (const key of history.levels.keys()) if (key >= FACES) history.forget(key);
    history.renderedBy = renderedBy;
  },
  passEncoded({ targets }) {
    const history = targets[0] && historyOf(targets[0].resource);
    if (history?.encodedFrame === progress.frame) noteStack(history);
    if (history) history.encodedFrame = progress.frame;
  },
  passBegan(pass) {
    const targets = pass.targets.map(({ resource }) => historyOf(resource));
    openPasses.set(pass, {
      before: targets.map(({ version, renderedBy }) => ({ version, renderedBy })),
      hash: null,
    });
    countActivity("passes");
    noteOwner(pass.owner);
    noteDraw();
    // A pass that was encoded has had its stack taken there.
    if (targets[0]?.renderedBy && targets[0].encodedFrame < 0) noteStack(targets[0]);
  },
  drew(pass, _, bindings) {
    countActivity("draws");
    noteDraw();
    const open = openPasses.get(pass);
    if (!open || !pass.isRepeatable) return;
    let hash = open.hash ?? 0;
    for (const { resource } of bindings()) hash = mixWord(hash, resource ? historyOf(resource).version : 0);
    open.hash = hash;
  },
  passEnded(pass) {
    const { before = [], hash = null } = openPasses.get(pass) ?? {};
    openPasses.delete(pass);
    const targets = pass.targets.map(({ resource }) => historyOf(resource));
    judgePass(targets, before, pass.isRepeatable && hash !== null ? mixWord(hash, pass.hash) : null);
  },
  dispatched(count) {
    if (!count) return;
    countActivity("dispatches", count);
    noteDraw();
  },
};
