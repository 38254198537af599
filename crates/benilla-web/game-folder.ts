// A plugin for Vite's servers, which serves a game folder beside the page.

import { readdirSync } from "node:fs";
import path from "node:path";
import sirv from "sirv";
import type { Plugin, PreviewServer, ViteDevServer } from "vite";

/** The kinds of file that the package reads. An install also has its accounts' settings and logs. */
const GAME_FILE = /\.(mpq|adt|wdt|wdl|wmo|m2|blp|tga|dbc)$/i;

/** The paths of the game files in a folder. */
function gameFiles(folder: string): string[] {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return paths.filter((file) => GAME_FILE.test(file)).map((file) => file.replaceAll(path.sep, "/"));
}

/** Serves the game files of `folder` at /data/, by range requests, with their `files.json`. */
export function gameFolder(folder: string): Plugin {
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
