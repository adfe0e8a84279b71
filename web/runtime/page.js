// Starts the sketch of a published page, or says plainly why it cannot run.

import { unpack } from "./files.js";

/**
 * @param {string} runtime A packed script that declares `openRuntime`.
 * @param {string[]} files
 */
export async function showPage(runtime, files) {
  const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
  const message = /** @type {HTMLElement} */ (document.querySelector("p"));
  const button = /** @type {HTMLButtonElement} */ (document.querySelector("button"));
  try {
    const script = document.createElement("script");
    script.text = new TextDecoder().decode(await unpack(runtime));
    document.head.append(script);
    script.remove();
    const sketch = await window.openRuntime(files)(canvas, { isRead: false });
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
