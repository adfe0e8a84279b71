// The keyboard's texture. Its columns are key codes, and its rows are held, just pressed and toggled.

/** @import { Cadence, Kit, Maker, Resource, Session } from "./types.d.ts" */

const KEYS = 256;

/** @type {Maker<"keyboard">} */
function makeKeyboard({ mipmaps }, { backend }) {
  const texture = backend.texture({ size: [KEYS, 3, 1], mipmaps });
  /** @type {Map<Cadence, boolean[]>} */
  const states = new Map();
  let shown = "";
  /** @type {Resource} */
  const keyboard = {
    version: 0,
    texture,
    follow({ cadence, events }) {
      const state = states.get(cadence) ?? Array(3 * KEYS).fill(false);
      states.set(cadence, state);
      state.fill(false, KEYS, 2 * KEYS);
      for (const { key, down = false } of events) {
        if (key === undefined) continue;
        // A key that repeats while it is held is pressed only once.
        const isNew = down && !state[key];
        state[key] = down;
        state[KEYS + key] = down && (isNew || state[KEYS + key]);
        state[2 * KEYS + key] = state[2 * KEYS + key] !== isNew;
      }
      if (state.join() === shown) return;
      shown = state.join();
      backend.write(texture, new Uint8Array(state.flatMap((isOn) => [isOn ? 255 : 0, 0, 0, 255])));
      backend.makeMipmaps(texture);
      keyboard.version++;
    },
  };
  return keyboard;
}

/**
 * The sketch hears keys only while its canvas has the focus, so it never takes them from the rest of a page.
 * @param {Session} session
 */
function followKeys({ canvas, options, send, signal }) {
  if (options.interactive === false) return;
  canvas.tabIndex = Math.max(canvas.tabIndex, 0);
  /** @param {KeyboardEvent} event */
  function report(event) {
    if (event.key === " " || event.key.startsWith("Arrow")) event.preventDefault();
    send({ key: event.keyCode % KEYS, down: event.type === "keydown" });
  }
  canvas.addEventListener("keydown", report, { signal });
  canvas.addEventListener("keyup", report, { signal });
}

/** @param {Kit} kit */
export function addKeyboard(kit) {
  kit.makers.keyboard = makeKeyboard;
  kit.companions.push(followKeys);
}
