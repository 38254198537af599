// The controls for movement, time, weather and the ghost, and for a model's animation and skin.

import type { Choices, Mode, Viewer } from "benilla-web";

import { byId, RadioGroup, setText } from "./dom";
import { clockTime, reasonOf } from "./format";
import { attempt, showNote } from "./notices";
import { WEATHERS } from "./place";

const MODES: readonly Mode[] = ["fly", "walk", "orbit"];

/** Connects the controls to the viewer. They show its state, which its keys change too. */
export function connectDock(viewer: Viewer): void {
  connectModes(viewer);
  connectTime(viewer);
  connectWeather(viewer);
  connectToggle(viewer, "ghost", (ghost) => viewer.setGhost(ghost));
  connectToggle(viewer, "paused", (paused) => viewer.setPaused(paused));
  connectChoices(viewer, "animations", (index) => viewer.setAnimation(index));
  connectChoices(viewer, "skins", (index) => viewer.setSkin(index));
  viewer.on("state", ({ animations, skins }) => {
    byId("playback", HTMLElement).hidden = animations.names.length + skins.names.length === 0;
  });

  // After a click, W A S D should move at once. A user who came by Tab keeps their place.
  byId("dock", HTMLElement).addEventListener("pointerup", ({ target }) => {
    if (target instanceof Element && target.closest("#playback label")) return;
    // A label gives the focus to its input after this event.
    setTimeout(() => {
      byId("picture", HTMLElement).focus();
    });
  });
}

function connectModes(viewer: Viewer): void {
  const modes = new RadioGroup("modes", MODES, (mode) => {
    viewer.setMode(mode).catch((error: unknown) => {
      showNote(reasonOf(error));
      if (viewer.state) modes.select(viewer.state.mode);
    });
  });
  viewer.on("state", ({ canOrbit, mode }) => {
    modes.enableOnly(canOrbit ? MODES : ["fly", "walk"]);
    modes.select(mode);
  });
}

function connectTime(viewer: Viewer): void {
  const slider = byId("time", HTMLInputElement);
  const show = (minute: number) => {
    slider.valueAsNumber = minute;
    slider.ariaValueText = clockTime(minute);
    setText(byId("clock", HTMLElement), clockTime(minute));
  };
  // While the viewer is behind the slider, its older times must not pull the thumb back.
  let unanswered = 0;
  slider.addEventListener("input", () => {
    show(slider.valueAsNumber);
    unanswered += 1;
    const answer = viewer.setTime(slider.valueAsNumber).finally(() => (unanswered -= 1));
    attempt("The time could not be set", answer);
  });
  viewer.on("state", ({ minute }) => {
    if (unanswered === 0) show(minute);
  });
}

function connectWeather(viewer: Viewer): void {
  const weathers = new RadioGroup("weathers", WEATHERS, (weather) => {
    attempt("The weather could not be set", viewer.setWeather(weather));
  });
  viewer.on("state", ({ weather }) => {
    weathers.select(weather);
  });
}

/** Connects the button whose id is `field` to that field of the state. */
function connectToggle(
  viewer: Viewer,
  field: "ghost" | "paused",
  set: (on: boolean) => Promise<void>,
): void {
  const button = byId(field, HTMLButtonElement);
  button.addEventListener("click", () => {
    attempt("That could not be changed", set(button.ariaPressed !== "true"));
  });
  viewer.on("state", (state) => {
    button.ariaPressed = String(state[field]);
  });
}

/** Connects the menu whose id is `field` to that field of the state. */
function connectChoices(
  viewer: Viewer,
  field: "animations" | "skins",
  choose: (index: number) => Promise<void>,
): void {
  const menu = byId(field, HTMLSelectElement);
  menu.addEventListener("change", () => {
    attempt("That could not be shown", choose(Number(menu.value)));
  });
  // Filling a menu again would disturb it while it is open, so that waits for a change.
  let shown = "";
  viewer.on("state", (state) => {
    const choices = JSON.stringify(state[field]);
    if (choices !== shown) fillMenu(menu, state[field]);
    shown = choices;
  });
}

function fillMenu(menu: HTMLSelectElement, { names, current }: Choices): void {
  menu.replaceChildren(...names.map((name, index) => new Option(name, String(index))));
  menu.value = String(current);
  menu.disabled = names.length === 0;
  if (current !== undefined) return;
  const unnamed = new Option("Default", "", true, true);
  unnamed.disabled = true;
  menu.prepend(unnamed);
}
