// A place, and its form in the fragment of the page's URL, which never reaches a server:
// #map=Azeroth&at=-8950,-132,110&look=0,-8&time=19:30&weather=rain&ghost

import type { Camera, Content, Figure, Point, ViewState, Weather } from "benilla-web";

import { clockTime } from "./format";

export const WEATHERS: readonly Weather[] = ["fine", "rain", "snow", "sand"];
const NOON = 720;
/** No coordinate of the game's world is larger, in yards, and no angle in degrees. */
const MAX_NUMBER = 100_000;

/** What a link says. */
export interface Place {
  /** The web address of the game files. A folder on the user's disk has none. */
  data?: string;
  content: Content;
  camera?: Camera;
  /** Where the figure stands, if the user is on foot. */
  figure?: Figure;
  minute: number;
  weather: Weather;
  ghost: boolean;
}

/** Reads a URL's fragment. A field that makes no sense gets its default, and the others still count. */
export function parsePlace(fragment: string): Place {
  const fields = new URLSearchParams(fragment.replace(/^#/, ""));
  return {
    data: fields.get("data") || undefined,
    content: parseContent(fields),
    camera: parseCamera(fields),
    figure: parseFigure(fields),
    minute: parseMinute(fields.get("time")) ?? NOON,
    weather: WEATHERS.find((weather) => weather === fields.get("weather")) ?? "fine",
    ghost: fields.has("ghost"),
  };
}

/** Writes the fragment that brings a view back, with its `#`. */
export function formatPlace(state: ViewState, data: string | undefined): string {
  const { content, camera, figure } = state;
  const fields = [];
  if (data !== undefined) fields.push(`data=${escapeText(data)}`);
  if ("name" in content) fields.push(`${content.kind}=${escapeText(content.name)}`);
  fields.push(`at=${formatNumbers(camera.eye)}`);
  fields.push(`look=${formatNumbers([camera.yaw, camera.pitch])}`);
  if (figure) fields.push(`walk=${formatNumbers([...figure.feet, figure.facing])}`);
  fields.push(`time=${clockTime(state.minute)}`);
  if (state.weather !== "fine") fields.push(`weather=${state.weather}`);
  if (state.ghost) fields.push("ghost");
  return `#${fields.join("&")}`;
}

function parseContent(fields: URLSearchParams): Content {
  for (const kind of ["map", "model"] as const) {
    const name = fields.get(kind);
    if (name) return { kind, name };
  }
  return { kind: "demo" };
}

function parseCamera(fields: URLSearchParams): Camera | undefined {
  const eye = toPoint(parseNumbers(fields.get("at")));
  const [yaw = 0, pitch = 0] = parseNumbers(fields.get("look"));
  return eye && { eye, yaw, pitch: Math.abs(pitch) <= 90 ? pitch : 0 };
}

function parseFigure(fields: URLSearchParams): Figure | undefined {
  const numbers = parseNumbers(fields.get("walk"));
  const feet = toPoint(numbers);
  return feet && { feet, facing: numbers[3] ?? 0 };
}

function parseMinute(text: string | null): number | undefined {
  const match = /^([01]?\d|2[0-3]):([0-5]\d)$/.exec(text ?? "");
  return match ? Number(match[1]) * 60 + Number(match[2]) : undefined;
}

/** The numbers between commas, or none if one of them is no number. */
function parseNumbers(text: string | null): number[] {
  const numbers = (text ?? "").split(",").map((part) => (part.trim() ? Number(part) : NaN));
  return numbers.every((number) => Math.abs(number) <= MAX_NUMBER) ? numbers : [];
}

function toPoint([x, y, z]: number[]): Point | undefined {
  return x === undefined || y === undefined || z === undefined ? undefined : [x, y, z];
}

function formatNumbers(numbers: readonly number[]): string {
  return numbers.map((number) => Number(number.toFixed(2))).join(",");
}

/** Slashes and colons stay readable. The game's backslashes become slashes, which name the same file. */
function escapeText(text: string): string {
  return encodeURIComponent(text)
    .replace(/%2F|%5C/g, "/")
    .replaceAll("%3A", ":");
}
