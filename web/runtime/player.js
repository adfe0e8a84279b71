// Plays a sketch on a canvas, and brings it back when its context has been lost.

import { followPointer, followSight, followSize } from "./canvas.js";
import { makeClock } from "./clock.js";
import { openEngine, readersOf } from "./engine.js";
import { unpack } from "./files.js";
import { trackParameters } from "./parameters.js";
import { makeBlank, makeTarget } from "./targets.js";
import { BASIC_FEEDS } from "./uniforms.js";

/** @import { Backend, ImageSource, InputEvent, Kit, Manifest, Moment, Pair, Session } from "./types.d.ts" */
/** @import { Options, Sketch } from "../sketch.d.ts" */

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Options & { isRead?: boolean }} options
 * @param {string[]} files The first is the manifest.
 * @param {((kit: Kit) => void)[]} modules
 * @returns {Promise<Sketch>}
 */
export async function start(canvas, options, files, modules) {
  /** @type {Kit} */
  const kit = { makers: { target: makeTarget, blank: makeBlank }, feeds: { ...BASIC_FEEDS }, companions: [] };
  for (const addTo of modules) addTo(kit);
  const file = (/** @type {number} */ index) => unpack(files[index]);
  /** @type {Manifest} */
  const manifest = JSON.parse(new TextDecoder().decode(await file(0)));
  const parameters = trackParameters(manifest);
  const clock = makeClock(manifest, options);
  const ending = new AbortController();
  const { signal } = ending;

  /** @type {Backend | undefined} */
  let backend;
  /** @type {Awaited<ReturnType<typeof openEngine>> | undefined} There is none while the context is lost. */
  let engine;
  /** @type {Map<string, ImageSource>} */
  const inputs = new Map();
  /** @type {Omit<InputEvent, "clock">[]} */
  const waiting = [];
  /** @type {Session["listeners"]} */
  const listeners = [];
  /** @type {Pair} */
  let size = [0, 0];
  let request = 0;
  let isPlaying = false;
  let isInSight = !document.hidden;

  const isRunning = () => isPlaying && isInSight && engine !== undefined;

  /** Readies the videos for the frame that `step` would draw. */
  async function prepare() {
    await Promise.all(engine?.resources.map(async (resource) => resource.prepare?.(clock.nextStepSecs())) ?? []);
  }

  /** @param {Moment} moment */
  function draw(moment) {
    // In real time the events came all through the frame, which a fast stroke's trail must know.
    const spacing = moment.isLive ? moment.delta / waiting.length : 0;
    const events = waiting.map((event, index) => ({ ...event, clock: moment.clock - spacing * (waiting.length - 1 - index) }));
    waiting.length = 0;
    engine?.frame(moment, events);
  }

  /** @param {number} nowMs */
  function tick(nowMs) {
    request = requestAnimationFrame(tick);
    const moment = clock.tick(nowMs);
    if (!moment || !engine) return;
    draw(moment);
    for (const listener of listeners) listener({ moment, context: engine.context });
  }

  /** Frames are asked for only while someone could see them. */
  function runOrRest() {
    cancelAnimationFrame(request);
    clock.rest();
    if (isRunning()) {
      request = requestAnimationFrame(tick);
      return;
    }
    for (const resource of engine?.resources ?? []) resource.rest?.();
    for (const listener of listeners) listener();
  }

  /** A sketch that is paused shows a change with the next paint. */
  function showChange() {
    if (isPlaying) return;
    cancelAnimationFrame(request);
    request = requestAnimationFrame(() => engine?.redraw());
  }

  /** @param {readonly [number, number]} wanted */
  function resize([width, height]) {
    if (width === size[0] && height === size[1]) return;
    size = [width, height];
    canvas.width = width;
    canvas.height = height;
    engine?.resize(size);
    engine?.redraw();
  }

  function stop() {
    engine?.release();
    engine = undefined;
    runOrRest();
  }

  async function reopen() {
    await open();
    if (clock.restartFrames()) draw(clock.step());
    runOrRest();
  }

  async function open() {
    const backendOptions = { manifest, isRead: options.isRead ?? true, onLost: stop, onRestored: () => void reopen() };
    backend = /** @type {Backend} */ (await (kit.openWebGpu ?? kit.openWebGl)?.(canvas, backendOptions));
    const parts = { kit, manifest, backend, file };
    const sounds = await Promise.all(manifest.sounds.flatMap((plan) => kit.openSound?.(plan, parts) ?? []));
    engine = await openEngine({ ...parts, sounds }, parameters);
    if (signal.aborted) return sketch.dispose();
    engine.resize(size);
    for (const [name, source] of inputs) engine.input(name, source);
    await prepare();
  }

  /** @type {Sketch} */
  const sketch = {
    get: parameters.get,
    set(name, value) {
      parameters.set(name, value);
      showChange();
    },
    look(name) {
      parameters.look(name);
      showChange();
    },
    play() {
      isPlaying = true;
      runOrRest();
    },
    pause() {
      isPlaying = false;
      runOrRest();
    },
    step() {
      if (!isPlaying) cancelAnimationFrame(request);
      draw(clock.step());
      return prepare();
    },
    pointer(x, y, down = false) {
      waiting.push({ to: [x, y], down });
    },
    input(name, source) {
      if (!readersOf(manifest, name).length) throw new RangeError(`the sketch has no texture named ${name} to feed`);
      inputs.set(name, source);
      engine?.input(name, source);
      showChange();
    },
    dispose() {
      isPlaying = false;
      stop();
      ending.abort();
      backend?.dispose();
      inputs.clear();
    },
    get playing() {
      return isPlaying;
    },
  };

  const fixedSize = options.size ?? manifest.size;
  if (fixedSize) resize(fixedSize);
  else followSize(canvas, signal, resize);
  try {
    await open();
  } catch (error) {
    sketch.dispose();
    throw error;
  }
  followSight(canvas, signal, (isSeen) => {
    if (isSeen === isInSight) return;
    isInSight = isSeen;
    if (isPlaying) runOrRest();
  });

  /** @type {Session} */
  const session = { canvas, manifest, options, sketch, signal, listeners, send: (event) => void (isRunning() && waiting.push(event)) };
  if (options.interactive ?? true) followPointer(session);
  for (const companion of kit.companions) companion(session);
  // The first frame is drawn at once, even for someone who has asked for reduced motion.
  const first = options.autoplay === false ? undefined : clock.tick(0);
  if (first) draw(first);
  if (options.autoplay ?? !matchMedia("(prefers-reduced-motion: reduce)").matches) sketch.play();
  return sketch;
}
