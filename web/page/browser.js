// What the interface asks of the browser, where JavaScript says it in fewer words.

import { download, messageOf } from "../api/files.js";

export { findAdapter } from "../api/gpu.js";
export { Engine } from "./engine.js";
export { Remote } from "./remote.js";

/** A picture has this many pixels for each of its drawing's, so that it is sharp on a slide. */
const PICTURE_SCALE = 2;

/** @param {string} path In the site. */
export function addressOf(path) {
  return new URL(`../${path}`, import.meta.url).href;
}

/**
 * @param {string} path In the site.
 * @returns {Promise<unknown>}
 */
export async function fetchJson(path) {
  try {
    return await new Response(/** @type {BufferSource} */ (await download(addressOf(path)))).json();
  } catch (cause) {
    throw new Error(`Cannot load ${addressOf(path)}: ${messageOf(cause)}`, { cause });
  }
}

/**
 * Has the service worker keep a file that was fetched before the worker ran.
 * @param {string} address
 */
export async function keepOffline(address) {
  (await navigator.serviceWorker?.ready)?.active?.postMessage(address);
}

/** What this visitor's spreadsheet expects between the cells of a CSV file. */
export function listSeparator() {
  return (0.5).toLocaleString(navigator.language).includes(",") ? ";" : ",";
}

/**
 * Hands the visitor a file.
 * @param {string} name
 * @param {BlobPart} content
 */
export function save(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // Safari reads the address some time after the click.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {string} svg
 * @returns {Promise<Blob>} A PNG file.
 */
export async function rasterize(svg) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(PICTURE_SCALE * image.width, PICTURE_SCALE * image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
