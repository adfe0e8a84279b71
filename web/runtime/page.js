// Starts the sketch of a published page, or says plainly why it cannot run.

/** @import { Options, Sketch } from "../sketch.d.ts" */

/** @param {(canvas: HTMLCanvasElement, options: Options & { isRead: boolean }) => Promise<Sketch>} create */
export async function showPage(create) {
  const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
  const message = /** @type {HTMLElement} */ (document.querySelector("p"));
  const button = /** @type {HTMLButtonElement} */ (document.querySelector("button"));
  try {
    const sketch = await create(canvas, { isRead: false });
    // Someone who has asked for reduced motion gets a still picture, and can still choose to play it.
    button.hidden = sketch.playing;
    button.onclick = () => {
      if (sketch.playing) sketch.pause();
      else sketch.play();
      button.textContent = sketch.playing ? "Pause" : "Play";
    };
    if (window === window.top) canvas.focus();
  } catch (error) {
    canvas.hidden = true;
    document.querySelector("img")?.removeAttribute("hidden");
    message.textContent = error instanceof Error ? error.message : String(error);
    message.hidden = false;
  }
}
