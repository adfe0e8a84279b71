// The value of each built-in uniform, and the contents of a stage's uniform buffer.

/** @import { Feed, FeedInput, Pair, Stage } from "./types.d.ts" */

const DAY_MS = 86400000;

/** @param {number} value */
const splat = (value) => [value, value, value, value];

/**
 * @param {Pair} uv
 * @param {Pair} size
 */
const inPixels = (uv, size) => [uv[0] * size[0], uv[1] * size[1]];

/** @type {Record<string, Feed>} */
export const BASIC_FEEDS = {
  resolution: ({ size }) => [...size, 1, 1],
  viewport: ({ size }) => [...size, 0, 0],
  time: ({ step }) => splat(step.secs),
  delta: ({ step }) => splat(step.delta),
  frame: ({ step }) => splat(step.frame),
  fps: ({ step }) => splat(step.fps),
  layer: ({ layer }) => splat(layer),
  pointer: ({ step: { pointer }, pointerSize }) => [pointer.hover, pointer.velocity].flatMap((uv) => inPixels(uv, pointerSize)),
  pointerUv: ({ step: { pointer } }) => [...pointer.hover, ...pointer.velocity],
  mouse({ step: { pointer }, pointerSize }) {
    // The nudge keeps 0.29 of 100 pixels from flooring to 28.
    const whole = (/** @type {Pair} */ uv) => inPixels(uv, pointerSize).map((pixel) => Math.floor(pixel + 1e-6));
    const [x, y] = whole(pointer.press);
    // Subtracting from 0 never gives a negative zero.
    return [...whole(pointer.drag), pointer.isHeld ? x : 0 - x, pointer.isNewPress ? y : 0 - y];
  },
  date({ step }) {
    const date = new Date(step.date);
    return [date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate(), (step.date % DAY_MS) / 1000];
  },
  channelSize({ channel }, index) {
    const texture = channel(index)?.texture;
    if (!texture) return [];
    const [width, height, depth] = texture.size;
    return [width, height, texture.dimension === "cube" ? 1 : depth];
  },
  channelTime: ({ channel }, index) => splat(channel(index)?.secs ?? 0),
};

/**
 * Returns the words of a stage's uniform buffer, which has a slot of four for each vector.
 * @param {Stage} stage
 * @param {FeedInput} input
 */
export function packUniforms(stage, input) {
  const uint = new Uint32Array(4 * stage.slots);
  const views = { uint, bool: uint, int: new Int32Array(uint.buffer), float: new Float32Array(uint.buffer) };
  for (const { slot, number, width, vectors, feed, param, value } of stage.uniforms) {
    const numbers = param === undefined ? value : input.step.values[param];
    for (let index = 0; index < vectors; index++) {
      const vector = feed ? input.context.kit.feeds[feed](input, index) : numbers?.slice(index * width, (index + 1) * width);
      for (let part = 0; part < width; part++) {
        let component = vector?.[part] ?? 0;
        if (number === "bool") component = Number(component !== 0);
        if (number === "uint") component = Math.max(component, 0);
        views[number][4 * (slot + index) + part] = component;
      }
    }
  }
  return uint;
}
