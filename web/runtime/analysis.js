// The spectrum and the waveform. The smoothing is worked out afresh from the sound before each moment, so the result
// does not depend on which frames were drawn.

import { SAMPLE_RATE } from "./sound.js";

/** @import { Kit, Resource, Sound } from "./types.d.ts" */

const WINDOW = 2048;
const BINS = WINDOW / 2;
const HOP = SAMPLE_RATE / 60;
const SMOOTHING = 0.8;
/** After this many updates, the loudest sound has faded below the quietest level. */
const UPDATES = 48;

/**
 * Returns a function that gives the magnitudes of the lower half of the spectrum of `length` samples.
 * @param {number} length A power of two.
 */
export function spectrometer(length) {
  const turn = (2 * Math.PI) / length;
  const cosines = Float64Array.from({ length }, (_, index) => Math.cos(turn * index));
  const sines = Float64Array.from({ length }, (_, index) => -Math.sin(turn * index));
  const reversed = new Uint32Array(length);
  for (let index = 1; index < length; index++) reversed[index] = (reversed[index >> 1] >> 1) + (index & 1) * (length >> 1);
  const real = new Float64Array(length);
  const imaginary = new Float64Array(length);

  return (/** @type {Float32Array} */ samples, /** @type {Float64Array | undefined} */ taper) => {
    for (let index = 0; index < length; index++) real[reversed[index]] = samples[index] * (taper ? taper[index] : 1);
    imaginary.fill(0);
    // Each round joins pairs of transforms into ones of twice the length.
    for (let half = 1; half < length; half *= 2) {
      for (let offset = 0; offset < half; offset++) {
        const angle = (offset * length) / (2 * half);
        const cosine = cosines[angle];
        const sine = sines[angle];
        for (let even = offset; even < length; even += 2 * half) {
          const odd = even + half;
          const turnedReal = real[odd] * cosine - imaginary[odd] * sine;
          const turnedImaginary = real[odd] * sine + imaginary[odd] * cosine;
          real[odd] = real[even] - turnedReal;
          imaginary[odd] = imaginary[even] - turnedImaginary;
          real[even] += turnedReal;
          imaginary[even] += turnedImaginary;
        }
      }
    }
    const magnitudes = new Float32Array(length / 2);
    for (let bin = 0; bin < length / 2; bin++) magnitudes[bin] = Math.sqrt(real[bin] ** 2 + imaginary[bin] ** 2);
    return magnitudes;
  };
}

/**
 * Returns `length` samples of both sides together, from number `first` on.
 * @param {Sound} sound
 * @param {number} first
 * @param {number} length
 */
export function monoOf(sound, first, length) {
  const sum = new Float32Array(length);
  sound.addTo(sum, sum, first);
  for (let index = 0; index < length; index++) sum[index] *= 0.5;
  return sum;
}

const toByte = (/** @type {number} */ value) => Math.min(Math.max(Math.floor(value), 0), 255);

/** @param {Kit} kit */
export function addAnalysis(kit) {
  kit.makers.audio = ({ sound: index, floats, mipmaps }, { backend, sounds }) => {
    const texture = backend.texture(floats ? { size: [BINS, 1, 1], format: "rgba32float", mipmaps } : { size: [BINS / 2, 2, 1], mipmaps });
    const magnitudesOf = spectrometer(WINDOW);
    const blackman = Float64Array.from({ length: WINDOW }, (_, at) => {
      const angle = (2 * Math.PI * at) / WINDOW;
      return 0.42 - 0.5 * Math.cos(angle) + 0.08 * Math.cos(2 * angle);
    });
    /** @type {Map<number, Float32Array>} Steps of a sixtieth of a second share all but one of their windows. */
    let known = new Map();

    /** @type {Resource} */
    const resource = {
      version: 0,
      texture,
      follow({ secs, isLive }) {
        const sound = sounds[index];
        resource.secs = sound.position(secs);
        // In real time the nearest sixtieth of a second will do.
        const end = isLive ? HOP * Math.round(60 * secs) : Math.round(secs * SAMPLE_RATE);
        const smoothed = new Float32Array(BINS);
        /** @type {typeof known} */
        const used = new Map();
        for (let first = end - WINDOW - HOP * (UPDATES - 1); first <= end - WINDOW; first += HOP) {
          const magnitudes = (isLive && known.get(first)) || magnitudesOf(monoOf(sound, first, WINDOW), blackman);
          used.set(first, magnitudes);
          for (let bin = 0; bin < BINS; bin++) smoothed[bin] = SMOOTHING * smoothed[bin] + ((1 - SMOOTHING) * magnitudes[bin]) / WINDOW;
        }
        known = used;

        const newest = monoOf(sound, end - WINDOW, WINDOW);
        // Silence would be minus infinity, which filtering turns into NaN.
        const decibels = smoothed.map((magnitude) => 20 * Math.log10(Math.max(magnitude, 1e-10)));
        const levelOf = (/** @type {number} */ bin) => toByte((255 * (decibels[bin] + 100)) / 70);
        const texels = floats ? new Float32Array(4 * BINS) : new Uint8Array(4 * BINS);
        const raw = floats ? magnitudesOf(newest, undefined) : undefined;
        for (let bin = 0; bin < BINS; bin++) {
          if (raw) texels.set([levelOf(bin) / 255, decibels[bin], (2 * raw[bin]) / BINS, newest[BINS + bin]], 4 * bin);
          else texels.set([bin < BINS / 2 ? levelOf(bin) : toByte(128 * (1 + newest[bin - BINS / 2])), 0, 0, 255], 4 * bin);
        }
        backend.write(texture, texels);
        backend.makeMipmaps(texture);
        resource.version++;
      },
    };
    return resource;
  };
}
