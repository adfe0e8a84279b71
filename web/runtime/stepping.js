// When the steps of each cadence fall, and what the pointer reads in them.

/** @import { InputEvent, Moment, Pair, PointerState } from "./types.d.ts" */

/** Two times that are this close are the same, since n / fps seldom lands exactly on a decimal. */
export const SAME_TIME = 1e-6;
/** In real time a simulation catches up on this many seconds in a frame at most, so that the page keeps answering. */
const LONGEST_CATCH_UP = 0.1;

/**
 * Returns iTime at a time on the clock.
 * @param {number} clock
 * @param {number | undefined} duration
 */
export function wrapTime(clock, duration) {
  if (!duration) return clock;
  return Math.max(clock - Math.floor((clock + SAME_TIME) / duration) * duration, 0);
}

/**
 * Returns a function that gives the steps that are due by a frame.
 * @param {number} rate
 * @param {number | undefined} duration
 */
export function simulation(rate, duration) {
  /** @type {number | undefined} */
  let start;
  let next = 0;
  return (/** @type {Moment} */ frame) => {
    start ??= frame.clock;
    const behind = Math.max(Math.floor((frame.clock - start + SAME_TIME) * rate) + 1 - next, 0);
    const taken = frame.isLive ? Math.min(behind, Math.ceil(rate * LONGEST_CATCH_UP)) : behind;
    start += (behind - taken) / rate;
    /** @type {Moment[]} */
    const steps = [];
    while (steps.length < taken) {
      const clock = start + next / rate;
      const date = frame.date + 1000 * (clock - frame.clock);
      steps.push({ ...frame, frame: next++, clock, secs: wrapTime(clock, duration), delta: 1 / rate, fps: rate, date });
    }
    return steps;
  };
}

/** Follows the pointer on one cadence's clock. */
export function trackPointer() {
  /** @type {InputEvent[]} */
  const waiting = [];
  /** @type {PointerState} */
  const pointer = { hover: [0, 0], velocity: [0, 0], drag: [0, 0], press: [0, 0], isHeld: false, isNewPress: false };
  let isOver = false;

  /** @param {Moment} moment */
  function advance(moment) {
    const late = waiting.findIndex((event) => event.clock > moment.clock + SAME_TIME);
    const events = waiting.splice(0, late < 0 ? waiting.length : late);
    /** @type {Pair} */
    const travel = [0, 0];
    pointer.isNewPress = false;
    for (const { to, down, leaves, key } of events) {
      if (key !== undefined) continue;
      if (to) {
        if (isOver) for (const axis of [0, 1]) travel[axis] += to[axis] - pointer.hover[axis];
        isOver = true;
        pointer.hover = to;
      }
      if (leaves) isOver = false;
      if (down && !pointer.isHeld) {
        pointer.press = pointer.hover;
        pointer.isNewPress = true;
      }
      if (pointer.isHeld || down) pointer.drag = pointer.hover;
      pointer.isHeld = down ?? pointer.isHeld;
    }
    pointer.velocity = [travel[0] / moment.delta, travel[1] / moment.delta];
    return { events, pointer };
  }
  return { waiting, advance };
}
