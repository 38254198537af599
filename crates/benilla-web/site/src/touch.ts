// The stick and the buttons that stand in for the keys on a touch screen.

import type { Control, Viewer } from "benilla-web";

import { byId } from "./dom";
import { attempt } from "./notices";

/** How far the stick must lean along an axis, as a share of its reach, to hold that way's key. */
const DEAD_ZONE = 0.38;

/** Where a finger is on an element: from -1 to 1 across it, rightwards and downwards. */
interface Lean {
  x: number;
  y: number;
}

export function connectTouchControls(viewer: Viewer): void {
  const held = new Set<Control>();
  const hold = (control: Control, down: boolean) => {
    if (held.has(control) === down) return;
    if (down) held.add(control);
    else held.delete(control);
    attempt("The camera could not be moved", viewer.hold(control, down));
  };

  const stick = byId("stick", HTMLElement);
  followFinger(stick, ({ x, y } = { x: 0, y: 0 }) => {
    stick.style.setProperty("--x", String(x));
    stick.style.setProperty("--y", String(y));
    hold("forward", y < -DEAD_ZONE);
    hold("back", y > DEAD_ZONE);
    hold("left", x < -DEAD_ZONE);
    hold("right", x > DEAD_ZONE);
  });
  for (const control of ["rise", "sink"] as const) {
    followFinger(byId(control, HTMLElement), (lean) => {
      hold(control, lean !== undefined);
    });
  }

  // An orbit needs only drags and pinches.
  viewer.on("state", ({ mode }) => {
    byId("touch-controls", HTMLElement).hidden = mode === "orbit";
  });
}

/** Calls `onMove` while a finger that began on `target` is down, and with nothing as it lifts. */
function followFinger(target: HTMLElement, onMove: (lean?: Lean) => void): void {
  const move = (event: PointerEvent) => {
    if (!target.hasPointerCapture(event.pointerId)) return;
    const box = target.getBoundingClientRect();
    const x = (2 * (event.clientX - box.left)) / box.width - 1;
    const y = (2 * (event.clientY - box.top)) / box.height - 1;
    const excess = Math.max(Math.hypot(x, y), 1);
    onMove({ x: x / excess, y: y / excess });
  };
  target.addEventListener("pointerdown", (event) => {
    // Taking the focus from the picture would release what is held.
    event.preventDefault();
    target.setPointerCapture(event.pointerId);
    move(event);
  });
  target.addEventListener("pointermove", move);
  target.addEventListener("lostpointercapture", () => {
    onMove();
  });
  target.addEventListener("contextmenu", (event) => {
    event.preventDefault();
  });
}
