import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

import { gameFolder } from "./game-folder.ts";

const data = process.env.BENILLA_WEB_DATA;

/** Builds and serves the viewer page in site/, on the package's source. */
export default defineConfig({
  root: "site",
  // The site works in any folder of any host.
  base: "./",
  appType: "mpa",
  plugins: data ? [gameFolder(data)] : [],
  resolve: { alias: { "benilla-web": fileURLToPath(new URL("ts/index.ts", import.meta.url)) } },
  worker: { format: "es" },
  build: { outDir: "../../../target/web", emptyOutDir: true },
});
