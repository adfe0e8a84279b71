// Follows a canvas on its page: its size, whether it is in sight, and the pointer over it.

/** @import { Pair, Session } from "./types.d.ts" */

/**
 * Tells `resized` the canvas's size in the screen's own pixels, now and whenever that changes.
 * @param {HTMLCanvasElement} canvas
 * @param {AbortSignal} signal
 * @param {(size: Pair) => void} resized
 */
export function followSize(canvas, signal, resized) {
  function measure() {
    const { clientWidth, clientHeight } = canvas;
    if (!clientWidth || !clientHeight) return resized([canvas.width, canvas.height]);
    resized([Math.round(clientWidth * devicePixelRatio), Math.round(clientHeight * devicePixelRatio)]);
    // A canvas that no style sizes has just grown with its picture, and would go on growing.
    if (canvas.clientWidth !== clientWidth) canvas.style.width = `${clientWidth}px`;
    if (canvas.clientHeight !== clientHeight) canvas.style.height = `${clientHeight}px`;
  }
  measure();
  const observer = new ResizeObserver(measure);
  observer.observe(canvas);
  signal.addEventListener("abort", () => observer.disconnect());
}

/**
 * Tells `changed` whenever the canvas goes out of sight or comes back.
 * @param {HTMLCanvasElement} canvas
 * @param {AbortSignal} signal
 * @param {(isInSight: boolean) => void} changed
 */
export function followSight(canvas, signal, changed) {
  let isOnScreen = true;
  const report = () => changed(isOnScreen && !document.hidden);
  const observer = new IntersectionObserver((changes) => {
    // A canvas that is not on the page is someone's texture, which may be in sight wherever it is used.
    isOnScreen = !canvas.isConnected || changes[changes.length - 1].isIntersecting;
    report();
  });
  observer.observe(canvas);
  document.addEventListener("visibilitychange", report, { signal });
  signal.addEventListener("abort", () => observer.disconnect());
}

/** @param {Session} session */
export function followPointer({ canvas, send, signal }) {
  /** @param {PointerEvent} event */
  function report(event) {
    if (event.pointerType === "touch" && !event.isPrimary) return;
    if (event.type === "pointerleave" || event.type === "pointercancel") return send({ leaves: true, down: false });
    if (event.type === "pointerdown" && event.isTrusted) canvas.setPointerCapture(event.pointerId);
    const { left, bottom, width, height } = canvas.getBoundingClientRect();
    send({ to: [(event.clientX - left) / width, (bottom - event.clientY) / height], down: (event.buttons & 1) > 0 });
  }
  for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointerleave", "pointercancel"])) {
    canvas.addEventListener(type, report, { signal });
  }
}
