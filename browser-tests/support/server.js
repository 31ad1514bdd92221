// Serves a web build on loopback as the plainest host would, with no special headers.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".png": "image/png" };

/**
 * @typedef {object} Site
 * @property {string} url
 * @property {Map<string, Buffer>} extraFiles Are served as if they were in the folder.
 * @property {() => void} close
 */

/**
 * @param {string} folder
 * @returns {Promise<Site>}
 */
export async function serve(folder) {
  /** @type {Map<string, Buffer>} */
  const extraFiles = new Map();
  const server = createServer(async (request, response) => {
    try {
      // Parsing an address resolves each `..`, but not one that is escaped.
      const path = decodeURIComponent(new URL(request.url ?? "", "http://localhost").pathname);
      if (path.includes("..")) throw new Error("it is outside the folder");
      const name = path.slice(1) || "index.html";
      const body = extraFiles.get(name) ?? (await readFile(join(folder, name)));
      response.writeHead(200, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(undefined)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const close = () => void server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${port}/`, extraFiles, close };
}
