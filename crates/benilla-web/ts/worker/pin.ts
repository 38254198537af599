/** Draws a marker's image. The browser has the fonts for any script, and reads any colour. */

import { BenillaError } from "../errors.js";
import type { Marker } from "../types.js";

const HEIGHT = 128;
const MAX_WIDTH = 1024;
const FONT = "600 40px system-ui, sans-serif";
const LABEL_BASELINE = 44;
const HEAD = { y: 82, radius: 18 };
const OUTLINE = { color: "#101418", width: 7 };

/** A pin whose tip is the middle of the lower edge, under its label. */
export function drawPin({ label = "", color = "gold" }: Marker): ImageData {
  const canvas = new OffscreenCanvas(MAX_WIDTH, HEIGHT);
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  if (!pen) throw new BenillaError("device", "the browser has no memory for a marker");
  const middle = MAX_WIDTH / 2;
  const room = MAX_WIDTH - 2 * OUTLINE.width;
  pen.lineJoin = "round";
  pen.lineWidth = OUTLINE.width;
  pen.strokeStyle = OUTLINE.color;

  pen.beginPath();
  pen.arc(middle, HEAD.y, HEAD.radius, 0.85 * Math.PI, 0.15 * Math.PI);
  pen.lineTo(middle, HEIGHT - OUTLINE.width / 2);
  pen.closePath();
  pen.stroke();
  pen.fillStyle = checkedColor(pen, color);
  pen.fill();

  pen.font = FONT;
  pen.textAlign = "center";
  pen.fillStyle = "white";
  pen.strokeText(label, middle, LABEL_BASELINE, room);
  pen.fillText(label, middle, LABEL_BASELINE, room);

  const reach = Math.max(Math.min(pen.measureText(label).width, room) / 2, HEAD.radius);
  const half = Math.ceil(reach) + OUTLINE.width;
  return pen.getImageData(middle - half, 0, 2 * half, HEIGHT);
}

/** A canvas passes over a fill that is no colour, but a gradient refuses it. */
function checkedColor(pen: OffscreenCanvasRenderingContext2D, color: string): string {
  try {
    pen.createConicGradient(0, 0, 0).addColorStop(0, color);
  } catch {
    throw new BenillaError("invalid", `${color} is not a CSS colour`);
  }
  return color;
}
