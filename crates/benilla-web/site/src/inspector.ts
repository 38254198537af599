// The card that says what is under the cursor.

import type { Picked, Viewer } from "benilla-web";
import { createElement, X } from "lucide";

import { byId, element } from "./dom";
import { splitPath } from "./format";
import { announce, attempt } from "./notices";

/** How long the cursor must rest before the viewer is asked what is there. */
const REST_MS = 120;

const card = byId("inspector", HTMLElement);
const picture = byId("picture", HTMLCanvasElement);

/**
 * Names what the mouse rests on. A click, a tap or Enter pins the card, so that its text can be
 * copied, until its button or a click on the sky lets it go.
 */
export function connectInspector(viewer: Viewer): void {
  const pick = (x: number, y: number, then: (picked: Picked | undefined) => void) => {
    attempt("What is there could not be found", viewer.pick(x, y).then(then));
  };
  let resting: number | undefined;
  picture.addEventListener("pointermove", ({ pointerType, buttons, offsetX, offsetY }) => {
    clearTimeout(resting);
    if (pointerType !== "mouse" || buttons !== 0) return;
    resting = window.setTimeout(() => {
      pick(offsetX, offsetY, (picked) => {
        if (picture.matches(":hover")) preview(picked);
      });
    }, REST_MS);
  });
  picture.addEventListener("pointerleave", () => {
    preview(undefined);
  });
  picture.addEventListener("keydown", ({ key }) => {
    if (key === "Enter") pick(picture.clientWidth / 2, picture.clientHeight / 2, pin);
    else if (key === "Escape") clearInspector();
    // The camera may move from under the cursor.
    else preview(undefined);
  });
  viewer.on("click", ({ picked }) => {
    pin(picked);
  });
}

export function clearInspector(): void {
  card.classList.remove("pinned");
  card.hidden = true;
}

function preview(picked: Picked | undefined): void {
  if (!card.classList.contains("pinned")) fill(picked);
}

function pin(picked: Picked | undefined): void {
  fill(picked);
  card.classList.toggle("pinned", picked !== undefined);
  if (!picked) {
    announce("Nothing is there.");
    return;
  }
  announce(`${picked.name ?? ""} ${picked.kind}, ${picked.distance.toFixed(0)} yards away.`);
  const close = element("button", "", createElement(X, { "aria-hidden": "true" }));
  close.ariaLabel = "Close the details";
  close.addEventListener("click", () => {
    clearInspector();
    picture.focus();
  });
  card.append(close);
}

function fill(picked: Picked | undefined): void {
  card.hidden = !picked;
  if (!picked) return;
  const { folder, file } = splitPath(picked.name ?? picked.placement ?? "");
  card.replaceChildren(
    element("h3", "", picked.kind),
    element("p", "name", file),
    element("p", "folder muted", folder),
    facts(picked),
  );
}

function facts(picked: Picked): HTMLElement {
  const { placement, name } = picked;
  const isInBuilding = picked.kind === "model" && name && placement?.toLowerCase().endsWith(".wmo");
  const values = {
    Position: picked.point.map((yards) => yards.toFixed(1)).join(", "),
    Distance: `${picked.distance.toFixed(1)} yards`,
    Inside: isInBuilding ? splitPath(placement ?? "").file : undefined,
    Group: picked.group,
    Tile: picked.tile,
    Chunk: picked.chunk,
    Area: picked.areaId,
    "Unique id": picked.uniqueId,
  };
  const list = element("dl", "");
  for (const [label, value] of Object.entries(values)) {
    if (value === undefined) continue;
    list.append(element("dt", "muted", label), element("dd", "", String(value)));
  }
  return list;
}
