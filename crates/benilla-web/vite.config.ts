import { readdirSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import sirv from "sirv";
import { defineConfig, type Plugin, type PreviewServer, type ViteDevServer } from "vite";

/** The kinds of file that the package reads. An install also has its accounts' settings and logs. */
const GAME_FILE = /\.(mpq|adt|wdt|wdl|wmo|m2|blp|tga|dbc)$/i;

/** The paths of the game files in a folder. */
function gameFiles(folder: string): string[] {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return paths.filter((file) => GAME_FILE.test(file)).map((file) => file.replaceAll(path.sep, "/"));
}

/** Serves the game files of `folder` at /data/, by range requests, with their `files.json`. */
function gameFolder(folder: string): Plugin {
  const send = sirv(folder, { dev: true, etag: true, extensions: [] });
  const mount = (server: ViteDevServer | PreviewServer) => {
    server.middlewares.use("/data", (request, response) => {
      const refuse = () => {
        response.writeHead(404).end();
      };
      const [file = ""] = (request.url ?? "").split(/[?#]/);
      if (file === "/files.json") {
        response.setHeader("Content-Type", "application/json");
        response.end(JSON.stringify(gameFiles(folder)));
      } else if (GAME_FILE.test(file)) {
        send(request, response, refuse);
      } else {
        refuse();
      }
    });
  };
  return { name: "game-folder", configureServer: mount, configurePreviewServer: mount };
}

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
