// The values of a sketch's parameters. One that was set wins over its motion, then the look, then the sketch's own.

/** @import { Cadence, Manifest, Param, Parameters } from "./types.d.ts" */
/** @import { Value } from "../sketch.d.ts" */

/**
 * @param {Param} param
 * @param {Value} value
 */
function numbersOf(param, value) {
  const digits = typeof value === "string" && value.startsWith("#") ? value.match(/\w\w/g) : null;
  const numbers = digits ? digits.map((pair) => parseInt(pair, 16) / 255) : [value].flat().map(Number);
  if (digits && numbers.length === 3 && param.value.length === 4) numbers.push(1);
  if (numbers.length !== param.value.length || numbers.some(Number.isNaN)) {
    throw new TypeError(`${param.name} needs a value such as ${JSON.stringify(param.value)}`);
  }
  return numbers;
}

/**
 * Returns one component of a value that is `share` of the way from `start` to `end`.
 * @param {Param} param
 * @param {number} start
 * @param {number} end
 * @param {number} share
 */
export function blendOf({ number }, start, end, share) {
  const between = start + (end - start) * share;
  // Halves are rounded away from zero.
  return number === "float" ? between : Math.sign(between) * Math.round(Math.abs(between));
}

/**
 * @param {Manifest} manifest
 * @returns {Parameters}
 */
export function trackParameters({ params, looks, look: firstLook, cadences }) {
  const moved = new Map(params.filter((param) => param.isSet).map((param) => [param, param.value]));
  // Each press of a trigger is true in exactly one step of each cadence.
  /** @type {Map<Cadence | undefined, Param[]>} */
  const presses = new Map(cadences.map((cadence) => [cadence, []]));
  let look = new Map(Object.entries(firstLook === undefined ? {} : looks[firstLook]));

  /** @param {string} name */
  function find(name) {
    const param = params.find((param) => param.name === name);
    if (!param) throw new RangeError(`the sketch has no parameter named ${name}`);
    return param;
  }

  /** @param {Param} param */
  const resting = (param) => moved.get(param) ?? look.get(param.name) ?? param.value;

  return {
    get: (name) => [...resting(find(name))],
    set(name, value) {
      const param = find(name);
      const numbers = numbersOf(param, value);
      if (param.style !== "trigger") moved.set(param, numbers);
      else if (numbers[0]) for (const waiting of presses.values()) waiting.push(param);
    },
    look(name) {
      if (name !== undefined && !Object.hasOwn(looks, name)) throw new RangeError(`the sketch has no look named ${name}`);
      look = new Map(Object.entries(name === undefined ? {} : looks[name]));
    },
    values(moment, context, cadence) {
      const waiting = presses.get(cadence) ?? [];
      return params.map((param) => {
        const press = waiting.indexOf(param);
        let value = resting(param);
        if (press >= 0) {
          waiting.splice(press, 1);
          value = [1];
        } else if (!moved.has(param)) {
          value = context.kit.animate?.(param, value, moment, context) ?? value;
        }
        return context.kit.pull?.(param, value, moment, context, cadence) ?? value;
      });
    },
  };
}
