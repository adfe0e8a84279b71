// The keys of `[animate]`.

import { blendOf } from "./parameters.js";
import { SAME_TIME } from "./stepping.js";

/** @import { Key, Kit, Moment } from "./types.d.ts" */

/**
 * A trigger's keys are presses. Returns whether this one fell in the step that ends at `moment`.
 * @param {Key} key
 * @param {Moment} moment
 * @param {number | undefined} duration
 */
function fires({ time_secs: time, value }, { secs, delta }, duration) {
  let age = secs + SAME_TIME - time;
  // The frame that follows a wrap also covers the end of the lap before it.
  if (duration && age < 0 && time < duration) age += duration;
  return value[0] !== 0 && age >= 0 && age < delta;
}

/** @param {Kit} kit */
export function addAnimation(kit) {
  kit.animate = (param, resting, moment, { manifest }) => {
    const { keys, style } = param;
    if (!keys.length) return resting;
    if (style === "trigger") return [Number(keys.some((key) => fires(key, moment, manifest.duration)))];

    const next = keys.findIndex((key) => key.time_secs > moment.secs + SAME_TIME);
    if (next <= 0) return keys[next < 0 ? keys.length - 1 : 0].value;
    const [from, to] = keys.slice(next - 1);
    const share = Math.max((moment.secs - from.time_secs) / (to.time_secs - from.time_secs), 0);
    const eased = { linear: share, smooth: share * share * (3 - 2 * share), step: 0 }[to.interpolation];
    return from.value.map((start, index) => blendOf(param, start, to.value[index], eased));
  };
}
