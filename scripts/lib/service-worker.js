// Writes a built site's service worker: node service-worker.js FOLDER. It lists the files that every
// visit needs, and it changes whenever any file does, which makes browsers install it anew.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** These are kept once a visitor has asked for them. */
const ON_REQUEST = /\.safetensors$|webgpu|lemmascope-train|search|package\.json$/;
const NAME = "offline.js";

const [site] = process.argv.slice(2);
const paths = readdirSync(site, { recursive: true, encoding: "utf8" })
  .filter((path) => path !== NAME && statSync(join(site, path)).isFile())
  .sort();
const hash = createHash("sha256");
for (const path of paths) hash.update(readFileSync(join(site, path)));
const files = paths
  .filter((path) => !ON_REQUEST.test(path))
  .map((path) => (path === "index.html" ? "" : path));
const build = JSON.stringify({ version: hash.digest("hex").slice(0, 16), files });
const source = readFileSync(join(import.meta.dirname, "../../web", NAME), "utf8");
writeFileSync(join(site, NAME), `const BUILD = ${build};\n\n${source}`);
