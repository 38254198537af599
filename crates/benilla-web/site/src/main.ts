// The viewer page: it starts the package's viewer, and connects each part of the page to it.

import { Viewer } from "benilla-web";

import { connectActions } from "./actions";
import { showFatalError } from "./curtain";
import { connectDock } from "./dock";
import { byId } from "./dom";
import { sentence } from "./format";
import { drawIcons } from "./icons";
import { connectInspector } from "./inspector";
import { Navigation } from "./navigation";
import { attempt, showFailure, showNote } from "./notices";
import { connectSources } from "./sources";
import { connectTouchControls } from "./touch";

async function start(): Promise<void> {
  const viewer = await Viewer.create(byId("picture", HTMLCanvasElement));
  reportFailures(viewer);
  const navigation = new Navigation(viewer);
  connectSources((source) => {
    attempt("The files could not be listed", navigation.open(source));
  });
  connectDock(viewer);
  connectTouchControls(viewer);
  connectInspector(viewer);
  connectActions(viewer, () => navigation.currentLink());
  await navigation.followUrl();
}

function reportFailures(viewer: Viewer): void {
  viewer.on("note", (note) => {
    showNote(sentence(note));
  });
  viewer.on("device", (device) => {
    const isLost = device === "lost";
    showNote(
      isLost ? "The graphics device was lost. Opening it again…" : "The graphics device is back.",
    );
  });
  viewer.on("error", (error) => {
    if (error.code === "device" || error.code === "stopped") showFatalError(error);
    else showFailure("Something went wrong", error);
  });
}

drawIcons();
start().catch(showFatalError);
