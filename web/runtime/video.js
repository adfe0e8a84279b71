// Videos. In real time one plays and is nudged back when it drifts. For `step` it is sought to each frame.

/** @import { Kit, Resource } from "./types.d.ts" */

/** Files round their timestamps, which must not keep frame n from showing at n / fps seconds. */
const TIMESTAMP_TOLERANCE = 0.001;
const MOST_DRIFT = 0.25;

/** @param {Kit} kit */
export function addVideo(kit) {
  kit.makers.video = async ({ file, type, size, secs: length, mipmaps }, context) => {
    const { backend } = context;
    const video = Object.assign(document.createElement("video"), { muted: true, loop: true, playsInline: true, preload: "auto" });

    /** @param {"loadeddata" | "seeked"} name */
    function until(name) {
      return new Promise((resolve, reject) => {
        video.addEventListener(name, resolve, { once: true });
        video.onerror = () => reject(new Error("This browser cannot play the video of this sketch."));
      });
    }

    video.src = URL.createObjectURL(new Blob([await context.file(file)], { type }));
    await until("loadeddata");
    const texture = backend.texture({ size: [...size, 1], mipmaps });
    const positionAt = (/** @type {number} */ secs) => Math.max(secs, 0) % length;
    let shownAt = -1;

    /** @type {Resource} */
    const resource = {
      version: 0,
      texture,
      async prepare(secs) {
        video.currentTime = positionAt(secs + TIMESTAMP_TOLERANCE);
        await until("seeked");
      },
      follow({ secs, isLive }) {
        resource.secs = positionAt(secs);
        if (isLive && !video.seeking) {
          const drift = Math.abs(video.currentTime - resource.secs);
          if (Math.min(drift, length - drift) > MOST_DRIFT) video.currentTime = resource.secs;
          // A browser that refuses to play still seeks, so the picture keeps moving.
          if (video.paused && shownAt >= 0) video.play().catch(() => {});
        }
        if (video.readyState < video.HAVE_CURRENT_DATA || video.currentTime === shownAt) return;
        shownAt = video.currentTime;
        backend.writeImage(texture, video, {});
        backend.makeMipmaps(texture);
        resource.version++;
      },
      rest: () => video.pause(),
      dispose() {
        URL.revokeObjectURL(video.src);
        video.removeAttribute("src");
        video.load();
      },
    };
    return resource;
  };
}
