// A user's page. The tests install the packed package beside a copy of it, and call its viewer.

import { Viewer } from "benilla-web";

declare global {
  var starting: Promise<Viewer>;
}

const canvas = document.querySelector("canvas");
if (canvas) globalThis.starting = Viewer.create(canvas);
