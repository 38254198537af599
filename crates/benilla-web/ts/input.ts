/**
 * Sends a canvas's mouse, keys and touches to the worker.
 *
 * One finger or the left button looks around. Two fingers or the right button steer the figure, or
 * move an orbited model. A pinch comes nearer.
 */

import type { Connection } from "./connection.js";

/** A press that moves more CSS pixels than this is a drag. A finger is less steady than a mouse. */
const CLICK_SLACK = { mouse: 4, touch: 10 };
/** The wheel's pixels, lines and pages that make a notch, by `WheelEvent.deltaMode`. */
const WHEEL_NOTCH = [100, 3, 1];
const RIGHT_BUTTON = 2;
/** The keys that would scroll the page. */
const SCROLLING_KEYS = /^(Arrow|Space)/;

interface Place {
  x: number;
  y: number;
}

/** Listens on `canvas` until `signal` aborts. Keys count only while the canvas has the focus. */
export function attachInput(
  canvas: HTMLCanvasElement,
  signal: AbortSignal,
  worker: Connection,
  onClick: (x: number, y: number) => void,
): void {
  const listen = <K extends keyof HTMLElementEventMap>(
    type: K,
    listener: (event: HTMLElementEventMap[K]) => void,
  ) => {
    canvas.addEventListener(type, listener, { signal, passive: false });
  };
  canvas.style.touchAction = "none";
  if (!canvas.hasAttribute("tabindex")) canvas.tabIndex = 0;

  const pointers = new Map<number, Place>();
  /** Where a lone pointer went down, while it has stayed near. */
  let pressedAt: Place | undefined;

  listen("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    canvas.focus({ preventScroll: true });
    pointers.set(event.pointerId, placeOf(event));
    pressedAt = pointers.size === 1 && event.button === 0 ? placeOf(event) : undefined;
  });
  listen("pointermove", (event) => {
    const before = pointers.get(event.pointerId);
    if (!before) return;
    const now = placeOf(event);
    const slack = event.pointerType === "mouse" ? CLICK_SLACK.mouse : CLICK_SLACK.touch;
    if (pressedAt && distance(pressedAt, now) <= slack) return;
    pressedAt = undefined;
    pointers.set(event.pointerId, now);

    // Each of several fingers moves their middle by its share.
    const scale = 1 / (canvas.clientHeight * pointers.size);
    const steering = pointers.size > 1 || (event.buttons & RIGHT_BUTTON) !== 0;
    worker.send("drag", (now.x - before.x) * scale, (now.y - before.y) * scale, steering);
    const other = [...pointers.values()].find((place) => place !== now);
    if (other) worker.send("pinch", distance(now, other) / distance(before, other));
  });
  listen("pointerup", () => {
    if (pressedAt) onClick(pressedAt.x, pressedAt.y);
    pressedAt = undefined;
  });
  listen("lostpointercapture", (event) => pointers.delete(event.pointerId));
  listen("contextmenu", (event) => {
    event.preventDefault();
  });
  listen("wheel", (event) => {
    event.preventDefault();
    worker.send("scroll", -event.deltaY / (WHEEL_NOTCH[event.deltaMode] ?? 1));
  });

  listen("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (SCROLLING_KEYS.test(event.code)) event.preventDefault();
    if (!event.repeat) worker.send("key", event.code, true);
  });
  listen("keyup", (event) => {
    // macOS reports no release of a key while Command is down.
    if (event.key === "Meta") worker.send("releaseAll");
    else worker.send("key", event.code, false);
  });
  listen("blur", () => {
    worker.send("releaseAll");
  });
}

function placeOf(event: PointerEvent): Place {
  return { x: event.offsetX, y: event.offsetY };
}

function distance(a: Place, b: Place): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}
