// A sketch as a React component, with one of its parameters as a property.
import { useEffect, useRef, useState } from "react";
import { create } from "../sketch.js";

/** @import { Sketch } from "../sketch.js" */

/** @param {{ strength: number }} properties */
export function Background({ strength }) {
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const [sketch, setSketch] = useState(/** @type {Sketch | undefined} */ (undefined));

  useEffect(() => {
    if (!canvas.current) return;
    const starting = create(canvas.current);
    void starting.then(setSketch);
    return () => void starting.then((started) => started.dispose());
  }, []);
  useEffect(() => sketch?.set("strength", strength), [sketch, strength]);

  return <canvas ref={canvas} style={{ width: "100%", height: "100%" }} />;
}
