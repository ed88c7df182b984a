// Fetches what a model needs: its file, and the WebAssembly that runs it.

/** @import { Bundle, Device, Progress } from "./types.js" */

// A bundler copies a file only if its address is written out in just this way.
export const ENGLISH = new URL("../models/en.safetensors", import.meta.url);
const BUNDLE_FILES = {
  cpu: [
    new URL("../wasm/lemmascope-cpu.js", import.meta.url),
    new URL("../wasm/lemmascope-cpu_bg.wasm", import.meta.url),
  ],
  webgpu: [
    new URL("../wasm/lemmascope-webgpu.js", import.meta.url),
    new URL("../wasm/lemmascope-webgpu_bg.wasm", import.meta.url),
  ],
};

/** @type {Map<Device, Promise<Bundle>>} */
const bundles = new Map();

/**
 * Starts the bundle of a device, once.
 * @param {Device} device
 * @returns {Promise<Bundle>}
 */
export function loadBundle(device) {
  let bundle = bundles.get(device);
  if (!bundle) {
    bundle = instantiate(device);
    bundles.set(device, bundle);
    bundle.catch(() => bundles.delete(device));
  }
  return bundle;
}

/**
 * @param {Device} device
 * @returns {Promise<Bundle>}
 */
async function instantiate(device) {
  const [glue, binary] = BUNDLE_FILES[device];
  const bundle = await import(/* @vite-ignore */ /* webpackIgnore: true */ glue.href);
  await bundle.default({ module_or_path: readLocal(binary) ?? binary });
  return bundle;
}

/**
 * Reads a path or a `file:` URL in Node, whose `fetch` takes neither.
 * @param {string | URL} url
 * @returns {Promise<Uint8Array> | undefined} Nothing for other addresses, and in a browser.
 */
function readLocal(url) {
  // Unlike an import, this does not trouble a bundler that builds for browsers.
  const files = globalThis.process?.getBuiltinModule?.("node:fs/promises");
  const address = String(url);
  if (/^file:/i.test(address)) return files?.readFile(new URL(address));
  // One letter before a colon is a Windows drive.
  const isPath = !globalThis.location && !/^[a-z][a-z\d+.-]+:/i.test(address);
  return isPath ? files?.readFile(address) : undefined;
}

/**
 * @param {string | URL} url
 * @param {(progress: Progress) => void} [onProgress]
 * @returns {Promise<Uint8Array>}
 */
export async function download(url, onProgress) {
  const local = await readLocal(url);
  if (local) {
    onProgress?.({ loaded: local.length, total: local.length });
    return local;
  }
  // The browser checks its copy with the server, so a wrong answer is never used again.
  const response = await fetch(url, { cache: "no-cache" });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  if (response.headers.get("content-type")?.startsWith("text/html")) {
    throw new Error("the server sent a web page in its place");
  }
  // The length of a compressed response is not the length of the file.
  const isCompressed = response.headers.has("content-encoding");
  const total = isCompressed ? null : Number(response.headers.get("content-length")) || null;
  let loaded = 0;
  const counter = new TransformStream({
    transform(chunk, output) {
      loaded += chunk.length;
      onProgress?.({ loaded, total });
      output.enqueue(chunk);
    },
  });
  return new Uint8Array(await new Response(response.body?.pipeThrough(counter)).arrayBuffer());
}

/**
 * @param {unknown} error
 * @returns {string}
 */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
